name: Fill the Grid
about: >
  Walk over every tile, never crossing your own path. Each TILE knows whether the player is on it, and takes the
  player from a neighbour when a step points its way.

params:
  maps:
    about: Four rows for each level. 0 is open, 1 a gap, 2 double, 3 a trap, and 4 the start.
    value: [
      [4, 0, 0, 0, 0], [1, 1, 1, 1, 0], [0, 0, 0, 0, 0], [0, 1, 1, 1, 1], # 1
      [1, 0, 0, 0, 0], [0, 0, 1, 1, 0], [0, 1, 0, 0, 1], [0, 0, 0, 4, 1], # 2
      [1, 0, 0, 4, 0], [0, 0, 1, 1, 0], [0, 0, 0, 0, 0], [1, 3, 3, 0, 0], # 3
      [1, 1, 1, 4, 1], [0, 0, 0, 0, 0], [0, 0, 0, 0, 2], [1, 0, 0, 0, 0], # 4
      [1, 1, 0, 0, 0], [0, 0, 0, 0, 0], [0, 0, 0, 0, 3], [3, 4, 0, 0, 1], # 5
      [3, 1, 0, 0, 0], [0, 1, 0, 1, 4], [2, 0, 0, 0, 0], [1, 0, 0, 0, 0], # 6
      [1, 0, 2, 0, 0], [4, 0, 0, 0, 0], [0, 0, 1, 0, 0], [0, 2, 0, 1, 3], # 7
      [0, 0, 0, 0, 0], [0, 0, 1, 0, 0], [0, 0, 3, 0, 0], [0, 1, 4, 0, 0], # 8
      [0, 0, 0, 0, 0], [0, 0, 2, 0, 0], [4, 0, 0, 3, 3], [1, 0, 0, 0, 1], # 9
      [0, 0, 0, 0, 0], [4, 0, 0, 0, 0], [0, 0, 1, 1, 3], [0, 2, 2, 0, 0], # 10
      [3, 2, 0, 0, 3], [0, 0, 1, 2, 0], [0, 0, 0, 0, 0], [0, 0, 4, 0, 0], # 11
      [0, 0, 2, 3, 1], [0, 0, 0, 0, 0], [0, 0, 4, 2, 2], [0, 0, 0, 0, 0], # 12
      [0, 2, 2, 0, 2], [0, 0, 0, 0, 0], [1, 0, 0, 0, 2], [3, 3, 0, 4, 0], # 13
      [2, 0, 0, 4, 0], [0, 2, 0, 0, 0], [0, 2, 1, 0, 0], [0, 0, 0, 0, 0], # 14
      [0, 0, 0, 0, 0], [0, 2, 0, 0, 4], [0, 0, 0, 2, 0], [2, 0, 2, 0, 3], # 15
    ]

enums:
  Refusal: [none, no_such_level, level_locked, no_such_direction, level_over, off_the_board, gap, already_filled]

