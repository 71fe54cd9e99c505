name: Fifteen
about: >
  The sliding puzzle. Each place on the board is a CELL that knows only its four neighbours.
  Click a tile, then step through the move: the command crosses to the gap, and a DELAY holds the tile meanwhile.

params:
  size: {value: 4, about: "Rows and columns, from 2 to 10."}
  fair: {value: TRUE, about: Deal only boards that can be solved.}
  delay: {value: TRUE, about: "FALSE leaves out the DELAY that holds a moving tile, which loses the tile."}
  places: size * size

enums:
  Refusal: [none, off_the_board, not_beside_the_gap, game_over, bad_layout]

macros:
  CELL:
    about: One place on the board. It holds a tile, or 0 for the gap.
    params:
      delay: {value: TRUE, about: Keep a tile that leaves for one more scan.}
    inputs:
      command:
        type: INT
        about: 1 to 4 swap with the neighbour up, down, left or right; 5 loads `initial`; 6 is the player's click.
      up: {type: INT, about: The value of the cell above; -1 off the board.}
      down: {type: INT, about: The value of the cell below.}
      left: {type: INT, about: The value of the cell to the left.}
      right: {type: INT, about: The value of the cell to the right.}
      initial: {type: INT, about: The tile that a deal puts here.}
    blocks:
      gap_side:
        type: INT
        from: IF up = 0 THEN 1 ELSIF down = 0 THEN 2 ELSIF left = 0 THEN 3 ELSIF right = 0 THEN 4 ELSE 0
      leaving: go <> 0
      hold:
        about: The gap hears `go` one scan late, and must still find the tile here.
        type: DELAY
        IN: leaving
      blank: IF delay THEN hold ELSE leaving
      offered: {type: MUX, K: command, IN0: 0, IN1: up, IN2: down, IN3: left, IN4: right, IN5: initial}
      memory: {type: DELAY, INIT: initial, IN: offered, EN: "blank OR command IN [1..5]"}
    outputs:
      value: {from: memory, about: "The tile, or 0."}
      go: {from: IF command = 6 THEN gap_side ELSE 0, about: "The way that a clicked tile goes, 1 to 4, or 0."}

  PARITY:
    about: >
      Tells whether a board can be solved. A move swaps two places and takes the gap one step, so the number of
      pairs out of order and the gap's distance from its corner are both even or both odd.
    params: {size: 4}
    inputs:
      tiles: {type: INT, grid: [size, size], about: The board.}
    blocks:
      place: {grid: [size, size], from: index}
      rank: IF tiles = 0 THEN size * size ELSE tiles
      out_of_order: {grid: [size, size], from: "COUNT(place > index AND rank < rank[index])"}
      gap: FIRST(tiles = 0)
    outputs:
      solvable: (SUM(out_of_order) + gap / size + gap MOD size) MOD 2 = 0

  RECORD:
    about: The lowest result so far, kept apart for each size of board.
    params: {size: 4}
    inputs:
      result: {type: DINT, about: What a game came to.}
      enter: {type: BOOL, about: It counts.}
    blocks:
      lowest: {type: DELAY, grid: 11, IN: best, EN: enter AND index = size}
      is_set: {type: DELAY, grid: 11, IN: TRUE, EN: enter AND index = size}
      slot: MIN(size, 10)
    outputs:
      best:
        about: 0 until there is one.
        from: IF enter AND (result < lowest[slot] OR NOT is_set[slot]) THEN result ELSE lowest[slot]

