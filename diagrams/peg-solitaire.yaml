name: Peg Solitaire
about: >
  Jump pegs over each other until one is left. Each HOLE looks two places in every direction, and says which
  jumps start there. A jump flips three holes in a line, so flipping them again takes it back.

params:
  size: {value: 9, about: "9 for a cross of 45 holes, or 7 for the English board."}
  centre: size / 2
  holes: 6 * size - 9
  strides: {value: [0, -size, size, -1, 1], about: "From a cell to the next, by direction."}

enums:
  Refusal: [none, off_the_cross, no_peg_there, no_direction, nothing_to_jump, no_hole_beyond, nothing_to_undo, in_replay, not_in_replay]

macros:
  HOLE:
    about: "One place in the square: 0 is a hole, 1 a peg, and 2 is off the cross."
    inputs:
      opening: {type: INT, about: The value at the start of a game.}
      reset: {type: BOOL, about: Go back to `opening`.}
      flip: {type: BOOL, about: "Lose the peg, or gain one."}
      up: {type: INT, about: The value of the place above.}
      down: {type: INT, about: The value of the place below.}
      left: {type: INT, about: The value of the place to the left.}
      right: {type: INT, about: The value of the place to the right.}
      far_up: {type: INT, about: The value two places up.}
      far_down: {type: INT, about: The value two places down.}
      far_left: {type: INT, about: The value two places to the left.}
      far_right: {type: INT, about: The value two places to the right.}
      asked: {type: INT, about: "The direction that `may_jump` is about, 1 to 4."}
    blocks:
      memory: {type: DELAY, INIT: opening, IN: IF reset THEN opening ELSE 1 - memory, EN: reset OR flip}
      way_up: up = 1 AND far_up = 0
      way_down: down = 1 AND far_down = 0
      way_left: left = 1 AND far_left = 0
      way_right: right = 1 AND far_right = 0
    outputs:
      value: memory
      mobile: {from: memory = 1 AND (way_up OR way_down OR way_left OR way_right), about: Some jump starts here.}
      may_jump:
        from: memory = 1 AND MUX(asked, FALSE, way_up, way_down, way_left, way_right)
        about: The jump that is asked about is legal.

  NOTATION:
    about: Turns a move of four digits, such as 5355, into the cells where it starts and ends.
    params: {size: 9}
    inputs:
      move: {type: INT, about: "From-row, from-column, to-row and to-column, each from 1."}
    outputs:
      start: (move / 1000 - 1) * size + move / 100 MOD 10 - 1
      end: (move / 10 MOD 10 - 1) * size + move MOD 10 - 1