macros:
  TILE:
    about: "One tile: 0 open, 1 gap, 2 double, 3 trap or 4 filled."
    inputs:
      opening: {type: INT, about: What level 1 puts here.}
      initial: {type: INT, about: What the selected level puts here.}
      restart: {type: BOOL, about: Take `initial`.}
      step: {type: INT, about: "The way that the player tries to go, 1 to 4, or 0."}
      moved: {type: BOOL, about: Some tile has taken the player.}
      up: {type: BOOL, about: The player is on the tile above.}
      down: {type: BOOL, about: The player is on the tile below.}
      left: {type: BOOL, about: The player is on the tile to the left.}
      right: {type: BOOL, about: The player is on the tile to the right.}
    blocks:
      trodden: IF state = 0 THEN 4 ELSIF state = 2 THEN 0 ELSE 3
      state: {type: DELAY, INIT: opening, IN: IF restart THEN initial ELSE TO_INT(trodden), EN: restart OR entered}
      occupied: {type: DELAY, INIT: opening = 4, IN: IF restart THEN initial = 4 ELSE entered, EN: restart OR moved}
    outputs:
      value: state
      here: {from: occupied, about: The player is on it.}
      aimed_at: {from: "MUX(step, FALSE, down, up, right, left)", about: This scan's step points here.}
      entered: {from: aimed_at AND state <> 1 AND state <> 4, about: It takes the player.}
      work: {from: IF state = 0 THEN 1 ELSIF state = 2 THEN 2 ELSE 0, about: How often it must still be entered.}
      inviting: {from: work > 0 AND (up OR down OR left OR right), about: The player could step here safely.}

inputs:
  select: {type: INT, pulse: true, range: [1, 15], about: "Start that level, or start it again."}
  direction: {type: INT, pulse: true, range: [1, 4], about: "1 up, 2 down, 3 left, 4 right."}

blocks:
  # Levels. Of a `select` and a step at once, only the `select` is heard.
  beaten: {type: DELAY, grid: 15, outside: TRUE, IN: TRUE, EN: won AND index = level - 1, retain: true}
  selecting: LE(1, select, 15) AND levels[select - 1] >= 0
  playing: {type: DELAY, INIT: 1, IN: select, EN: selecting}

  stepping: direction <> 0 AND select = 0
  moved: ANY(tile.entered)
  tile:
    type: TILE
    grid: [4, 5]
    opening: maps[row, col]
    initial: maps[(select - 1) * 4 + row, col]
    restart: selecting
    step: IF stepping AND NOT (won OR lost) THEN direction ELSE 0
    moved: moved
    up: tile[row - 1, col].here
    down: tile[row + 1, col].here
    left: tile[row, col - 1].here
    right: tile[row, col + 1].here

  step_count: {type: DELAY, INIT: DINT#0, IN: IF selecting THEN 0 ELSE step_count + 1, EN: selecting OR moved}
  map: {grid: [4, 5], from: "maps[(level - 1) * 4 + row, col]"}

  refusal: >
    IF selecting OR moved OR NOT (stepping OR select <> 0) THEN Refusal#none
    ELSIF LE(1, select, 15) THEN Refusal#level_locked
    ELSIF select <> 0 THEN Refusal#no_such_level
    ELSIF won OR lost THEN Refusal#level_over
    ELSIF direction < 1 OR direction > 4 THEN Refusal#no_such_direction
    ELSIF NOT ANY(tile.aimed_at) THEN Refusal#off_the_board
    ELSIF ANY(tile.aimed_at AND board = 1) THEN Refusal#gap
    ELSE Refusal#already_filled
  refusal_count: {type: DELAY, INIT: DINT#0, IN: refusal_count + 1, EN: refusal <> Refusal#none}
  last_refusal: {type: DELAY, IN: refusal, EN: refusal <> Refusal#none}

outputs:
  board: {from: tile.value, about: "0 open, 1 gap, 2 double, 3 trap, 4 filled."}
  player: {from: FIRST(tile.here), about: The player's cell.}
  level: {from: playing, about: "The level on show, from 1."}
  remaining: {from: COUNT(tile.work > 0), about: Open and double tiles.}
  levels:
    about: "For each level: -1 locked, 1 unlocked, 0 beaten. It lasts between runs."
    grid: 15
    from: IF beaten[index] THEN 0 ELSIF beaten[index - 1] THEN 1 ELSE -1
  won: {from: remaining = 0, about: No open or double tile is left.}
  lost: {from: "board[player] = 3", about: The player is on a trap.}
  stuck: {from: NOT (won OR lost OR ANY(tile.inviting)), about: "Neither won nor lost, with no safe step."}
  busy: {from: FALSE, about: This game needs no deal.}
  refused: {from: refusal_count, about: Commands that broke a rule.}
  why: {from: last_refusal, about: The rule that was last broken.}

always:
  there is one player: COUNT(tile.here) = 1
  each safe step does one piece of work: SUM(tile.work) + step_count - TO_DINT(lost) = COUNT(map = 0) + 2 * COUNT(map = 2)
  gaps and traps stay: (board = 1) = (map = 1) AND (board = 3) = (map = 3)

panel:
  queue: {gap: 2}
  bell: refused
  values: {choosing: FALSE}
  let:
    walking: NOT (choosing OR won OR lost)
    tall: LIMIT(3, (panel_height - 4) / 4, 5)
  tables:
    marks: {2: ×2, 3: "!!!"}
    states: {-1: locked, 0: beaten, 1: open}
    reasons:
      no_such_level: The levels are 1 to 15.
      level_locked: That level is locked. Beat the one before it.
      no_such_direction: Step to a tile next to you.
      level_over: This level is over. Press m for the menu.
      off_the_board: That is the edge of the board.
      gap: There is no tile that way.
      already_filled: That tile is filled already.
  keys:
    up: {label: Step, when: walking, set: {direction: 1}}
    down: {label: Step, when: walking, set: {direction: 2}}
    left: {label: Step, when: walking, set: {direction: 3}}
    right: {label: Step, when: walking, set: {direction: 4}}
    r: {label: Restart, set: {select: level, choosing: FALSE}}
    m: {label: Levels, set: {choosing: NOT choosing}}
    esc: {when: choosing, set: {choosing: FALSE}}
  align: center
  column:
    - space: grow
    - gap: 3
      when: NOT choosing
      row:
        - board:
            over: board
            visible: value <> 1
            size: [2 * tall + 2, tall]
            frame: round
            text:
              - {when: index = player AND lost, text: (x_x)}
              - {when: index = player, text: (o_o)}
              - "{marks[value]}"
            styles:
              - {when: value = 2, frame: double, color: light_cyan, bold: true}
              - {when: value = 3, frame: heavy, color: light_red, bold: true}
              - {when: value = 4, color: "#58c070", fill: ▒}
              - {when: index = player, color: light_yellow, bold: true}
            cursor: false
            click:
              - {when: index = player - 5, set: {direction: 1}}
              - {when: index = player + 5, set: {direction: 2}}
              - {when: index = player - 1 AND row = player / 5, set: {direction: 3}}
              - {when: index = player + 1 AND row = player / 5, set: {direction: 4}}
              - set: {direction: -1}
        - width: 25
          gap: 1
          column:
            - box:
                - text: "Level {level} of 15"
                  bold: true
                - number: {label: Tiles left, value: remaining}
                - number: {label: Levels beaten, value: COUNT(levels = 0)}
            - when: NOT (won OR lost OR stuck)
              text: |
                Step on every tile to fill it. You cannot step on a filled one.

                A ×2 tile must be entered twice. A !!! tile is a trap.

                Use the arrows, or click a tile next to you.
            - banner:
                when: won
                color: green
                picture: |2
                   \(^o^)/
                  ▒▒▒▒▒▒▒▒▒
                text:
                  - {when: level = 15, text: You have beaten them all!}
                  - "Level {level} is filled."
                buttons:
                  - {label: Next level, key: enter, when: level < 15, set: {select: level + 1}}
                  - {label: Levels, set: {choosing: TRUE}}
            - banner:
                when: lost OR stuck
                color: red
                text: [{when: lost, text: That was a trap.}, No step is left.]
                buttons:
                  - {label: Try again, key: enter, set: {select: level}}
                  - {label: Levels, set: {choosing: TRUE}}
    - title: Levels
      when: choosing
      float: true
      gap: 1
      box:
        - menu:
            over: levels
            columns: 3
            text: "{index + 1:2} {states[value]:<6}"
            locked: value < 0
            marked: index + 1 = level
            styles: [{when: value = 0, color: green}, {when: value = 1, bold: true}]
            click: {set: {select: index + 1, choosing: FALSE}}
        - {text: Beat a level to unlock the next., dim: true}
    - notice: {on: refused, text: "{reasons[why]}", color: yellow}
    - space: grow
    - legend:

tests:
  every level can be won, and unlocks the next:
    steps:
      - {set: {select: 1}, run: 1}
      - each: {direction: [4, 4, 4, 4, 2, 2, 3, 3, 3, 3, 2]}
      - {run: 2, expect: [won, level = 1]}
      - {set: {select: 2}, run: 1}
      - each: {direction: [1, 3, 2, 3, 3, 1, 1, 4, 1, 4, 4, 4, 2]}
      - {run: 2, expect: [won, level = 2]}
      - {set: {select: 3}, run: 1}
      - each: {direction: [3, 3, 2, 3, 2, 4, 4, 4, 2, 4, 1, 1, 1]}
      - {run: 2, expect: [won, level = 3]}
      - {set: {select: 4}, run: 1}
      - each: {direction: [2, 2, 3, 1, 3, 3, 2, 4, 2, 4, 4, 4, 1, 1, 2]}
      - {run: 2, expect: [won, level = 4]}
      - {set: {select: 5}, run: 1}
      - each: {direction: [1, 3, 1, 4, 4, 1, 4, 4, 2, 3, 2, 2, 3, 1]}
      - {run: 2, expect: [won, level = 5]}
      - {set: {select: 6}, run: 1}
      - each: {direction: [1, 3, 3, 2, 2, 4, 4, 2, 3, 3, 3, 1, 3, 1, 2]}
      - {run: 2, expect: [won, level = 6]}
      - {set: {select: 7}, run: 1}
      - each: {direction: [2, 2, 4, 4, 3, 1, 1, 1, 4, 2, 1, 4, 2, 2, 4, 1, 1]}
      - {run: 2, expect: [won, level = 7]}
      - {set: {select: 8}, run: 1}
      - each: {direction: [4, 4, 1, 3, 1, 4, 1, 3, 3, 3, 3, 2, 4, 2, 3, 2]}
      - {run: 2, expect: [won, level = 8]}
      - {set: {select: 9}, run: 1}
      - each: {direction: [1, 1, 4, 2, 4, 1, 4, 4, 2, 3, 3, 2, 3, 2, 4, 4]}
      - {run: 2, expect: [won, level = 9]}
      - {set: {select: 10}, run: 1}
      - each: {direction: [1, 4, 4, 4, 4, 2, 3, 3, 3, 2, 3, 2, 4, 4, 3, 4, 4, 4]}
      - {run: 2, expect: [won, level = 10]}
      - {set: {select: 11}, run: 1}
      - each: {direction: [4, 4, 1, 1, 3, 1, 2, 2, 3, 3, 2, 3, 1, 1, 4, 1, 4, 3]}
      - {run: 2, expect: [won, level = 11]}
      - {set: {select: 12}, run: 1}
      - each: {direction: [4, 1, 2, 4, 1, 2, 2, 3, 3, 3, 3, 1, 4, 1, 3, 1, 4, 4, 2, 1]}
      - {run: 2, expect: [won, level = 12]}
      - {set: {select: 13}, run: 1}
      - each: {direction: [3, 1, 3, 1, 3, 1, 4, 4, 3, 4, 2, 4, 2, 4, 2, 1, 1, 1, 3, 4]}
      - {run: 2, expect: [won, level = 13]}
      - {set: {select: 14}, run: 1}
      - each: {direction: [4, 2, 3, 2, 4, 2, 3, 3, 3, 3, 1, 4, 1, 2, 1, 4, 1, 3, 3, 2, 1]}
      - {run: 2, expect: [won, level = 14]}
      - {set: {select: 15}, run: 1}
      - each: {direction: [1, 3, 3, 3, 3, 2, 4, 2, 1, 4, 4, 2, 4, 3, 2, 3, 1, 2, 3, 3, 1, 2]}
      - {run: 2, expect: [won, level = 15]}
      - expect: [ALL(levels = 0), refused = 0]
  the first level:
    steps:
      - each: {direction: [4, 4, 4, 4, 2, 2, 3, 3, 3, 3, 2]}
      - {run: 2, expect: [won, "levels[0] = 0", "levels[1] = 1", "levels[2] = -1"]}
      - {set: {direction: 1}, run: 2, expect: {why: level_over}}
    snapshot: [board, player, won]
  a trap loses and a dead end is stuck:
    steps:
      - each: {direction: [4, 4, 4, 4, 2, 2, 3, 3, 3, 3, 2]}
      - {run: 2}
      - {set: {select: 2}, run: 1}
      - each: {direction: [3, 3, 3, 1, 1, 4, 1, 4, 4, 4, 2]}
      - {run: 1, expect: [stuck, remaining = 2]}
      - {set: {select: 2}, run: 1}
      - each: {direction: [1, 3, 2, 3, 3, 1, 1, 4, 1, 4, 4, 4, 2]}
      - {run: 2}
      - {set: {select: 3}, run: 1}
      - each: {direction: [3, 3, 2, 2, 2]}
      - {run: 1, expect: [lost, NOT stuck, player = 16]}
  says why it refuses:
    steps:
      - {each: {select: [16, -1, 2]}, run: 2, expect: {why: [no_such_level, no_such_level, level_locked]}}
      - {each: {direction: [5, 1, 2]}, run: 2, expect: {why: [no_such_direction, off_the_board, gap]}}
      - {each: {direction: [4, 3]}, run: 2, expect: {refused: [6, 7]}}
      - expect: {why: already_filled, player: 1}
  no input breaks a level:
    steps:
      - each: {direction: [4, 4, 4, 4, 2, 2, 3, 3, 3, 3, 2]}
    explore: {runs: 10, scans: 300}
