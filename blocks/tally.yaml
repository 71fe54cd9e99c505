name: TALLY
macros:
  TALLY:
    about: >
      Counts scans, not edges. A command acts in every scan in which it is TRUE, and shows in the next, so CV may
      be wired back to the commands. UP and DOWN together cancel.
    inputs:
      UP: {type: BOOL, about: Adds 1.}
      DOWN: {type: BOOL, about: "Takes 1 away, even below zero."}
      RESET: {type: BOOL, about: Gives 0. It beats UP and DOWN.}
    blocks:
      count: {type: DELAY, INIT: DINT#0, IN: IF RESET THEN 0 ELSE count + TO_DINT(UP) - TO_DINT(DOWN)}
    outputs:
      CV: {type: DINT, from: count, about: The count.}
tests:
  counts every scan, a scan late:
    block: TALLY
    steps:
      - {each: {UP: [TRUE, TRUE, FALSE, FALSE]}, expect: {CV: [0, 1, 2, 2]}}
      - {each: {DOWN: [TRUE, TRUE, TRUE, TRUE]}, expect: {CV: [2, 1, 0, -1]}}
  UP and DOWN cancel, and RESET beats them:
    block: TALLY
    steps:
      - {set: {UP: TRUE}, run: 3}
      - {set: {DOWN: TRUE}, run: 5, expect: {CV: 3}}
      - {set: {DOWN: FALSE, RESET: TRUE}, run: 2, expect: {CV: 0}}