inputs:
  click:
    {type: INT, init: -1, pulse: true, move: true, range: [0, places - 1], about: Slide this cell's tile to the gap.}
  new_game: {type: BOOL, pulse: true, about: Deal at random.}
  layout: {type: INT, grid: [size, size], range: [0, places - 1], about: The arrangement for `load`.}
  load: {type: BOOL, pulse: true, about: Start from `layout`.}

blocks:
  # Dealing. Swapping tiles 1 and 2 pairs each board that cannot be solved with one that can, so none is favoured.
  shuffle: {type: SHUFFLE, N: places, START: new_game}
  shuffled: {grid: [size, size], from: "shuffle.OUT[index]"}
  shuffled_parity: {type: PARITY, with: [size], tiles: shuffled}
  dealt: IF fair AND NOT shuffled_parity AND shuffled IN [1, 2] THEN 3 - shuffled ELSE shuffled
  in_layout: {grid: [size, size], from: COUNT(layout = index)}

  # Commands. A deal beats a load, and a load beats a click. A click is not heard while a tile is on its way.
  loading: load AND NOT busy
  clicking: click <> -1 AND NOT (busy OR load OR sliding)
  starting: busy OR (loading AND ALL(in_layout = 1))
  playing: clicking AND NOT finished

  # The board. `go` makes a loop from cell to cell, so it crosses to the gap through a DELAY.
  cell:
    type: CELL
    grid: [size, size]
    outside: {value: -1}
    with: [delay]
    command: >
      IF starting THEN 5
      ELSIF sent[row - 1, col] = 2 THEN 1
      ELSIF sent[row + 1, col] = 1 THEN 2
      ELSIF sent[row, col - 1] = 4 THEN 3
      ELSIF sent[row, col + 1] = 3 THEN 4
      ELSIF playing AND click = index THEN 6
      ELSE 0
    up: cell[row - 1, col].value
    down: cell[row + 1, col].value
    left: cell[row, col - 1].value
    right: cell[row, col + 1].value
    initial: IF busy THEN dealt[index] ELSE layout[index]
  sent: {type: DELAY, grid: [size, size], IN: cell.go}
  sliding: ANY(sent <> 0)

  # The goal.
  goal: {grid: [size, size], type: INT, from: (index + 1) MOD places}
  misplaced: COUNT(board <> goal)
  parity: {type: PARITY, with: [size], tiles: board}
  finished: won OR bad_deal

  # The score. The clock runs from the first move to the last.
  move_count: {type: TALLY, UP: sliding, RESET: starting}
  clock: {type: TALLY, UP: moves > 0 AND NOT finished, RESET: starting}
  seconds: TO_DINT(TO_LINT(CYCLE * clock) / 1000)
  winning: won AND moves > 0
  fewest: {type: RECORD, with: [size], result: moves, enter: winning, retain: true}
  fastest: {type: RECORD, with: [size], result: seconds, enter: winning, retain: true}
  win_count: {type: CTU, of: DINT, CU: winning, retain: true}
  bad_deal_count: {type: CTU, of: DINT, CU: bad_deal AND moves > 0, retain: true}

  # Refusals.
  refusal: >
    IF loading AND NOT starting THEN bad_layout
    ELSIF NOT clicking OR ANY(cell.go <> 0) THEN none
    ELSIF NOT playing THEN game_over
    ELSIF click IN [0..places - 1] THEN not_beside_the_gap
    ELSE off_the_board
  refusals: {type: REFUSALS, of: Refusal, IN: refusal}

outputs:
  board: {from: cell.value, about: "The tiles, with 0 for the gap."}
  moves: {from: move_count, about: Moves since the deal or load.}
  won: {from: misplaced = 0 AND NOT busy, about: "In order, with the gap last."}
  bad_deal:
    about: In order but for the last two tiles, which cannot be solved.
    from: misplaced = 2 AND board[places - 3] = places - 1 AND board[places - 2] = places - 2 AND NOT busy
  solvable: {from: parity, about: Whether the board can be put in order.}
  wins: {from: win_count.CV, about: "Games won, in all runs."}
  bad_deals: {from: bad_deal_count.CV, about: "Games played out to a bad deal, in all runs."}
  busy: {from: shuffle.BUSY, about: TRUE during a deal. Commands are ignored meanwhile.}
  refused: {from: refusals.COUNT, about: Commands that broke a rule.}
  why: {from: refusals.LAST, about: The rule that was last broken.}

always:
  no tile is lost: COUNT(board = 0) = 1 AND SUM(board) = places * (places - 1) / 2

goal: {until: won, closer: misplaced}
view: {open: cell, after: NOT busy, waves: [click, moves]}

panel:
  queue: {gap: 3, wait: busy}
  bell: refused
  resume: NOT finished
  help: |
    Put the tiles in order, from 1 at the top left, with the gap last.
    Click a tile beside the gap, or push one in with an arrow key.
    The clock starts with your first move.
  let:
    gap: FIRST(board = 0)
    roomy: panel_width >= 120 AND panel_height >= 36
    side: IF roomy THEN 32 ELSE 25
    pitch: (panel_width - 3 - IF panel_width >= 70 THEN side + 2 ELSE 0) / size
    tall: LIMIT(1, MIN((panel_height - 2) / size, pitch / 2), 20)
    wide: MAX(4, MIN(2 * tall + 1, pitch - 1))
    numerals: MIN((tall - 1) / 4, (wide - 2) / 7)
  tables:
    reasons:
      off_the_board: That is off the board.
      not_beside_the_gap: Only a tile beside the gap can move.
      game_over: This game is over.
      bad_layout: A layout must hold each tile once.
  keys:
    up: {label: Slide, when: gap < places - size, set: {click: gap + size}}
    down: {label: Slide, when: gap >= size, set: {click: gap - size}}
    left: {label: Slide, when: gap MOD size < size - 1, set: {click: gap + 1}}
    right: {label: Slide, when: gap MOD size > 0, set: {click: gap - 1}}
    h: {label: Hint, hint: true}
    n:
      label: New game
      confirm: [{when: moves > 0 AND NOT finished, text: "Give up this game, and deal another?"}]
      set: {new_game: TRUE}
  align: center
  column:
    - space: grow
    - gap: 2
      align: center
      row:
        - column:
            - shape: tile
              face: "#3a3a3a"
              box:
                - board:
                    over: board
                    visible: value <> 0
                    size: [wide, tall]
                    gap: [1, 0]
                    text: "{value}"
                    scale: numerals
                    shape: tile
                    face: "#ffd787"
                    color: "#262626"
                    frame: round
                    bold: true
                    styles:
                      - {when: tall >= 3, shadow: "#d7875f"}
                      - {when: "value = goal[index] AND NOT busy", face: "#afe0af", frame: double}
                      - {when: "value = goal[index] AND NOT busy AND tall >= 3", shadow: "#5faf87"}
                      - {when: "cell[index].go <> 0 OR sent[index] <> 0", face: "#ffffff", frame: heavy}
                    click: {set: {click: index}}
                    cursor: false
        - width: side
          column:
            - space: 1
            - text: "{seconds / 60}:{seconds MOD 60:02}"
              when: roomy
              scale: 1
            - {space: 1, when: roomy}
            - text: [{when: busy, text: Dealing...}, "Moves {moves:<5} Time {seconds / 60}:{seconds MOD 60:02}"]
              bold: true
            - text:
                - {when: fewest = 0, text: "Best  -     Best -"}
                - "Best  {fewest:<5} Best {fastest / 60}:{fastest MOD 60:02}"
            - text: "Wins  {wins:<5} Bad deals {bad_deals}"
            - space: 1
            - when: NOT finished
              text: >
                Put the tiles in order, from 1 at the top left, with the gap last.
                Click a tile beside the gap, or push one in with an arrow key.
            - banner:
                when: won
                color: "#1a9641"
                picture: |2
                   .-=======-.
                  (|    1    |)
                    \       /
                     '-. .-'
                      _| |_
                text:
                  - {when: moves = fewest AND moves > 0, text: "You won!\nYour best: {moves} moves"}
                  - "You won!\nMoves: {moves}"
                buttons: [{label: Play again, key: enter, set: {new_game: TRUE}}]
            - banner:
                when: bad_deal
                color: "#d7443e"
                picture: |
                  ╭────╮   ╭────╮
                  │ {places - 1:2} │ ↔ │ {places - 2:2} │
                  ╰────╯   ╰────╯
                text: A bad deal. No moves can swap these two.
                buttons: [{label: Deal again, key: enter, set: {new_game: TRUE}}]
            - space: 1
            - legend: {vertical: true}
            - space: 1
            - notice: {on: refused, text: "{reasons[why]}", color: "#af6a00", bold: true}
    - space: grow

tests:
  hints put a small board in order:
    params: {size: 3}
    steps:
      - wait: NOT busy
      - {set: {layout: [4, 1, 3, 7, 2, 6, 0, 5, 8], load: true}, run: 2}
      - {keys: [h, h, h, h, h, h], run: 3, expect: [won, moves = 6]}
  one move:
    params: {size: 3}
    steps:
      - wait: NOT busy
      - {set: {layout: [[1, 2, 3], [4, 0, 5], [7, 8, 6]], load: TRUE}, run: 2}
      - {set: {click: 5}, run: 1, expect: "cell[1, 2].go = 3"}
      - {run: 1, expect: ["cell[1, 1].command = 4", "cell[1, 2].hold", "cell[1, 2].value = 5"]}
      - {run: 1, expect: {board: [[1, 2, 3], [4, 5, 0], [7, 8, 6]], moves: 1}}
    snapshot: [board, cell.go, moves]
  a win is counted once, and ends the game:
    params: {size: 2}
    steps:
      - wait: NOT busy
      - {set: {layout: [[0, 1], [3, 2]], load: TRUE}, run: 10}
      - {each: {click: [1, 3]}, run: 10, expect: {won: [FALSE, TRUE], wins: [0, 1]}}
      - {set: {click: 1}, run: 10, expect: {moves: 2, wins: 1, refused: 1, why: game_over}}
  two swapped tiles are a bad deal:
    params: {size: 3}
    steps:
      - wait: NOT busy
      - {set: {layout: [[1, 2, 3], [4, 5, 6], [8, 0, 7]], load: TRUE}, run: 10, expect: NOT solvable}
      - {set: {click: 8}, run: 10, expect: {bad_deal: TRUE, bad_deals: 1, wins: 0}}
  a board that starts out finished is not counted:
    params: {size: 2}
    steps:
      - wait: NOT busy
      - {set: {layout: [[1, 2], [3, 0]], load: TRUE}, run: 10, expect: {won: TRUE, wins: 0}}
  says why it refuses:
    params: {size: 2}
    steps:
      - wait: NOT busy
      - {set: {layout: [[0, 1], [3, 2]], load: TRUE}, run: 10}
      - {each: {click: [3, 4]}, run: 10, expect: {why: [not_beside_the_gap, off_the_board]}}
      - {set: {layout: [[0, 1], [1, 2]], load: TRUE}, run: 10, expect: {why: bad_layout, refused: 3}}
      - expect: {board: [[0, 1], [3, 2]]}
  no input loses a tile:
    explore: {runs: 10, scans: 200}
  a deal is played to its end with the arrows:
    params: {size: 3}
    steps:
      - {wait: NOT busy, shows: [Put the tiles in order, Moves 0]}
      - keys:
          [right, up, up, left, left, down, right, right, down, left, up, right, up, left, left]
      - {run: 3, expect: [won, moves = 15, fewest = 15], shows: [You won!, "Your best: 15 moves", Wins  1]}
      - {keys: [enter], wait: NOT busy, expect: [moves = 0, NOT won], shows: Best  15}
  the clock runs from the first move, and the best of each is kept:
    steps:
      - wait: NOT busy
      - &nearly
        set: {layout: [[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12], [13, 0, 14, 15]], load: TRUE}
        run: 5s
      - {click: "14", run: 2s, shows: "Time 0:01"}
      - {click: "15", run: 5s, shows: ["Time 0:02", "Best 0:02", You won!]}
      - *nearly
      - {keys: [right, left, left, left], run: 3, expect: [won, fewest = 2, fastest = 0], shows: "Moves: 4"}
  a bad deal is shown, and another is offered:
    steps:
      - wait: NOT busy
      - {set: {layout: [[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12], [13, 15, 0, 14]], load: TRUE}, run: 3}
      - {click: "1", run: 3, shows: Only a tile beside}
      - {click: "14", run: 3, shows: [A bad deal., Bad deals 1]}
      - {click: Deal again, wait: NOT busy, expect: NOT bad_deal}
  a game in progress is not thrown away without a question:
    params: {size: 10}
    steps:
      - {keys: [up, down], run: 3}
      - {keys: [n], shows: Give up this game}
      - {keys: [enter, n, n], run: 3, expect: moves > 0}
      - {keys: [n, y], wait: NOT busy, expect: moves = 0}
  an unfair deal may be a bad one:
    params: {size: 2, fair: FALSE}
    seed: 3
    steps:
      - {wait: NOT busy, expect: NOT solvable}
