name: Fifteen without its DELAY
about: >
  A lesson: Fifteen with one mistake. A clicked tile blanks its cell at once, so the gap, which hears of the move
  one scan later, copies a 0 and the tile is lost. Click a tile beside the gap, and ask `why` when the run stops.
use: [fifteen.yaml]

params:
  size: {value: 4, about: "Rows and columns, from 2 to 10."}
  fair: {value: TRUE, about: Deal only boards that can be solved.}

inputs:
  click:
    {type: INT, init: -1, pulse: true, move: true, range: [0, size * size - 1], about: Slide this tile into the gap.}
  new_game: {type: BOOL, pulse: true, about: Deal at random.}
  layout: {type: INT, grid: [size, size], range: [0, size * size - 1], about: The arrangement for `load`.}
  load: {type: BOOL, pulse: true, about: Start from `layout`.}

blocks:
  game:
    type: FIFTEEN
    delay: FALSE # The mistake.
    with: [size, fair, click, new_game, layout, load]

outputs:
  board: game.board
  moves: game.moves
  won: game.won
  bad_deal: game.bad_deal
  solvable: game.solvable
  wins: game.wins
  bad_deals: game.bad_deals
  busy: game.busy
  refused: game.refused
  why: game.why

goal: {until: won, closer: game.misplaced}
view: {open: game.cell, after: NOT busy, waves: [click, moves]}

panel:
  panel: game

tests:
  deals correctly:
    steps:
      - {wait: NOT busy, expect: solvable}
      - {set: {new_game: TRUE}, wait: NOT busy, expect: solvable}
  judges boards and refuses commands as Fifteen does:
    params: {size: 2}
    steps:
      - wait: NOT busy
      - {set: {layout: [[0, 1], [3, 2]], load: TRUE}, run: 3}
      - {each: {click: [3, 4]}, run: 3, expect: {why: [not_beside_the_gap, off_the_board]}}
      - {set: {layout: [[0, 1], [1, 2]], load: TRUE}, run: 3, expect: {why: bad_layout}}
      - {set: {layout: [[1, 3], [2, 0]], load: TRUE}, run: 3, expect: bad_deal AND NOT solvable}
      - {set: {layout: [[1, 2], [3, 0]], load: TRUE}, run: 3, expect: won}
      - {set: {click: 1}, run: 3, expect: {why: game_over}}
  the first legal click loses the tile:
    params: {size: 3}
    fails: no tile is lost
    steps:
      - wait: NOT busy
      - &centred {set: {layout: [[1, 2, 3], [4, 0, 5], [7, 8, 6]], load: TRUE}, run: 2}
      - {set: {click: 5}, run: 3}
  so does a click below the gap:
    params: {size: 3}
    fails: no tile is lost
    steps:
      - wait: NOT busy
      - *centred
      - {set: {click: 7}, run: 3}
  so does a click above the gap:
    params: {size: 3}
    fails: no tile is lost
    steps:
      - wait: NOT busy
      - *centred
      - {set: {click: 1}, run: 3}
  so does a click left of the gap:
    params: {size: 3}
    fails: no tile is lost
    steps:
      - wait: NOT busy
      - *centred
      - {set: {click: 3}, run: 3}
  random search finds the lost tile:
    fails: no tile is lost
    explore: {runs: 10, scans: 200}
  a proof finds it too:
    params: {size: 3}
    seed: 0
    fails: no tile is lost
    prove: true
