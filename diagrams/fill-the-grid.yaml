name: Fill the Grid
about: >
  Walk over every tile, never crossing your own path. Each TILE knows whether the player is on it, and takes the
  player from a neighbour when a step points its way.

params:
  unlocked: {value: FALSE, about: TRUE opens every level from the start.}
  maps:
    about: Four rows for each level.
    key: {".": 0, "#": 1, "2": 2, "x": 3, "@": 4} # Open, a gap, double, a trap, and the start.
    map: [
      "@....", "####.", ".....", ".####", # 1
      "#....", "..##.", ".#..#", "...@#", # 2
      "#..@.", "..##.", ".....", "#xx..", # 3
      "###@#", ".....", "....2", "#....", # 4
      "##...", ".....", "....x", "x@..#", # 5
      "x#...", ".#.#@", "2....", "#....", # 6
      "#.2..", "@....", "..#..", ".2.#x", # 7
      ".....", "..#..", "..x..", ".#@..", # 8
      ".....", "..2..", "@..xx", "#...#", # 9
      ".....", "@....", "..##x", ".22..", # 10
      "x2..x", "..#2.", ".....", "..@..", # 11
      "..2x#", ".....", "..@22", ".....", # 12
      ".22.2", ".....", "#...2", "xx.@.", # 13
      "2..@.", ".2...", ".2#..", ".....", # 14
      ".....", ".2..@", "...2.", "2.2.x", # 15
    ]
  kinds: {value: [Ground#open, Ground#gap, Ground#double, Ground#trap, Ground#filled], about: The tile for each number.}

enums:
  Ground: [open, gap, double, trap, filled]
  Way: [nowhere, north, south, west, east]
  Refusal: [none, no_such_level, level_locked, no_such_direction, level_over, off_the_board, gap, already_filled]

macros:
  TILE:
    about: One place on the board, with its tile.
    inputs:
      opening: {type: Ground, about: What level 1 puts here.}
      initial: {type: Ground, about: What the selected level puts here.}
      restart: {type: BOOL, about: Take `initial`.}
      step: {type: Way, about: The way that the player tries to go.}
      moved: {type: BOOL, about: Some tile has taken the player.}
      up: {type: BOOL, about: The player is on the tile above.}
      down: {type: BOOL, about: The player is on the tile below.}
      left: {type: BOOL, about: The player is on the tile to the left.}
      right: {type: BOOL, about: The player is on the tile to the right.}
    blocks:
      trodden: >
        CASE state OF open: filled; double: open; ELSE trap END_CASE
      state: {type: DELAY, INIT: opening, IN: IF restart THEN initial ELSE trodden, EN: restart OR entered}
      occupied:
        type: DELAY
        INIT: opening = filled
        IN: IF restart THEN initial = filled ELSE entered
        EN: restart OR moved
    outputs:
      value: state
      here: {from: occupied, about: The player is on it.}
      aimed_at:
        about: This scan's step points here.
        from: >
          CASE step OF north: down; south: up; west: right; east: left; nowhere: FALSE END_CASE
      entered: {from: "aimed_at AND state IN [open, double, trap]", about: It takes the player.}
      work:
        about: How often it must still be entered.
        from: >
          CASE state OF open: 1; double: 2; ELSE 0 END_CASE
      inviting: {from: work > 0 AND (up OR down OR left OR right), about: The player could step here safely.}

inputs:
  select: {type: INT, pulse: true, range: [1, 15], about: "Start that level, or start it again."}
  direction: {type: INT, pulse: true, move: true, range: [1, 4], about: "1 up, 2 down, 3 left, 4 right."}

blocks:
  # Levels. Of a `select` and a step at once, only the `select` is heard.
  beaten: {type: DELAY, grid: 15, outside: TRUE, IN: TRUE, EN: won AND index = level - 1, retain: true}
  selecting: select IN [1..15] AND levels[select - 1] >= 0
  playing: {type: DELAY, INIT: 1, IN: select, EN: selecting}
  map: {grid: [4, 5], from: "kinds[maps[(level - 1) * 4 + row, col]]"}

  # Steps.
  stepping: direction <> 0 AND select = 0
  heading: >
    CASE direction OF 1: north; 2: south; 3: west; 4: east; ELSE nowhere END_CASE
  step_count: {type: TALLY, UP: moved, RESET: selecting}

  # The board. The player is one BOOL, which a tile takes from its neighbour.
  tile:
    type: TILE
    grid: [4, 5]
    opening: kinds[maps[row, col]]
    initial: kinds[maps[(select - 1) * 4 + row, col]]
    restart: selecting
    step: IF stepping AND NOT (won OR lost) THEN heading ELSE nowhere
    with: [moved]
    up: tile[row - 1, col].here
    down: tile[row + 1, col].here
    left: tile[row, col - 1].here
    right: tile[row, col + 1].here
  moved: ANY(tile.entered)

  # Refusals.
  refusal: >
    IF selecting OR moved OR NOT (stepping OR select <> 0) THEN none
    ELSIF select IN [1..15] THEN level_locked
    ELSIF select <> 0 THEN no_such_level
    ELSIF won OR lost THEN level_over
    ELSIF heading = nowhere THEN no_such_direction
    ELSIF NOT ANY(tile.aimed_at) THEN off_the_board
    ELSIF ANY(tile.aimed_at AND tile.value = gap) THEN gap
    ELSE already_filled
  refusals: {type: REFUSALS, of: Refusal, IN: refusal}

outputs:
  board: {from: TO_INT(tile.value), about: "0 open, 1 gap, 2 double, 3 trap, 4 filled."}
  player: {from: FIRST(tile.here), about: The player's cell.}
  level: {from: playing, about: "The level on show, from 1."}
  remaining: {from: COUNT(tile.work > 0), about: Open and double tiles.}
  levels:
    about: "For each level: -1 locked, 1 unlocked, 0 beaten. It lasts between runs."
    grid: 15
    from: IF beaten[index] THEN 0 ELSIF beaten[index - 1] OR unlocked THEN 1 ELSE -1
  won: {from: remaining = 0, about: No open or double tile is left.}
  lost: {from: "tile[player].value = trap", about: The player is on a trap.}
  stuck: {from: NOT (won OR lost OR ANY(tile.inviting)), about: "Neither won nor lost, with no safe step."}
  busy: {from: FALSE, about: This game needs no deal.}
  refused: {from: refusals.COUNT, about: Commands that broke a rule.}
  why: {from: refusals.LAST, about: The rule that was last broken.}

always:
  there is one player: COUNT(tile.here) = 1
  each safe step does one piece of work: >
    SUM(tile.work) + step_count - TO_DINT(lost) = COUNT(map = open) + 2 * COUNT(map = double)
  gaps and traps stay: (tile.value = gap) = (map = gap) AND (tile.value = trap) = (map = trap)

goal: {until: won}
view: {open: tile, waves: [direction, player, remaining]}

panel:
  queue: {gap: 2}
  bell: refused
  resume: under_way
  help: |
    Step on every tile to fill it. You cannot step on a filled one.
    A tile marked 2 must be entered twice, and one marked × is a trap.
    Use the arrows, or click a tile next to you. Each level unlocks the next.
  values:
    begun: FALSE
    in_menu: FALSE
    at: MAX(0, FIRST(levels = 1))
  let:
    choosing: in_menu OR NOT (begun OR step_count > 0)
    under_way: step_count > 0 AND NOT (won OR lost OR stuck)
    walking: NOT (choosing OR won OR lost)
    side: IF panel_width >= 120 THEN 32 ELSE 24
    across: (panel_width - 3 - IF panel_width >= 66 THEN side + 2 ELSE 0) / 5
    tall: LIMIT(2, MIN((panel_height - 2) / 4, across / 2), 15)
    heading: LIMIT(1, MIN(panel_width / 60, panel_height / 22), 3)
    button: LIMIT(3, MIN((panel_height - 3 - 4 * heading) / 3, (panel_width - 23) / 10), 13)
  tables:
    marks: {2: 2, 3: ×}
    states: {-1: is locked. Beat the one before it., 0: is beaten., 1: is open.}
    reasons:
      no_such_level: The levels are 1 to 15.
      level_locked: That level is locked.
      no_such_direction: Step to a tile next to you.
      level_over: This level is over.
      off_the_board: That is the edge of the board.
      gap: There is no tile that way.
      already_filled: That tile is filled already.
  keys:
    up: {label: &arrows [{when: choosing, text: Choose}, Step], when: walking, set: {direction: 1, begun: TRUE}}
    down: {label: *arrows, when: walking, set: {direction: 2, begun: TRUE}}
    left: {label: *arrows, when: walking, set: {direction: 3, begun: TRUE}}
    right: {label: *arrows, when: walking, set: {direction: 4, begun: TRUE}}
    enter: {label: [{when: choosing, text: Play}]}
    h: {label: [{when: NOT choosing, text: Hint}], when: walking, hint: true, set: {begun: TRUE}}
    r:
      label: [{when: NOT choosing, text: Restart}]
      when: NOT choosing
      confirm: [{when: under_way, text: "Start this level again?"}]
      set: {select: level, begun: TRUE}
    m esc:
      label: [{when: choosing, text: "Back to level {level}"}, Levels]
      set: {in_menu: NOT choosing, begun: TRUE, at: "IF won AND level < 15 THEN level ELSE level - 1"}
  align: center
  column:
    - space: grow
    - when: NOT choosing
      gap: 2
      align: center
      row:
        - column:
            - shape: tile
              face: "#262626"
              box:
                - board:
                    over: board
                    visible: value <> 1
                    size: [2 * tall - 1, tall]
                    gap: [1, 0]
                    text:
                      - {when: index = player AND (lost OR stuck), text: ☹}
                      - {when: index = player, text: ☺}
                      - "{marks[value]}"
                    scale: (tall - 1) / 4
                    shape: tile
                    frame: round
                    face: "#e4e4e4"
                    shadow: "#a8a8a8"
                    color: "#000000"
                    bold: true
                    styles:
                      - {when: value = 2, face: "#87d7ff", shadow: "#5f87d7", frame: double}
                      - {when: value = 3, face: "#e03c2c", shadow: "#870000", color: "#ffffff", frame: heavy}
                      - {when: value = 4, face: "#00875f", shadow: "#005f5f"}
                      - {when: value = 4 AND index <> player, fill: ▒}
                      - {when: index = player, shape: disc, face: "#ffd700", shadow: "#d78700", color: "#000000"}
                      - {when: index = player AND value = 0, rim: "#ffffff"}
                      - {when: index = player AND lost, face: "#ff5f5f", shadow: "#af0000"}
                    cursor: false
                    click:
                      - {when: index = player - 5, set: {direction: 1}}
                      - {when: index = player + 5, set: {direction: 2}}
                      - {when: index = player - 1 AND row = player / 5, set: {direction: 3}}
                      - {when: index = player + 1 AND row = player / 5, set: {direction: 4}}
                      - set: {direction: -1}
        - width: side
          column:
            - space: 1
            - {text: "Level {level}", scale: 1, when: side > 25 AND panel_height >= 30}
            - {space: 1, when: side > 25 AND panel_height >= 30}
            - {text: "Level {level} of 15", bold: true}
            - text: "Tiles left {remaining}"
            - space: 1
            - when: NOT (won OR lost OR stuck)
              text: |
                Step on every tile to fill it. You cannot step on a filled one.

                Enter a 2 twice.
                A × is a trap.
            - banner:
                when: won
                color: "#1a9641"
                picture: \(^o^)/
                text:
                  - {when: level = 15, text: You have beaten them all!}
                  - "Level {level} is filled."
                buttons:
                  - {label: Next level, key: enter, when: level < 15, set: {select: level + 1}}
                  - {label: Levels, set: {in_menu: TRUE, at: "MIN(level, 14)"}}
            - banner:
                when: lost OR stuck
                color: "#d7443e"
                text: [{when: lost, text: That was a trap.}, No step is left.]
                buttons:
                  - {label: Try again, key: enter, set: {select: level, begun: TRUE}}
                  - {label: Levels, set: {in_menu: TRUE, at: level - 1}}
            - space: 1
            - legend: {vertical: true}
            - space: 1
            - notice: {on: refused, text: "{reasons[why]}", color: "#af6a00", bold: true}
    - when: choosing
      align: center
      column:
        - {text: Fill the Grid, scale: heading, color: "#00875f", bold: true, when: panel_height >= 18}
        - {space: 1, when: heading > 1}
        - shape: tile
          face: "#262626"
          box:
            - board:
                grid: [3, 5]
                let: {state: "levels[index]"}
                size: [2 * button + 3, button]
                gap: [1, 0]
                text: "{index + 1}"
                scale: MAX(1, (button - 1) / 4)
                shape: tile
                frame: round
                face: "#e4e4e4"
                color: "#000000"
                bold: true
                styles:
                  - {when: state = 0, face: "#00875f", color: "#ffffff", frame: double}
                  - {when: state < 0, face: "#3a3a3a", color: "#949494", frame: none}
                cursor: {value: at, rim: "#ffaf00"}
                click:
                  - {when: state < 0, bell: true}
                  - {when: index + 1 = level AND under_way, set: {in_menu: FALSE}}
                  - confirm: [{when: under_way, text: "Give up level {level}?"}]
                    set: {select: index + 1, in_menu: FALSE, begun: TRUE}
        - text: "Level {at + 1} {states[levels[at]]}   Beaten: {COUNT(levels = 0)} of 15"
          bold: true
        - legend:
    - space: grow

tests:
  every level is won by keys, and unlocks the next:
    steps:
      - {run: 1, shows: [Fill the Grid, Level 1 is open.]}
      - keys: [enter, right, right, right, right, down, down, left, left, left, left, down]
      - {run: 2, expect: [won, level = 1], shows: [Level 1 is filled., "[ Next level ] enter"]}
      - keys: [enter, up, left, down, left, left, up, up, right, up, right, right, right, down]
      - {run: 2, expect: [won, level = 2]}
      - keys: [enter, left, left, down, left, down, right, right, right, down, right, up, up, up]
      - {run: 2, expect: [won, level = 3]}
      - keys: [enter, down, down, left, up, left, left, down, right, down, right, right, right, up, up, down]
      - {run: 2, expect: [won, level = 4]}
      - keys: [enter, up, left, up, right, right, up, right, right, down, left, down, down, left, up]
      - {run: 2, expect: [won, level = 5]}
      - keys: [enter, up, left, left, down, down, right, right, down, left, left, left, up, left, up, down]
      - {run: 2, expect: [won, level = 6]}
      - keys: [enter, down, down, right, right, left, up, up, up, right, down, up, right, down, down, right, up, up]
      - {run: 2, expect: [won, level = 7]}
      - keys: [enter, right, right, up, left, up, right, up, left, left, left, left, down, right, down, left, down]
      - {run: 2, expect: [won, level = 8]}
      - keys: [enter, up, up, right, down, right, up, right, right, down, left, left, down, left, down, right, right]
      - {run: 2, expect: [won, level = 9]}
      - keys:
          [enter, up, right, right, right, right, down, left, left, left, down, left, down, right, right, left, right,
          right, right]
      - {run: 2, expect: [won, level = 10]}
      - keys:
          [enter, right, right, up, up, left, up, down, down, left, left, down, left, up, up, right, up, right, left]
      - {run: 2, expect: [won, level = 11]}
      - keys:
          [enter, right, up, down, right, up, down, down, left, left, left, left, up, right, up, left, up, right,
          right, down, up]
      - {run: 2, expect: [won, level = 12]}
      - keys:
          [enter, left, up, left, up, left, up, right, right, left, right, down, right, down, right, down, up, up, up,
          left, right]
      - {run: 2, expect: [won, level = 13]}
      - keys:
          [enter, right, down, left, down, right, down, left, left, left, left, up, right, up, down, up, right, up,
          left, left, down, up]
      - {run: 2, expect: [won, level = 14]}
      - keys:
          [enter, up, left, left, left, left, down, right, down, up, right, right, down, right, left, down, left, up,
          down, left, left, up, down]
      - {run: 2, expect: [won, level = 15], shows: You have beaten them}
      - {keys: [enter], expect: [ALL(levels = 0), refused = 0], shows: "Beaten: 15 of 15"}
  level 1 can be won: {params: &all {unlocked: TRUE}, steps: [{set: {select: 1}, run: 1}], solve: {moves: 11}}
  level 2 can be won: {params: *all, steps: [{set: {select: 2}, run: 1}], solve: {moves: 13}}
  level 3 can be won: {params: *all, steps: [{set: {select: 3}, run: 1}], solve: {moves: 13}}
  level 4 can be won: {params: *all, steps: [{set: {select: 4}, run: 1}], solve: {moves: 15}}
  level 5 can be won: {params: *all, steps: [{set: {select: 5}, run: 1}], solve: {moves: 14}}
  level 6 can be won: {params: *all, steps: [{set: {select: 6}, run: 1}], solve: {moves: 15}}
  level 7 can be won: {params: *all, steps: [{set: {select: 7}, run: 1}], solve: {moves: 17}}
  level 8 can be won: {params: *all, steps: [{set: {select: 8}, run: 1}], solve: {moves: 16}}
  level 9 can be won: {params: *all, steps: [{set: {select: 9}, run: 1}], solve: {moves: 16}}
  level 10 can be won: {params: *all, steps: [{set: {select: 10}, run: 1}], solve: {moves: 18}}
  level 11 can be won: {params: *all, steps: [{set: {select: 11}, run: 1}], solve: {moves: 18}}
  level 12 can be won: {params: *all, steps: [{set: {select: 12}, run: 1}], solve: {moves: 20}}
  level 13 can be won: {params: *all, steps: [{set: {select: 13}, run: 1}], solve: {moves: 20}}
  level 14 can be won: {params: *all, steps: [{set: {select: 14}, run: 1}], solve: {moves: 21}}
  level 15 can be won: {params: *all, steps: [{set: {select: 15}, run: 1}], solve: {moves: 22}}
  hints win a level, and none leads out of a dead end:
    steps:
      - run: 1
      - keys: [enter]
      - {keys: [h, h, h, h, h, h, h, h, h, h, h], run: 2, expect: won}
      - keys: [enter, left, left, left, up, up, right, up, right, right, right, down]
      - {run: 2, expect: [stuck, remaining = 2]}
      - {keys: [h], run: 2, expect: [remaining = 2, refused = 0]}
    solve: {impossible: true}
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
  enter presses the button that is lit:
    steps:
      - &first_level
        keys: [enter, right, right, right, right, down, down, left, left, left, left, down]
        run: 2
      - {keys: ["]", enter], run: 2, expect: level = 1, shows: Level 2 is open.}
      - {keys: [right, enter], run: 2, expect: level = 1, shows: Level 3 is locked.}
      - {click: "2", run: 2, shows: Level 2 of 15}
  a level in progress is not thrown away without a question:
    steps:
      - *first_level
      - {keys: [enter, left, down], run: 2, shows: That is the edge}
      - {keys: [r], shows: Start this level again?}
      - {keys: [enter, m, enter], run: 2, expect: step_count = 1, shows: Level 2 of 15}
      - {keys: [esc, left, enter], shows: Give up level 2?}
      - {keys: [y], run: 2, expect: level = 1}
      - {click: {cell: 1}, run: 2, expect: player = 1}
  a dead end offers another try:
    steps:
      - *first_level
      - {keys: [enter, left, left, left, up, up, right, up, right, right, right, down], run: 2, shows: No step is left.}
      - {click: Try again, run: 2, expect: [level = 2, step_count = 0]}
