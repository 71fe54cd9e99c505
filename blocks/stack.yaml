name: STACK
macros:
  STACK:
    about: >
      Last in, first out. A command acts in every scan in which it is TRUE, and shows in the next, so the
      outputs may be wired back to the commands. PUSH and POP together replace the top item.
    params:
      N: {value: 16, about: How many items it can hold.}
      of: {value: INT, about: The type of an item.}
    inputs:
      PUSH: {type: BOOL, about: Puts IN on top. It is ignored when there is no room.}
      POP: {type: BOOL, about: "Takes the top item off, if there is one."}
      RESET: {type: BOOL, about: Empties the stack. It beats PUSH and POP.}
      IN: {type: of, about: The item to push.}
      NONE: {type: of, about: What OUT and ITEMS show where there is no item.}
    blocks:
      height: {type: DELAY, INIT: DINT#0, IN: IF RESET THEN 0 ELSIF pushing THEN kept + 1 ELSE kept}
      kept: IF POP AND NOT EMPTY THEN height - 1 ELSE height
      pushing: PUSH AND kept < N
      slot: {type: DELAY, grid: N, IN: IN, EN: pushing AND index = kept}
    outputs:
      OUT: {type: of, from: "IF EMPTY THEN NONE ELSE slot[height - 1]", about: The top item.}
      COUNT: {type: DINT, from: height, about: How many items it holds.}
      EMPTY: {type: BOOL, from: height = 0, about: TRUE when it holds no item.}
      FULL: {type: BOOL, from: height = N, about: TRUE when it holds N items.}
      ITEMS: {type: of, grid: N, from: "IF index < height THEN slot[index] ELSE NONE", about: "Every item, from the bottom up."}
tests:
  gives items back in reverse:
    block: STACK
    params: {N: 3}
    steps:
      - {set: {NONE: -1}, run: 1, expect: {EMPTY: TRUE, OUT: -1}}
      - {each: {PUSH: [TRUE, TRUE, TRUE, TRUE], IN: [10, 20, 30, 40]}, expect: {COUNT: [0, 1, 2, 3]}}
      - {set: {PUSH: FALSE}, run: 1, expect: {FULL: TRUE, ITEMS: [10, 20, 30]}}
      - {each: {POP: [TRUE, TRUE, TRUE, TRUE, TRUE]}, expect: {OUT: [30, 20, 10, -1, -1], COUNT: [3, 2, 1, 0, 0]}}
  both commands replace the top, and RESET beats them:
    block: STACK
    params: {N: 2, of: REAL}
    steps:
      - {set: {PUSH: TRUE, IN: 1.5}, run: 2}
      - {set: {POP: TRUE, IN: 2.5}, run: 2, expect: {ITEMS: [1.5, 2.5]}}
      - {set: {RESET: TRUE}, run: 2, expect: {EMPTY: TRUE, ITEMS: [0, 0]}}