inputs:
  peg: {type: INT, init: -1, pulse: true, range: [0, size * size - 1], about: "With `direction`: the cell of the peg to jump."}
  direction: {type: INT, pulse: true, range: [1, 4], about: "1 up, 2 down, 3 left, 4 right."}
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
  jumping: asks_jump AND NOT replaying AND hole[peg].may_jump

  # The record. During a replay the board shows fewer moves than it holds.
  stride: {type: INT, from: "strides[direction]"}
  landing: peg + 2 * stride
  jump: 1111 + peg / size * 1000 + peg MOD size * 100 + landing / size * 10 + landing MOD size
  record: {type: STACK, N: holes - 1, PUSH: jumping, IN: jump, POP: undoing, RESET: new_game}
  shown:
    type: DELAY
    INIT: DINT#0
    IN: IF rewinding THEN 0 ELSIF undoing THEN shown - 1 ELSE shown + 1
    EN: rewinding OR moving

  # The board. A jump, an undo and a step of a replay all flip the three holes of one move.
  moving: jumping OR undoing OR stepping
  line:
    type: NOTATION
    size: size
    move: IF jumping THEN jump ELSIF undoing THEN record.OUT ELSE history[shown]
  hole:
    type: HOLE
    grid: [size, size]
    outside: {value: 2}
    opening: IF ABS(row - centre) > 1 AND ABS(col - centre) > 1 THEN 2 ELSIF row = centre AND col = centre THEN 0 ELSE 1
    reset: rewinding
    flip: moving AND (index = line.start OR index = line.end OR 2 * index = line.start + line.end)
    up: hole[row - 1, col].value
    down: hole[row + 1, col].value
    left: hole[row, col - 1].value
    right: hole[row, col + 1].value
    far_up: hole[row - 2, col].value
    far_down: hole[row + 2, col].value
    far_left: hole[row, col - 2].value
    far_right: hole[row, col + 2].value
    asked: direction
  last_move: {type: NOTATION, size: size, move: "history[shown - 1]"}

  refusal: >
    IF asks_next AND NOT stepping THEN Refusal#not_in_replay
    ELSIF moving OR NOT (asks_undo OR asks_jump) THEN Refusal#none
    ELSIF replaying THEN Refusal#in_replay
    ELSIF asks_undo THEN Refusal#nothing_to_undo
    ELSIF hole[peg].value = 2 THEN Refusal#off_the_cross
    ELSIF hole[peg].value = 0 THEN Refusal#no_peg_there
    ELSIF stride = 0 THEN Refusal#no_direction
    ELSIF MUX(direction, 0, hole[peg - size].value, hole[peg + size].value,
      hole[peg / size, peg MOD size - 1].value, hole[peg / size, peg MOD size + 1].value) <> 1 THEN Refusal#nothing_to_jump
    ELSE Refusal#no_hole_beyond
  refusal_count: {type: DELAY, INIT: DINT#0, IN: refusal_count + 1, EN: refusal <> Refusal#none}
  last_refusal: {type: DELAY, IN: refusal, EN: refusal <> Refusal#none}

outputs:
  board: {from: hole.value, about: "0 is a hole, 1 a peg, and 2 is off the cross."}
  pegs: {from: COUNT(board = 1), about: Pegs on the board.}
  moves: {from: shown, about: Moves that lead to the board shown.}
  history: {from: record.ITEMS, about: "Each move as from-row, from-column, to-row and to-column; 0 past the last."}
  replaying: {from: shown < record.COUNT, about: A replay has moves left to show.}
  stuck: {from: pegs > 1 AND NOT ANY(hole.mobile), about: "No jump is left, and more than one peg is."}
  won: {from: pegs = 1, about: One peg is left.}
  busy: {from: FALSE, about: This game needs no deal.}
  refused: {from: refusal_count, about: Commands that broke a rule.}
  why: {from: last_refusal, about: The rule that was last broken.}

always:
  the size is 7 or 9: size = 7 OR size = 9
  each move takes one peg: pegs + moves = holes - 1
  the cross keeps its shape: COUNT(board = 0 OR board = 1) = holes

panel:
  queue: {gap: 1}
  bell: refused
  values: {picked: -1, at: centre * size + centre - 2}
  let:
    holding: board[picked] = 1 AND NOT replaying
  tables:
    pieces: [·, ●]
    reasons:
      off_the_cross: That is off the cross.
      no_peg_there: Pick a peg first.
      no_direction: A peg jumps in a straight line, over one peg, into the hole beyond.
      nothing_to_jump: There is no peg to jump over that way.
      no_hole_beyond: There is no free hole beyond that peg.
      nothing_to_undo: There is no move to take back.
      in_replay: Wait for the replay to end.
      not_in_replay: No replay is running.
  timers:
    - {every: 700ms, while: replaying, set: {next: TRUE}}
  keys:
    up: {label: Move or jump, when: holding, set: {peg: picked, direction: 1, picked: -1, at: "IF hole[picked].way_up THEN picked - 2 * size ELSE at"}}
    down: {label: Move or jump, when: holding, set: {peg: picked, direction: 2, picked: -1, at: "IF hole[picked].way_down THEN picked + 2 * size ELSE at"}}
    left: {label: Move or jump, when: holding, set: {peg: picked, direction: 3, picked: -1, at: "IF hole[picked].way_left THEN picked - 2 ELSE at"}}
    right: {label: Move or jump, when: holding, set: {peg: picked, direction: 4, picked: -1, at: "IF hole[picked].way_right THEN picked + 2 ELSE at"}}
    enter: {label: Pick}
    u: {label: Undo, set: {undo: TRUE, picked: -1}}
    r: {label: Replay, set: {replay: TRUE, picked: -1}}
    s: {label: Save moves, save: peg-solitaire-moves.txt}
    n: {label: New game, set: {new_game: TRUE, picked: -1}}
  align: center
  column:
    - space: grow
    - gap: 1
      row:
        - box:
            - board:
                over: board
                let:
                  way: >
                    IF index = picked - 2 * size THEN 1 ELSIF index = picked + 2 * size THEN 2
                    ELSIF row <> picked / size THEN 0 ELSIF index = picked - 2 THEN 3 ELSIF index = picked + 2 THEN 4 ELSE 0
                  reachable: holding AND value = 0 AND way <> 0 AND board[(index + picked) / 2] = 1
                  moved: moves > 0 AND (index = last_move.start OR index = last_move.end)
                visible: value <> 2
                size: [3, 1]
                gap: [1, 1]
                text:
                  - {when: holding AND index = picked, text: ◉}
                  - {when: reachable, text: ○}
                  - {when: moves > 0 AND 2 * index = last_move.start + last_move.end, text: ×}
                  - "{pieces[value]}"
                styles:
                  - {when: value = 1, color: "#e8a048"}
                  - {when: moved, color: light_cyan, underline: true}
                  - {when: reachable OR (holding AND index = picked), color: light_green, bold: true}
                cursor: {value: at, bold: true}
                click:
                  - {when: value = 1 AND NOT replaying, set: {picked: IF index = picked THEN -1 ELSE index}}
                  - {when: holding, set: {peg: picked, direction: way, picked: -1}}
                  - set: {peg: index}
        - width: 21
          gap: 1
          column:
            - box:
                - number: {label: Pegs, value: pegs}
                - number: {label: Moves, value: moves}
            - when: NOT (won OR stuck OR replaying)
              text: |
                Jump a peg over its neighbour into a hole. The jumped peg goes. Leave just one.

                Pick a peg with Enter or a click. Then press an arrow, or click the hole.
            - {when: replaying, text: "Replaying move {moves} of {record.COUNT}", color: light_cyan}
            - banner:
                when: won AND NOT replaying
                color: green
                picture: |2
                   \  |  /
                  --  ●  --
                   /  |  \
                text: One peg left. You won!
                buttons: [{label: Play again, key: enter, set: {new_game: TRUE}}]
            - banner:
                when: stuck AND NOT replaying
                color: red
                text: "No jump is left, and {pegs} pegs are. Undo, or try again."
                buttons: [{label: Play again, key: enter, set: {new_game: TRUE}}]
        - title: Moves
          box:
            - list:
                over: history
                visible: value > 0
                text: "{index + 1:2}. {value / 1000},{value / 100 MOD 10}-{value / 10 MOD 10},{value MOD 10}"
                marked: index = moves - 1
                empty: None yet
                width: 13
                height: 2 * size - 1
                file: peg-solitaire-moves.txt
    - notice: {on: refused, text: "{reasons[why]}", color: yellow}
    - space: grow
    - legend:

tests:
  a jump and its undo:
    params: {size: 7}
    steps:
      - {set: {peg: 22, direction: 4}, run: 2, expect: ["history[0] = 4244", pegs = 31]}
      - {set: {undo: TRUE}, run: 2, expect: ["history[0] = 0", pegs = 32]}
    snapshot: [board, moves]
  the English board goes down to one peg:
    params: {size: 7}
    steps:
      - each:
          peg: [10, 15, 2, 4, 17, 14, 18, 20, 23, 2, 21, 23, 25, 4, 27, 25, 37, 28, 30, 9, 23, 32, 11, 34, 31, 46, 25, 44, 46, 33, 38]
          direction: [2, 4, 2, 3, 3, 4, 1, 3, 1, 2, 4, 1, 1, 2, 3, 1, 1, 4, 1, 2, 4, 1, 2, 3, 4, 1, 2, 4, 1, 3, 1]
      - {run: 1, expect: [won, NOT stuck, "board[3, 3] = 1", moves = 31, refused = 0]}
      - {set: {undo: TRUE}, run: 2, expect: [NOT won, pegs = 2]}
  six moves can leave no jump:
    params: {size: 7}
    steps:
      - each: {peg: [10, 31, 22, 25, 27, 45], direction: [2, 1, 4, 3, 3, 1]}
      - {run: 1, expect: [stuck, pegs = 26]}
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
        expect: {why: [off_the_cross, off_the_cross, off_the_cross, no_peg_there, no_direction, nothing_to_jump, no_hole_beyond]}
      - {set: {undo: TRUE}, run: 2, expect: {why: nothing_to_undo, refused: 8, moves: 0}}
  no input loses a peg:
    explore: {runs: 10, scans: 300}
