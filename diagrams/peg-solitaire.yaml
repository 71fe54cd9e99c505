name: Peg Solitaire
about: >
  Jump pegs over each other until one is left. A jump passes from HOLE to HOLE within one scan: from the peg, over
  its neighbour, into the hole beyond. Each of the three flips, so passing it again takes it back.

params:
  size: {value: 9, about: "9 for a cross of 45 holes, or 7 for the English board."}
  centre: size / 2
  holes: 6 * size - 9
  strides: {value: [0, -size, size, -1, 1], about: "From a cell to the next, by direction."}

enums:
  Spot: [empty, filled, off]
  Way: [nowhere, north, south, west, east]
  Refusal:
    [none, off_the_cross, no_peg_there, no_direction, nothing_to_jump, no_hole_beyond, nothing_to_undo, in_replay,
    not_in_replay]

macros:
  HOLE:
    about: One place in the square. It knows only what its four neighbours tell it.
    inputs:
      opening: {type: Spot, about: What is here at the start of a game.}
      reset: {type: BOOL, about: Go back to `opening`.}
      asked: {type: Way, about: The way that a jump from here is asked to go.}
      recorded: {type: BOOL, about: "That jump is from the record, and so needs no checking."}
      over: {type: Way, about: The way that a neighbour `leaps` over this place.}
      onto: {type: BOOL, about: A neighbour `passes` a jump on to this place.}
      up: {type: BOOL, about: The place above is empty.}
      down: {type: BOOL, about: The place below is empty.}
      left: {type: BOOL, about: The place to the left is empty.}
      right: {type: BOOL, about: The place to the right is empty.}
      way_up: {type: BOOL, about: The place above can be jumped over upward.}
      way_down: {type: BOOL, about: The place below can be jumped over downward.}
      way_left: {type: BOOL, about: The place to the left can be jumped over leftward.}
      way_right: {type: BOOL, about: The place to the right can be jumped over rightward.}
    blocks:
      way_open: >
        CASE asked OF north: way_up; south: way_down; west: way_left; east: way_right; nowhere: FALSE END_CASE
      flip: leaps <> nowhere OR over <> nowhere OR onto
      memory:
        type: DELAY
        INIT: opening
        IN: IF reset THEN opening ELSIF has_peg THEN empty ELSE filled
        EN: reset OR flip
      has_peg: memory = filled
    outputs:
      value: memory
      leaps:
        about: The way that a jump starts from here.
        from: IF recorded OR (has_peg AND way_open) THEN asked ELSE nowhere
      passes: {from: over, about: The way that a jump goes on from here.}
      is_empty: memory = empty
      bridge_up: {from: has_peg AND up, about: A peg from below could jump over this one.}
      bridge_down: has_peg AND down
      bridge_left: has_peg AND left
      bridge_right: has_peg AND right
      mobile: {from: has_peg AND (way_up OR way_down OR way_left OR way_right), about: Some jump starts here.}

  NOTATION:
    about: Reads a move of four digits, such as 5355.
    params: {size: 9}
    inputs:
      move: {type: INT, about: "From-row, from-column, to-row and to-column, each from 1."}
    outputs:
      start: (move / 1000 - 1) * size + move / 100 MOD 10 - 1
      end: (move / 10 MOD 10 - 1) * size + move MOD 10 - 1
      way: IF end < start - 2 THEN north ELSIF end < start THEN west ELSIF end > start + 2 THEN south ELSE east

inputs:
  peg:
    {type: INT, init: -1, pulse: true, move: true, range: [0, size * size - 1], about: The cell to jump from.}
  direction: {type: INT, pulse: true, move: true, range: [1, 4], about: "1 up, 2 down, 3 left, 4 right."}
  undo: {type: BOOL, pulse: true, about: Take back a move.}
  replay: {type: BOOL, pulse: true, about: Show the opening board.}
  next: {type: BOOL, pulse: true, about: Play the next move of a replay.}
  new_game: {type: BOOL, pulse: true, about: Start again.}

