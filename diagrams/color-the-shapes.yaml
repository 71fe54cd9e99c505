name: Color the Shapes
about: >
  Fill every shape so that no two that share a side share a colour. Each SQUARE keeps its own two walls, and finds
  its shape by taking the lowest number that reaches it from its neighbours. What spans a shape is a reduction.

params:
  size: 9
  places: size * size
  openings:
    about: Inner walls that a deal takes out. A small board has fewer than 40.
    value: 40
    range: [-2147483648, 2 * size * (size - 1)]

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
      dead: {from: paint = 0 AND nearby = 2#11110, about: "It is unfilled, and no colour is left for it."}
      open_right: no_right_wall
      open_down: no_down_wall
      settled: {from: lowest = label, about: No lower number is on its way.}
      beside: aimed_at >= 0 AND aimed_at IN [up, down, left, right]

inputs:
  click: {type: INT, init: -1, pulse: true, range: [0, places - 1], about: Fill the shape at this cell.}
  color: {type: INT, init: 1, range: [1, 4], about: The colour to fill with.}
  players: {type: INT, init: 1, range: [1, 2], about: Read at each deal.}
  prefill: {type: INT, range: [0, 5], about: Shapes that start filled. Read at each deal.}
  quit: {type: BOOL, pulse: true, about: End the game.}
  new_game: {type: BOOL, pulse: true, about: Deal a new board.}

blocks:
  # Dealing. Take out a wall in each scan, let the numbers spread, then try random moves until enough are legal.
  phase:
    type: STATES
    of: Phase
    states:
      clearing: {carving: TRUE}
      carving: {joining: NOT cutting}
      joining: {prefilling: ALL(square.settled)}
      prefilling: {playing: to_prefill = 0 OR blocked}
      playing: {carving: wiping}
  wiping: phase = clearing OR (phase = playing AND new_game AND options_fit)
  cutting: phase = carving AND COUNT(square.open_right) + COUNT(square.open_down) < openings
  seeding: phase = prefilling AND to_prefill > 0 AND legal
  spot: {type: RANDOM, NEXT: busy, N: places, STREAM: 1}
  choice: {type: RANDOM, NEXT: busy, N: 4, STREAM: 2}

  # Options. Each deal reads them.
  options_fit: players IN [1, 2] AND prefill IN [0..5]
  two_play: {type: DELAY, IN: players = 2, EN: wiping}
  to_prefill: {type: DELAY, IN: "IF wiping THEN LIMIT(0, prefill, 5) ELSE to_prefill - 1", EN: wiping OR seeding}

  # Commands. Of several at once, the first in this order is heard: new_game, quit, click.
  quitting: quit AND NOT (busy OR new_game OR over)
  clicking: click <> -1 AND NOT (busy OR new_game OR quit)
  aim: IF busy THEN spot.OUT ELSE click
  shade: IF busy THEN TO_INT(choice.OUT) + 1 ELSE color
  legal: square[aim].color = 0 AND shade IN [1..4] AND (square[aim].banned AND SHL(1, shade)) = 0
  filling: clicking AND legal AND NOT over

  # The board.
  square:
    type: SQUARE
    grid: [size, size]
    outside: {shape: -1, color: -1}
    number: index
    clear: wiping
    cut_right: cutting AND index = spot.OUT AND choice.OUT < 2 AND col < size - 1
    cut_down: cutting AND index = spot.OUT AND choice.OUT >= 2 AND row < size - 1
    open_up: square[row - 1, col].open_down
    open_left: square[row, col - 1].open_right
    up: square[row - 1, col].shape
    down: square[row + 1, col].shape
    left: square[row, col - 1].shape
    right: square[row, col + 1].shape
    aimed_at: square[aim].shape
    brush: IF filling OR seeding THEN shade ELSE 0
    borders: ANY(square.beside AND shape = shape[index])

  # Turns.
  last_to_fill: {type: DELAY, INIT: INT#0, IN: IF wiping THEN 0 ELSE turn, EN: wiping OR filling}
  given_up: {type: DELAY, IN: quitting, EN: wiping OR quitting}
  blocked: ALL(board <> 0 OR square.dead)

  # Checks. The rules below read these.
  clash:
    grid: [size, size]
    from: >
      board[index] <> 0 AND ((board[row, col + 1] = board[index] AND shape[row, col + 1] <> shape[index])
      OR (board[row + 1, col] = board[index] AND shape[row + 1, col] <> shape[index]))
  patchy: {grid: [size, size], from: "board[index] <> board[shape[index]]"}

  # Refusals.
  refusal: >
    IF new_game AND NOT busy THEN bad_options
    ELSIF filling OR NOT clicking THEN none
    ELSIF over THEN game_over
    ELSIF square[click].color < 0 THEN off_the_board
    ELSIF square[click].color > 0 THEN already_filled
    ELSIF color IN [1..4] THEN color_next_door
    ELSE no_such_color
  refusals: {type: REFUSALS, of: Refusal, IN: refusal}

outputs:
  shape: {from: square.shape, about: A number that the cells of one shape share.}
  board: {from: square.color, about: "Each cell's colour, or 0."}
  turn: {from: IF two_play AND last_to_fill = 1 THEN 2 ELSE 1, type: INT, about: The player to move.}
  complete: {from: ALL(board <> 0) AND NOT busy, about: Every shape is filled.}
  stuck:
    from: blocked AND NOT (complete OR busy)
    about: "Shapes are unfilled, and no move is legal."
  over: {from: complete OR stuck OR (given_up AND NOT busy), about: "Complete, stuck or quit."}
  winner:
    from: IF over AND (two_play OR complete) THEN last_to_fill ELSE 0
    about: "Once over: of two, the last to fill a shape; alone, 1 if complete; else 0."
  busy: {from: wiping OR phase <> playing, about: TRUE during a deal. Commands are ignored meanwhile.}
  refused: {from: refusals.COUNT, about: Commands that broke a rule.}
  why: {from: refusals.LAST, about: The rule that was last broken.}

always:
  shapes that share a side differ in colour: NOT clash
  a shape has one colour: NOT patchy

view: {open: square, after: NOT busy, waves: [click, color, turn]}

panel:
  queue: {gap: 2, wait: busy}
  bell: refused
  resume: NOT over
  help: |
    Fill each shape with one of four colours. Shapes that share a side must
    differ; a shared corner is fine. Alone, fill them all. Two players take
    turns, and the last to fill a shape wins. A shape marked × has no colour left.
    Enter on a filled shape opens the choice of colour.
  settings: {first_player: Player 1, second_player: Player 2}
  values:
    begun: FALSE
    in_options: FALSE
    mixing: FALSE # The choice of colour is open.
    at: places / 2
  let:
    under_way: last_to_fill > 0 AND NOT over
    on_title: in_options OR NOT (begun OR last_to_fill > 0 OR over)
    as_asked: two_play = (players = 2) AND COUNT(square.number = shape AND board > 0) = prefill AND NOT over
    side: IF panel_width >= 120 THEN 34 ELSE 23
    across: (panel_width - 1 - IF panel_width >= 62 THEN side + 2 ELSE 0) / size
    pitch: LIMIT(2, MIN((panel_height - 1) / size, across / 2), 8)
    heading: LIMIT(1, MIN(panel_width / 56, panel_height / 19), 3)
  tables:
    names: {1: "{first_player}", 2: "{second_player}"}
    letters: {1: R, 2: G, 3: B, 4: Y}
    words: {1: red, 2: green, 3: blue, 4: yellow}
    palette: {1: "#ff5f5f", 2: "#5fd787", 3: "#5fafff", 4: "#ffd75f", else: "#262626"}
    name: [C, O, L, O, R]
    reasons:
      off_the_board: That is off the board.
      no_such_color: The colours are 1 to 4.
      already_filled: That shape is filled already.
      color_next_door: That shape touches one of this colour.
      game_over: This game is over.
      bad_options: "There are 1 or 2 players, and 0 to 5 shapes start filled."
  keys:
    1 r: {set: {color: 1, mixing: FALSE}}
    2 g: {set: {color: 2, mixing: FALSE}}
    3 b: {set: {color: 3, mixing: FALSE}}
    4 y: {set: {color: 4, mixing: FALSE}}
    esc: {when: mixing OR in_options, set: {mixing: FALSE, in_options: FALSE}}
    up down left right: {label: Move}
    enter: {label: [{when: on_title, text: Choose}, Fill]}
    c: {label: [{when: NOT on_title, text: Next colour}], set: {color: color MOD 4 + 1}}
    o: {label: [{when: NOT on_title, text: Options}], set: {in_options: TRUE, mixing: FALSE}}
    x:
      label: [{when: NOT on_title, text: Give up}]
      when: NOT on_title
      confirm: [{when: under_way, text: "Give up this game?"}]
      set: {quit: TRUE, begun: TRUE}
    n:
      label: [{when: under_way OR NOT on_title, text: New game}]
      confirm: [{when: under_way, text: "Give up this game, and deal another?"}]
      set: {new_game: TRUE, begun: TRUE, in_options: FALSE, mixing: FALSE}
  align: center
  column:
    - space: grow
    - when: NOT on_title
      gap: 2
      align: center
      row:
        - board:
            over: board
            let: {dead: "square[index].dead AND NOT busy"}
            size: ["IF pitch = 2 AND across >= 6 THEN 5 ELSE 2 * pitch - 1", pitch - 1]
            walls: shape[index]
            wall_color: "#9e9e9e"
            text:
              - {when: value > 0, text: "{letters[value]}"}
              - {when: dead, text: ×}
              - {when: index = at AND panel_width > 0 AND pitch < 4, text: ●}
            background: "{palette[value]}"
            color: "#000000"
            styles: [{when: dead, background: "#5f0000", color: "#ffffff"}]
            cursor:
              value: at
              bold: true
              styles:
                - {when: value = 0, color: "{palette[color]}"}
                - {when: pitch >= 4, shape: disc, face: "{palette[color]}", rim: "#ffffff", color: "#000000"}
            click:
              - {when: value > 0 AND NOT over, set: {mixing: TRUE}}
              - set: {click: index, begun: TRUE}
        - width: side
          column:
            - space: 1
            - bold: true
              when: NOT over
              text: [{when: busy, text: Dealing...}, "{names[turn]} to play"]
            - board:
                when: NOT over
                grid: 4
                size: [IF side > 23 THEN 7 ELSE 5, IF side > 23 THEN 4 ELSE 3]
                gap: [1, 0]
                text: "{index + 1} {letters[index + 1]}"
                shape: tile
                face: "#262626"
                color: "{palette[index + 1]}"
                styles: [{when: color = index + 1, face: "{palette[color]}", color: "#000000", frame: heavy}]
                cursor: false
                click: {set: {color: index + 1}}
            - {space: 1, when: NOT over}
            - when: NOT over
              text:
                - when: two_play
                  text: Shapes that share a side must differ. The last to fill one wins.
                - Fill every shape. Shapes that share a side must differ.
            - when: ANY(square.dead) AND NOT (over OR busy)
              text: "× has no colour left."
              color: "#d7443e"
              bold: true
            - banner:
                when: over
                styles: [{when: winner > 0, color: "#1a9641"}, {when: winner = 0, color: "#d7443e"}]
                picture: |
                  [R][G][B][Y]
                  [B][Y][R][G]
                text:
                  - {when: two_play AND winner > 0, text: "{names[winner]} wins!"}
                  - {when: complete, text: "All filled.\n{first_player} wins!"}
                  - {when: stuck, text: No colour fits the shapes that are left.}
                  - The game was given up.
                buttons: [{label: Play again, key: n, set: {new_game: TRUE, begun: TRUE}}]
            - space: 1
            - legend: {vertical: true}
            - space: 1
            - notice: {on: refused, text: "{reasons[why]}", color: "#af6a00", bold: true}
    - when: on_title
      align: center
      column:
        - board:
            grid: 5
            size: [8 * heading + 2, 4 * heading + 1]
            gap: [1, 0]
            text: "{name[index]}"
            scale: heading
            shape: tile
            frame: round
            face: "{palette[index MOD 4 + 1]}"
            color: "#000000"
        - space: 1
        - {text: the Shapes, scale: heading, bold: true}
        - {space: 1, when: panel_height >= 20}
        - {text: "Four colours, and no two alike side by side.", when: panel_height >= 20}
        - space: 1
        - column:
            - menu: {label: Players, value: players, items: [One, Two], first: 1}
            - menu: {label: Start filled, value: prefill, grid: 6, text: "{index}"}
            - field: {label: Name, setting: first_player, length: 12}
            - {field: {label: Second name, setting: second_player, length: 12}, when: players = 2}
            - {space: 1, when: players <> 2}
        - space: 1
        - button:
            label: [{when: under_way, text: Go on}, Play]
            key: enter
            do:
              - {when: under_way OR as_asked, set: {begun: TRUE, in_options: FALSE}}
              - set: {new_game: TRUE, begun: TRUE, in_options: FALSE}
        - {space: 1, when: panel_height >= 20}
        - legend:
    - space: grow
    - when: mixing
      float: true
      title: Colour
      box:
        - menu:
            grid: 4
            columns: 1
            text: " {index + 1} {words[index + 1]:<7}"
            background: "{palette[index + 1]}"
            color: "#000000"
            marked: color = index + 1
            click: {set: {color: index + 1, mixing: FALSE}}

tests:
  a board is filled:
    steps:
      - wait: NOT busy
      - each:
          click: [0, 1, 2, 4, 6, 7, 9, 10, 13, 14, 15, 16, 22, 23, 26, 27, 28, 29, 30, 32, 37]
          color: [1, 2, 1, 2, 1, 2, 2, 3, 3, 1, 2, 1, 2, 3, 3, 1, 2, 3, 4, 1, 3]
      - each:
          click: [38, 40, 42, 44, 45, 47, 48, 49, 50, 51, 52, 54, 55, 59, 63, 64, 65, 67, 71, 80]
          color: [1, 2, 2, 1, 2, 2, 3, 1, 2, 1, 2, 1, 4, 3, 2, 1, 3, 2, 2, 3]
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
      - {set: {players: 3, new_game: TRUE}, run: 2, expect: [NOT busy, why = bad_options, refused = 5]}
  no input makes an illegal colouring:
    steps:
      - wait: NOT busy
    explore: {runs: 5, scans: 400, out_of_range: true}
  a small board is filled by keys:
    params: &small {size: 4, openings: 8}
    steps:
      - {run: 1, shows: [the Shapes, "[ Play ] enter"]}
      - {keys: [enter], shows: Player 1 to play}
      - keys:
          [up, up, 2, enter, right, 4, enter, right, 1, enter, right, 3, enter, left, down, 2, enter, right, 4, enter,
          left, left, left, down, 3, enter, down, 4, enter]
      - {run: 2, expect: complete, shows: [All filled., Player 1 wins!]}
      - {click: Play again, wait: NOT busy, expect: NOT over}
  it says when a shape has no colour left:
    params: *small
    steps:
      - keys: [enter]
      - keys:
          [right, up, up, 2, enter, right, 3, enter, right, down, 2, enter, left, left, left, down, 4, enter, down, 1,
          enter, up, up, up, 3, enter]
      - {run: 2, expect: NOT over, shows: × has no colour left.}
      - keys:
          [right, right, right, 4, enter]
      - {run: 2, expect: [stuck, winner = 0], shows: No colour fits the}
  enter on a filled shape opens the choice of colour:
    steps:
      - {keys: [enter, enter, enter], run: 2, expect: refused = 0, shows: [Colour, 3 blue]}
      - {keys: [down, down, enter], run: 2, expect: color = 3}
      - {keys: [up, enter], run: 2, expect: "board[3, 4] = 3"}
  after the options, the keys make moves:
    steps:
      - {keys: ["]", "]", right, enter, n, down, down, enter], run: 2, expect: [prefill = 1, "board[6, 4] = 1"]}
  two players give their names, and one gives up:
    steps:
      - {keys: ["]", right, enter], run: 2}
      - {keys: ["]", "]", "]", enter, b, o, enter], shows: Second name  bo}
      - {click: Play, wait: NOT busy}
      - {keys: [enter], run: 2, shows: bo to play}
      - {keys: [o], shows: ["[ Go on ] enter", n New game]}
      - {keys: [enter, c, up, enter, n], shows: Give up this game}
      - {keys: [esc, x, y], run: 2, expect: over, shows: bo wins!}
      - {keys: [enter], run: 2, shows: This game is over.}
  a deal ends, though no more shapes can be filled:
    params: {size: 5}
    steps:
      - {set: {prefill: 5}, run: 500, expect: [NOT busy, complete]}
