name: REFUSALS
macros:
  REFUSALS:
    about: >
      Counts the commands that were refused, and keeps the last reason. A refusal shows in the next scan.
    params:
      of: {value: INT, about: "The type of a reason, usually an enum whose first value means none."}
    inputs:
      IN: {type: of, about: "Why this scan's command is refused; zero, or an enum's first value, if it is not."}
    blocks:
      refusing: TO_DINT(IN) <> 0
      total: {type: DELAY, INIT: DINT#0, IN: total + 1, EN: refusing}
      reason: {type: DELAY, IN: IN, EN: refusing}
    outputs:
      COUNT: {type: DINT, from: total, about: How many scans have had a reason.}
      LAST: {type: of, from: reason, about: The last reason.}
tests:
  counts each scan that has a reason, and keeps the last:
    block: REFUSALS
    steps:
      - {each: {IN: [0, 7, 7, 0, 3, 0]}, expect: {COUNT: [0, 0, 1, 2, 2, 3], LAST: [0, 0, 7, 7, 7, 3]}}