blocks:
  # Commands. Of several at once, the first in this order is heard: new_game, replay, next, undo, a jump.
  rewinding: new_game OR replay
  asks_next: next AND NOT rewinding
  asks_undo: undo AND NOT (rewinding OR next)
  asks_jump: (peg <> -1 OR direction <> 0) AND NOT (rewinding OR next OR undo)
  stepping: asks_next AND replaying
  undoing: asks_undo AND NOT replaying AND moves > 0
  aiming: asks_jump AND NOT replaying
  heading: >
    CASE direction OF 1: north; 2: south; 3: west; 4: east; ELSE nowhere END_CASE

  # The board. A jump, an undo and a step of a replay all start at one hole, which passes them on.
  hole:
    type: HOLE
    grid: [size, size]
    outside: {value: off}
    opening: >
      IF ABS(row - centre) > 1 AND ABS(col - centre) > 1 THEN off
      ELSIF row = centre AND col = centre THEN empty ELSE filled
    reset: rewinding
    asked: IF aiming AND index = peg THEN heading ELSIF recorded AND index = line.start THEN line.way ELSE nowhere
    with: [recorded]
    over: >
      IF hole[row + 1, col].leaps = north THEN north
      ELSIF hole[row - 1, col].leaps = south THEN south
      ELSIF hole[row, col + 1].leaps = west THEN west
      ELSIF hole[row, col - 1].leaps = east THEN east
      ELSE nowhere
    onto: >
      hole[row + 1, col].passes = north OR hole[row - 1, col].passes = south OR
      hole[row, col + 1].passes = west OR hole[row, col - 1].passes = east
    up: hole[row - 1, col].is_empty
    down: hole[row + 1, col].is_empty
    left: hole[row, col - 1].is_empty
    right: hole[row, col + 1].is_empty
    way_up: hole[row - 1, col].bridge_up
    way_down: hole[row + 1, col].bridge_down
    way_left: hole[row, col - 1].bridge_left
    way_right: hole[row, col + 1].bridge_right
  jumping: aiming AND hole[peg].leaps <> nowhere

  # The record. During a replay the board shows fewer moves than it holds.
  landing: peg + 2 * TO_INT(strides[direction])
  jump: 1111 + peg / size * 1000 + peg MOD size * 100 + landing / size * 10 + landing MOD size
  record: {type: STACK, N: holes - 1, PUSH: jumping, IN: jump, POP: undoing, RESET: new_game}
  shown: {type: TALLY, UP: jumping OR stepping, DOWN: undoing, RESET: rewinding}
  recorded: undoing OR stepping
  line: {type: NOTATION, with: [size], move: "IF undoing THEN record.OUT ELSE history[shown]"}
  last_move: {type: NOTATION, with: [size], move: "history[shown - 1]"}

  # Refusals.
  neighbour: >
    CASE heading OF
      north: hole[peg - size].value;
      south: hole[peg + size].value;
      west: hole[peg / size, peg MOD size - 1].value;
      east: hole[peg / size, peg MOD size + 1].value;
      nowhere: off
    END_CASE
  refusal: >
    IF asks_next AND NOT stepping THEN not_in_replay
    ELSIF jumping OR recorded OR NOT (asks_undo OR asks_jump) THEN none
    ELSIF replaying THEN in_replay
    ELSIF asks_undo THEN nothing_to_undo
    ELSIF hole[peg].value = off THEN off_the_cross
    ELSIF hole[peg].value = empty THEN no_peg_there
    ELSIF heading = nowhere THEN no_direction
    ELSIF neighbour <> filled THEN nothing_to_jump
    ELSE no_hole_beyond
  refusals: {type: REFUSALS, of: Refusal, IN: refusal}

