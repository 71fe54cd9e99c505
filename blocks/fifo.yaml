name: FIFO
macros:
  FIFO:
    about: >
      First in, first out: a queue. A command acts in every scan in which it is TRUE, and shows in the next, so
      the outputs may be wired back to the commands. POP makes room for a PUSH in the same scan.
    params:
      N: {value: 16, about: How many items it can hold.}
      of: {value: INT, about: The type of an item.}
    inputs:
      PUSH: {type: BOOL, about: Puts IN at the back. It is ignored when there is no room.}
      POP: {type: BOOL, about: "Takes the oldest item away, if there is one."}
      RESET: {type: BOOL, about: Empties the queue. It beats PUSH and POP.}
      IN: {type: of, about: The item to push.}
      NONE: {type: of, about: What OUT and ITEMS show where there is no item.}
    blocks:
      length: {type: DELAY, INIT: DINT#0, IN: IF RESET THEN 0 ELSIF pushing THEN kept + 1 ELSE kept}
      front: {type: DELAY, INIT: DINT#0, IN: (front + 1) MOD N, EN: popping}
      popping: POP AND NOT EMPTY
      kept: IF popping THEN length - 1 ELSE length
      pushing: PUSH AND kept < N
      ring: {type: DELAY, grid: N, outside: wrap, IN: IN, EN: pushing AND index = (front + length) MOD N}
    outputs:
      OUT: {type: of, from: "IF EMPTY THEN NONE ELSE ring[front]", about: The oldest item.}
      COUNT: {type: DINT, from: length, about: How many items it holds.}
      EMPTY: {type: BOOL, from: length = 0, about: TRUE when it holds no item.}
      FULL: {type: BOOL, from: length = N, about: TRUE when it holds N items.}
      ITEMS: {type: of, grid: N, from: "IF index < length THEN ring[front + index] ELSE NONE", about: "Every item, oldest first."}
tests:
  gives items back in order:
    block: FIFO
    params: {N: 3}
    steps:
      - {set: {NONE: -1}, run: 1, expect: {EMPTY: TRUE, OUT: -1}}
      - {each: {PUSH: [TRUE, TRUE, TRUE, TRUE], IN: [10, 20, 30, 40]}, expect: {COUNT: [0, 1, 2, 3]}}
      - {set: {PUSH: FALSE}, run: 1, expect: {FULL: TRUE, ITEMS: [10, 20, 30]}}
      - {each: {POP: [TRUE, TRUE, TRUE, TRUE, TRUE]}, expect: {OUT: [10, 20, 30, -1, -1], COUNT: [3, 2, 1, 0, 0]}}
  a full queue takes an item as it gives one:
    block: FIFO
    params: {N: 2}
    steps:
      - each: {PUSH: [TRUE, TRUE], IN: [1, 2]}
      - {set: {POP: TRUE}}
      - {each: {IN: [3, 4, 5, 6]}, expect: {OUT: [1, 2, 3, 4]}}
      - {set: {RESET: TRUE}, run: 1, expect: {ITEMS: [5, 6]}}
      - {run: 1, expect: EMPTY}
