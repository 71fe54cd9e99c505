name: SHUFFLE
macros:
  SHUFFLE:
    about: >
      Puts the numbers 0 to N - 1 in a random order, every order equally likely (the Fisher-Yates shuffle).
      It settles one place in each scan, from the last to the first, so a shuffle takes N scans.
    params:
      N: {value: 52, about: How many numbers there are.}
      AUTO: {value: TRUE, about: Whether the first shuffle starts by itself in scan 1.}
    inputs:
      START: {type: BOOL, about: Shuffles again. It is ignored during a shuffle.}
      STREAM: {type: DINT, about: "As for RANDOM: give each shuffle its own."}
    blocks:
      unsettled:
        type: DELAY
        INIT: TO_DINT(IF AUTO THEN N ELSE 0)
        IN: IF running THEN unsettled - 1 ELSIF START THEN N ELSE 0
      running: unsettled > 0
      last: unsettled - 1
      pick: {type: RANDOM, NEXT: running, N: unsettled, STREAM: STREAM}
      order:
        about: The last unsettled place swaps with any unsettled one, perhaps itself.
        type: DELAY
        grid: N
        INIT: TO_INT(index)
        IN: IF index = last THEN order[pick.OUT] ELSIF index = pick.OUT THEN order[last] ELSE order[index]
        EN: running
    outputs:
      OUT: {type: INT, from: order, about: "The order, as a grid of N. It holds each number once, during a shuffle too."}
      BUSY: {type: BOOL, from: START OR running, about: TRUE from the scan of START to that of DONE.}
      DONE: {type: BOOL, from: unsettled = 1, about: "TRUE for one scan, the first in which OUT is final."}
tests:
  a seed always deals the same:
    block: SHUFFLE
    params: {N: 5}
    seed: 1
    steps:
      - hold: {expect: BUSY AND NOT DONE, for: 4}
      - {run: 1, expect: {BUSY: TRUE, DONE: TRUE, OUT: [0, 3, 4, 2, 1]}}
      - {run: 9, expect: {BUSY: FALSE, DONE: FALSE, OUT: [0, 3, 4, 2, 1]}}
      - {set: {START: TRUE}, run: 5, expect: BUSY AND NOT DONE}
      - {set: {START: FALSE}, run: 1, expect: {DONE: TRUE, OUT: [0, 1, 2, 4, 3]}}
  without AUTO it waits for START:
    block: SHUFFLE
    params: {N: 4, AUTO: FALSE}
    steps:
      - {run: 10, expect: {BUSY: FALSE, OUT: [0, 1, 2, 3]}}
      - {set: {START: TRUE}, run: 1, expect: BUSY}