outputs:
  board: {from: TO_INT(hole.value), about: "0 is a hole, 1 a peg, and 2 is off the cross."}
  pegs: {from: COUNT(hole.value = filled), about: Pegs on the board.}
  moves: {from: shown, about: Moves that lead to the board shown.}
  history: {from: record.ITEMS, about: "Each move as from-row, from-column, to-row and to-column; 0 past the last."}
  replaying: {from: shown < record.COUNT, about: A replay has moves left to show.}
  stuck: {from: pegs > 1 AND NOT ANY(hole.mobile), about: "No jump is left, and more than one peg is."}
  won: {from: pegs = 1, about: One peg is left.}
  busy: {from: FALSE, about: This game needs no deal.}
  refused: {from: refusals.COUNT, about: Commands that broke a rule.}
  why: {from: refusals.LAST, about: The rule that was last broken.}

always:
  the size is 7 or 9: size IN [7, 9]
  each move takes one peg: pegs + moves = holes - 1
  the cross keeps its shape: COUNT(hole.value <> off) = holes

goal: {until: won, closer: -COUNT(hole.mobile)}
view: {open: hole, waves: [peg, direction, pegs]}

panel:
  queue: {gap: 2}
  bell: refused
  resume: NOT won
  help: |
    Jump a peg over its neighbour into a hole. The jumped peg goes. Leave just one.
    Pick a peg with Enter or a click. Then press an arrow, or click the hole.
    A replay plays by itself until you step it with space. Esc skips to its end.
  values:
    picked: -1
    at: centre * size + centre - 2
    pace: 0 # Of a replay: 0 by the clock, 1 by hand, 2 skipping to the end.
  let:
    holding: board[picked] = 1 AND NOT replaying
    roomy: panel_width >= 130
    across: (panel_width - 3 - IF roomy THEN 48 ELSIF panel_width >= 76 THEN 40 ELSE 0) / size
    pitch: LIMIT(2, MIN((panel_height - 2) / size, across / 2), 8)
    ended: (won OR stuck) AND NOT replaying
  tables:
    reasons:
      off_the_cross: That is off the cross.
      no_peg_there: Pick a peg first.
      no_direction: A peg jumps straight, over one peg, into a hole.
      nothing_to_jump: There is no peg to jump over that way.
      no_hole_beyond: There is no free hole beyond that peg.
      nothing_to_undo: There is no move to take back.
      in_replay: This is a replay. Esc skips to its end.
      not_in_replay: No replay is running.
  timers:
    - {every: 700ms, while: replaying AND pace = 0, set: {next: TRUE}}
    - {every: 10ms, while: replaying AND pace = 2, set: {next: TRUE}}
  keys:
    up:
      label: &arrows [{when: holding, text: Jump}, {when: NOT replaying, text: Move}]
      when: holding
      set: {peg: picked, direction: 1, picked: -1, at: "IF hole[picked].way_up THEN picked - 2 * size ELSE at"}
    down:
      label: *arrows
      when: holding
      set: {peg: picked, direction: 2, picked: -1, at: "IF hole[picked].way_down THEN picked + 2 * size ELSE at"}
    left:
      label: *arrows
      when: holding
      set: {peg: picked, direction: 3, picked: -1, at: "IF hole[picked].way_left THEN picked - 2 ELSE at"}
    right:
      label: *arrows
      when: holding
      set: {peg: picked, direction: 4, picked: -1, at: "IF hole[picked].way_right THEN picked + 2 ELSE at"}
    enter: {label: [{when: NOT (holding OR replaying), text: Pick a peg}]}
    space: {label: [{when: replaying, text: Next move}], when: replaying, set: {next: TRUE, pace: 1}}
    esc:
      label: [{when: replaying, text: Skip}, {when: holding, text: Put it down}]
      do: [{when: replaying, set: {pace: 2}}, {when: holding, set: {picked: -1}}]
    h: {label: Hint, when: NOT replaying, hint: true, set: {picked: -1}}
    u: {label: Undo, set: {undo: TRUE, picked: -1}}
    r: {label: Replay, set: {replay: TRUE, picked: -1, pace: 0}}
    s: {label: Save moves, save: peg-solitaire-moves.txt}
    n:
      label: New game
      confirm: [{when: record.COUNT > 0 AND NOT ended, text: "Give up this game, and start again?"}]
      set: {new_game: TRUE, picked: -1}
  align: center
  column:
    - space: grow
    - gap: 2
      align: center
      row:
        - board:
            over: board
            let:
              way: >
                IF index = picked - 2 * size THEN 1 ELSIF index = picked + 2 * size THEN 2
                ELSIF row <> picked / size THEN 0 ELSIF index = picked - 2 THEN 3 ELSIF index = picked + 2 THEN 4 ELSE 0
              lifted: holding AND index = picked
              reachable: holding AND value = 0 AND way <> 0 AND board[(index + picked) / 2] = 1
              moved: moves > 0 AND index IN [last_move.start, last_move.end]
              jumped: moves > 0 AND 2 * index = last_move.start + last_move.end
            visible: value <> 2
            rulers: true
            walls: value = 2
            wall_color: "#5f2a0a"
            size: [2 * pitch - 1, pitch - 1]
            text:
              - {when: lifted AND pitch < 4, text: ◉}
              - {when: reachable, text: ◎}
              - {when: jumped, text: ×}
              - {when: pitch >= 4, text: ""}
              - {when: value = 1, text: ●}
              - ○
            background: "#a8622a"
            color: "#ffffff"
            bold: true
            styles:
              - {when: value = 0 AND pitch < 4, color: "#000000"}
              - {when: moved AND value = 1, color: "#afffff"}
              - {when: lifted OR reachable, color: "#d7ff87"}
              - {when: pitch >= 4, shape: disc, face: "#1c1c1c", shadow: "#d7875f"}
              - {when: pitch >= 4 AND value = 1, face: "#ffffd7", shadow: "#d7af87"}
              - {when: pitch >= 4 AND moved, rim: "#87d7ff"}
              - {when: pitch >= 4 AND (lifted OR reachable), rim: "#afff5f"}
              - {when: pitch >= 4 AND lifted, face: "#afff5f"}
            cursor: {value: at, background: "#00005f", styles: [{when: NOT lifted, color: "#ffffff"}]}
            click:
              - {when: value = 1 AND NOT replaying, set: {picked: IF index = picked THEN -1 ELSE index}}
              - {when: holding, set: {peg: picked, direction: way, picked: -1}}
              - set: {peg: index}
        - width: IF roomy THEN 28 ELSE 22
          column:
            - space: 1
            - {text: "{pegs}", scale: 1, when: roomy AND panel_height >= 30}
            - {space: 1, when: roomy AND panel_height >= 30}
            - {text: "Pegs {pegs:<4} Moves {moves}", bold: true}
            - space: 1
            - when: NOT (ended OR replaying)
              text: Jump a peg over its neighbour into a hole. The jumped peg goes. Leave just one.
            - {when: replaying, text: "Replaying move {moves} of {record.COUNT}", color: "#0087af", bold: true}
            - banner:
                when: ended AND won
                color: "#1a9641"
                picture: |2
                   \  |  /
                  --  ●  --
                   /  |  \
                text: You won!
                buttons: [{label: Play again, key: n, set: {new_game: TRUE}}]
            - banner:
                when: ended AND stuck
                color: "#d7443e"
                text: "No jump is left, and {pegs} pegs are. Undo, or try again."
                buttons: [{label: Play again, key: n, set: {new_game: TRUE}}]
            - space: 1
            - legend: {vertical: true}
            - notice: {on: refused, text: "{reasons[why]}", color: "#af6a00", bold: true}
        - column:
            - space: 1
            - {text: "  Moves", bold: true}
            - list:
                over: history
                visible: value > 0
                text: "{index + 1:2}. {value / 1000},{value / 100 MOD 10}-{value / 10 MOD 10},{value MOD 10}"
                marked: index = moves - 1
                empty: "  None yet"
                width: 14
                height: MAX(3, pitch * size - 1)
                file: peg-solitaire-moves.txt
    - space: grow

