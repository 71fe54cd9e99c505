name: Color the Shapes
about: >
  Fill every shape so that no two that share a side share a colour. Each SQUARE keeps its own two walls, and finds
  its shape by taking the lowest number that reaches it from its neighbours. What spans a shape is a reduction.

params:
  size: 9
  places: size * size
  openings: {value: 40, about: Inner walls that a deal takes out.}

enums:
  Phase: [clearing, carving, joining, prefilling, playing]
  Refusal: [none, off_the_board, no_such_color, already_filled, color_next_door, game_over, bad_options]

macros:
  SQUARE:
    about: One square of the board, with the walls on its right and below it.
    inputs:
      number: {type: INT, about: Its own index.}
      clear: {type: BOOL, about: "Put the walls back, and be an empty shape of one square."}
      cut_right: {type: BOOL, about: Take out the wall on the right.}
      cut_down: {type: BOOL, about: Take out the wall below.}
      open_up: {type: BOOL, about: The square above has no wall below it.}
      open_left: {type: BOOL, about: The square to the left has no wall on its right.}
      up: {type: INT, about: The shape of the square above; -1 off the board.}
      down: {type: INT, about: The shape of the square below.}
      left: {type: INT, about: The shape of the square to the left.}
      right: {type: INT, about: The shape of the square to the right.}
      aimed_at: {type: INT, about: The shape that this scan's move is for.}
      brush: {type: INT, about: "The colour that it is filled with, or 0 for no move."}
      borders: {type: BOOL, about: Some square of this shape is `beside` that one.}
    blocks:
      no_right_wall: {type: DELAY, IN: NOT clear, EN: clear OR cut_right}
      no_down_wall: {type: DELAY, IN: NOT clear, EN: clear OR cut_down}
      lowest: >
        MIN(label, SEL(open_up, label, up), SEL(open_down, label, down),
        SEL(open_left, label, left), SEL(open_right, label, right))
      label: {type: DELAY, INIT: number, IN: IF clear THEN number ELSE lowest}
      paint: {type: DELAY, IN: IF clear THEN 0 ELSE brush, EN: clear OR (brush > 0 AND label = aimed_at)}
      nearby:
        about: Bit n is set once colour n touches this shape.
        type: DELAY
        INIT: BYTE#0
        IN: IF clear THEN 0 ELSE nearby OR SHL(1, brush)
        EN: clear OR (brush > 0 AND borders)
    outputs:
      shape: {from: label, about: The lowest index in its shape.}
      color: {from: paint, about: "1 to 4, or 0."}
      banned: {from: nearby, about: Bit n is set if colour n is not allowed here.}
      open_right: no_right_wall
      open_down: no_down_wall
      settled: {from: lowest = label, about: No lower number is on its way.}
      beside: up = aimed_at OR down = aimed_at OR left = aimed_at OR right = aimed_at

inputs:
  click: {type: INT, init: -1, pulse: true, range: [0, places - 1], about: Fill the shape at this cell.}
  color: {type: INT, init: 1, range: [1, 4], about: The colour to fill with.}
  players: {type: INT, init: 1, range: [1, 2], about: Read at each deal.}
  prefill: {type: INT, range: [0, 5], about: Shapes that start filled. Read at each deal.}
  quit: {type: BOOL, pulse: true, about: End the game.}
  new_game: {type: BOOL, pulse: true, about: Deal a new board.}

blocks:
  # Dealing: take out a wall in each scan, let the numbers spread, then try random moves until enough are legal.
  phase:
    type: DELAY
    IN: >
      IF clearing THEN Phase#carving
      ELSIF phase = Phase#carving AND NOT carving THEN Phase#joining
      ELSIF phase = Phase#joining AND ALL(square.settled) THEN Phase#prefilling
      ELSIF phase = Phase#prefilling AND to_prefill = 0 THEN Phase#playing
      ELSE phase
  clearing: phase = Phase#clearing OR (phase = Phase#playing AND new_game AND options_fit)
  carving: phase = Phase#carving AND COUNT(square.open_right) + COUNT(square.open_down) < openings
  prefilling: phase = Phase#prefilling AND to_prefill > 0
  spot: {type: RANDOM, NEXT: busy, N: places, STREAM: 1}
  choice: {type: RANDOM, NEXT: busy, N: 4, STREAM: 2}
  options_fit: LE(1, players, 2) AND LE(0, prefill, 5)
  two_play: {type: DELAY, IN: players = 2, EN: clearing}
  to_prefill: {type: DELAY, IN: "IF clearing THEN LIMIT(0, prefill, 5) ELSE to_prefill - 1", EN: clearing OR (prefilling AND legal)}

  # Commands. Of several at once, the first in this order is heard: new_game, quit, click.
  quitting: quit AND NOT (busy OR new_game OR over)
  clicking: click <> -1 AND NOT (busy OR new_game OR quit)
  aim: IF busy THEN spot.OUT ELSE click
  shade: IF busy THEN TO_INT(choice.OUT) + 1 ELSE color
  legal: square[aim].color = 0 AND LE(1, shade, 4) AND (square[aim].banned AND SHL(1, shade)) = 0
  filling: clicking AND legal AND NOT over

  square:
    type: SQUARE
    grid: [size, size]
    outside: {shape: -1, color: -1}
    number: index
    clear: clearing
    cut_right: carving AND index = spot.OUT AND choice.OUT < 2 AND col < size - 1
    cut_down: carving AND index = spot.OUT AND choice.OUT >= 2 AND row < size - 1
    open_up: square[row - 1, col].open_down
    open_left: square[row, col - 1].open_right
    up: square[row - 1, col].shape
    down: square[row + 1, col].shape
    left: square[row, col - 1].shape
    right: square[row, col + 1].shape
    aimed_at: square[aim].shape
    brush: IF filling OR (prefilling AND legal) THEN shade ELSE 0
    borders: ANY(square.beside AND shape = shape[index])

  last_to_fill: {type: DELAY, INIT: INT#0, IN: IF clearing THEN 0 ELSE turn, EN: clearing OR filling}
  given_up: {type: DELAY, IN: quitting, EN: clearing OR quitting}
  clash:
    grid: [size, size]
    from: >
      board[index] <> 0 AND ((board[row, col + 1] = board[index] AND shape[row, col + 1] <> shape[index])
      OR (board[row + 1, col] = board[index] AND shape[row + 1, col] <> shape[index]))
  patchy: {grid: [size, size], from: "board[index] <> board[shape[index]]"}

  refusal: >
    IF new_game AND NOT busy THEN Refusal#bad_options
    ELSIF filling OR NOT clicking THEN Refusal#none
    ELSIF over THEN Refusal#game_over
    ELSIF square[click].color < 0 THEN Refusal#off_the_board
    ELSIF square[click].color > 0 THEN Refusal#already_filled
    ELSIF color < 1 OR color > 4 THEN Refusal#no_such_color
    ELSE Refusal#color_next_door
  refusal_count: {type: DELAY, INIT: DINT#0, IN: refusal_count + 1, EN: refusal <> Refusal#none}
  last_refusal: {type: DELAY, IN: refusal, EN: refusal <> Refusal#none}

outputs:
  shape: {from: square.shape, about: A number that the cells of one shape share.}
  board: {from: square.color, about: "Each cell's colour, or 0."}
  turn: {from: IF two_play AND last_to_fill = 1 THEN 2 ELSE 1, type: INT, about: The player to move.}
  complete: {from: ALL(board <> 0) AND NOT busy, about: Every shape is filled.}
  stuck:
    from: ALL(board <> 0 OR square.banned = 2#11110) AND NOT (complete OR busy)
    about: "Shapes are unfilled, and no move is legal."
  over: {from: complete OR stuck OR (given_up AND NOT busy), about: "Complete, stuck or quit."}
  winner:
    from: IF over AND (two_play OR complete) THEN last_to_fill ELSE 0
    about: "Once over: of two, the last to fill a shape; alone, 1 if complete; else 0."
  busy: {from: clearing OR phase <> Phase#playing, about: TRUE during a deal. Commands are ignored meanwhile.}
  refused: {from: refusal_count, about: Commands that broke a rule.}
  why: {from: last_refusal, about: The rule that was last broken.}

always:
  shapes that share a side differ in colour: NOT clash
  a shape has one colour: NOT patchy

panel:
  queue: {gap: 1, wait: busy}
  bell: refused
  settings: {first_player: Player 1, second_player: Player 2}
  tables:
    names: {1: "{first_player}", 2: "{second_player}"}
    letters: {1: R, 2: G, 3: B, 4: Y}
    words: {1: red, 2: green, 3: blue, 4: yellow}
    palette: {1: "#e86060", 2: "#58c070", 3: "#6098f0", 4: "#e8cc50", else: default}
    reasons:
      off_the_board: That is off the board.
      no_such_color: The colours are 1 to 4.
      already_filled: That shape is filled already.
      color_next_door: That shape shares a side with one of this colour.
      game_over: This game is over. Press n for another.
      bad_options: "There are 1 or 2 players, and 0 to 5 shapes start filled."
  keys:
    1 r: {set: {color: 1}}
    2 g: {set: {color: 2}}
    3 b: {set: {color: 3}}
    4 y: {set: {color: 4}}
    up down left right: {label: Move}
    enter: {label: Fill}
    c: {label: Colour, set: {color: color MOD 4 + 1}}
    "]": {label: Options}
    x: {label: Give up, set: {quit: TRUE}}
    n: {label: New game, set: {new_game: TRUE}}
  align: center
  column:
    - space: grow
    - gap: 2
      row:
        - board:
            over: board
            size: [4, 1]
            walls: shape[index]
            text: "{letters[value]}"
            styles:
              - {when: value > 0, color: black, background: "{palette[value]}"}
            cursor: {start: places / 2, color: black, background: "{palette[color]}", bold: true}
            click: {set: {click: index}}
        - width: 31
          gap: 1
          column:
            - bold: true
              when: NOT over
              text:
                - {when: busy, text: Dealing...}
                - "{names[turn]} to play, in {words[color]}"
            - menu:
                grid: 4
                text: "{index + 1} {letters[index + 1]}"
                color: "{palette[index + 1]}"
                marked: color = index + 1
                click: {set: {color: index + 1}}
              when: NOT over
            - when: NOT over
              text:
                - when: two_play
                  text: Take turns to fill a shape. Shapes that share a side must differ in colour. The last to fill one wins.
                - Fill every shape. Shapes that share a side must differ in colour; a shared corner is fine.
            - banner:
                when: over
                styles: [{when: winner > 0, color: green}, {when: winner = 0, color: red}]
                picture: |
                  [R][G][B][Y]
                  [B][Y][R][G]
                text:
                  - {when: two_play AND winner > 0, text: "{names[winner]} wins!"}
                  - {when: complete, text: "All filled. {first_player} wins!"}
                  - {when: stuck, text: No colour fits the shapes that are left.}
                  - The game was given up.
                buttons: [{label: Play again, key: enter, set: {new_game: TRUE}}]
            - title: Next game
              box:
                - menu: {label: Players, value: players, items: [One, Two], first: 1}
                - number: {label: Start filled, value: prefill}
                - field: {label: First, setting: first_player, length: 12}
                - {field: {label: Second, setting: second_player, length: 12}, when: players = 2 OR two_play}
    - notice: {on: refused, text: "{reasons[why]}", color: yellow}
    - space: grow
    - legend:

tests:
  a board is filled:
    steps:
      - wait: NOT busy
      - each:
          click: [0, 1, 2, 4, 6, 7, 9, 10, 13, 14, 15, 16, 22, 23, 26, 27, 28, 29, 30, 32, 37, 38, 40, 42, 44, 45, 47, 48, 49, 50, 51, 52, 54, 55, 59, 63, 64, 65, 67, 71, 80]
          color: [1, 2, 1, 2, 1, 2, 2, 3, 3, 1, 2, 1, 2, 3, 3, 1, 2, 3, 4, 1, 3, 1, 2, 2, 1, 2, 2, 3, 1, 2, 1, 2, 1, 4, 3, 2, 1, 3, 2, 2, 3]
      - {run: 1, expect: [complete, over, NOT stuck, winner = 1, turn = 1, refused = 0]}
  two players take turns:
    steps:
      - {set: {players: 2}, wait: NOT busy, expect: turn = 1}
      - {each: {click: [0, 1, 80]}, run: 2, expect: {turn: [2, 2, 1], refused: [0, 1, 1]}}
      - {set: {quit: TRUE}, run: 2, expect: [over, winner = 2]}
      - {set: {quit: TRUE}, run: 2, expect: refused = 1}
    snapshot: [board, turn, winner, busy]
  a deal fills the shapes that are asked for:
    steps:
      - {set: {prefill: 5}, wait: NOT busy}
      - expect: COUNT(square.number = shape AND board > 0) = 5
      - expect: COUNT(square.open_right) + COUNT(square.open_down) = 40
  says why it refuses:
    steps:
      - wait: NOT busy
      - each: {click: [81, 0, 0, 0, 1], color: [1, 5, 2, 3, 2]}
        run: 2
        expect: {why: [off_the_board, no_such_color, no_such_color, already_filled, color_next_door]}
      - {set: {players: 3, new_game: TRUE}, run: 2, expect: [NOT busy, why = Refusal#bad_options, refused = 5]}
  no input makes an illegal colouring:
    steps:
      - wait: NOT busy
    explore: {runs: 5, scans: 400, out_of_range: true}
