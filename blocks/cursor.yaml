name: CURSOR
macros:
  CURSOR:
    about: >
      A place on a grid, which steps to a neighbouring cell or jumps to any. It never leaves the grid or enters a
      cell that is not ALLOWED. A move shows in the next scan, so ALLOWED may depend on AT.
    params:
      ROWS: {value: 8, about: The height of the grid.}
      COLS: {value: 8, about: The width of the grid.}
    inputs:
      DIRECTION: {type: INT, about: "Steps in every scan in which it is 1 (up), 2 (down), 3 (left) or 4 (right)."}
      JUMP: {type: INT, init: -1, about: "Goes to the cell with this index, unless it is -1. It beats DIRECTION."}
      HOME: {type: INT, about: The cell where it starts.}
      ALLOWED: {type: BOOL, grid: [ROWS, COLS], init: TRUE, about: The cells that it may enter.}
    blocks:
      place: {type: DELAY, INIT: HOME, IN: TARGET, EN: MOVES}
      neighbour: >
        IF DIRECTION = 1 AND ROW > 0 THEN place - COLS
        ELSIF DIRECTION = 2 AND ROW < ROWS - 1 THEN place + COLS
        ELSIF DIRECTION = 3 AND COL > 0 THEN place - 1
        ELSIF DIRECTION = 4 AND COL < COLS - 1 THEN place + 1
        ELSE -1
    outputs:
      AT: {type: INT, from: place, about: The index of its cell.}
      ROW: {type: INT, from: place / COLS, about: The row of its cell.}
      COL: {type: INT, from: place MOD COLS, about: The column of its cell.}
      TARGET:
        type: INT
        from: IF JUMP = -1 THEN neighbour ELSIF JUMP >= 0 AND JUMP < ROWS * COLS THEN JUMP ELSE -1
        about: The cell that this scan's command aims at; -1 if there is no command, or it leads off the grid.
      MOVES: {type: BOOL, from: "ALLOWED[TARGET]", about: TRUE when this scan's command is obeyed.}
      BLOCKED:
        type: BOOL
        from: (DIRECTION <> 0 OR JUMP <> -1) AND NOT MOVES
        about: TRUE when this scan's command cannot be obeyed.
tests:
  steps round the edge and stops at it:
    block: CURSOR
    params: {ROWS: 2, COLS: 3}
    steps:
      - each: {DIRECTION: [1, 3, 4, 4, 4, 2, 2, 3, 1, 5, 0]}
        expect:
          AT: [0, 0, 0, 1, 2, 2, 5, 5, 4, 1, 1]
          BLOCKED: [TRUE, TRUE, FALSE, FALSE, TRUE, FALSE, TRUE, FALSE, FALSE, TRUE, FALSE]
  keeps to the allowed cells:
    block: CURSOR
    params: {ROWS: 2, COLS: 2}
    steps:
      - set: {HOME: 1, ALLOWED: [[FALSE, TRUE], [TRUE, TRUE]]}
      - {set: {DIRECTION: 3}, run: 2, expect: {AT: 1, TARGET: 0, BLOCKED: TRUE}}
      - {each: {JUMP: [0, 4, 2, 2]}, expect: {MOVES: [FALSE, FALSE, TRUE, TRUE]}}
      - expect: ROW = 1 AND COL = 0