tests:
  a jump and its undo:
    params: {size: 7}
    steps:
      - {set: {peg: 22, direction: 4}, run: 2, expect: ["history[0] = 4244", pegs = 31]}
      - {set: {undo: TRUE}, run: 2, expect: ["history[0] = 0", pegs = 32]}
    snapshot: [board, moves]
  a replay shows each move and then hands back:
    steps:
      - each: {peg: [38, 21], direction: [4, 2]}
      - {set: {replay: TRUE}, run: 2, expect: [replaying, moves = 0, "history[0] = 5355", "history[1] = 3454"]}
      - {set: {undo: TRUE}, run: 2, expect: {why: in_replay}}
      - {each: {next: [TRUE, TRUE]}, run: 2, expect: {replaying: [TRUE, FALSE], pegs: [43, 42]}}
      - {set: {next: TRUE}, run: 2, expect: {why: not_in_replay, refused: 2}}
  says why it refuses:
    steps:
      - each: {peg: [0, 81, -1, 40, 38, 36, 37], direction: [2, 1, 1, 1, 0, 3, 4]}
        run: 2
        expect:
          why: [off_the_cross, off_the_cross, off_the_cross, no_peg_there, no_direction, nothing_to_jump,
            no_hole_beyond]
      - {set: {undo: TRUE}, run: 2, expect: {why: nothing_to_undo, refused: 8, moves: 0}}
  no input loses a peg:
    explore: {runs: 10, scans: 300}
  the English board is played to its end by keys:
    params: {size: 7}
    steps:
      - keys:
          [right, right, up, up, enter, down, left, left, up, enter, right, left, up, up, enter, down, right, right,
          up, up, enter, left, right, down, down, enter, left, left, enter, right, right, right, enter, up, down,
          down, right, right, enter, left, left, left, down, enter, up, up, enter, down, left, left, down, enter,
          right, enter, up, right, right, down, down, enter, up, up, enter, down, right, right, down, enter, left,
          enter, up, left, left, down, down, down, down, enter, up, left, left, down, enter, right]
      - {run: 2, shows: "18. 5,1-5,3"}
      - keys:
          [enter, up, up, enter, down, enter, right, down, enter, up, up, enter, down, right, right, down, enter,
          left, left, enter, right, left, down, down, enter, up, up, enter, down, left, left, down, enter, right,
          enter, up, right, enter, left, down, enter, up]
      - {run: 2, expect: won, shows: [You won!, "║  [ Play again ] n  ║", "31. 6,4-4,4"]}
      - {keys: [enter, enter], run: 2, expect: won}
      - {click: Play again, run: 2, expect: pegs = 32}
  a game that is stuck says so, and can be taken back:
    params: {size: 7}
    steps:
      - keys:
          [right, right, up, up, enter, down, down, enter, up, left, left, down, enter, right, right, enter, left,
          right, right, right, right, enter, left, left, down, down, down, enter, up]
      - {run: 2, shows: [No jump is left, "║  [ Play again ] n  ║"]}
      - {keys: [u], run: 2, expect: NOT stuck}
  no quick move is lost:
    steps:
      - keys: [space]
      - click: {cell: 22}
      - click: {cell: 40}
      - click: {cell: 4}
      - click: {cell: 22}
      - {keys: [space], run: 2, expect: [moves = 2, refused = 0]}
      - {keys: [u, u, down, down, left, left, enter, right, left, left, left, left, enter, right], run: 2}
      - expect: ["history[0] = 5355", "history[1] = 5153", refused = 0]
  esc puts a peg down, and a new game asks first:
    steps:
      - {keys: [enter], shows: Put it down}
      - {keys: [esc, right], run: 2, expect: moves = 0, shows: Pick a peg}
      - {keys: [enter, right], run: 2, shows: There is no peg to}
      - {keys: [left, enter, right, n], shows: Give up this game}
      - {click: "No", run: 2, expect: moves = 1}
      - {keys: [n, y], run: 2, expect: moves = 0}
  a replay plays by itself, steps on space, and can be skipped:
    steps:
      - each: {peg: [38, 21, 36, 23], direction: [4, 2, 4, 3]}
      - {keys: [r], run: 1s, shows: Replaying move 1 of 4}
      - {keys: [space], run: 5s, shows: Replaying move 2 of 4}
      - {keys: [esc], run: 100ms, expect: [NOT replaying, moves = 4, refused = 0]}
