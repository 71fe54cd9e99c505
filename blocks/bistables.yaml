name: Bistables
about: The standard's two latches.

macros:
  SR:
    about: A latch in which set wins.
    inputs:
      S1: {type: BOOL, about: "Sets Q1, even while R is TRUE."}
      R: {type: BOOL, about: Resets Q1.}
    blocks:
      was_set: {type: DELAY, IN: Q1}
    outputs:
      Q1: {from: S1 OR (was_set AND NOT R), type: BOOL, about: The latch's state.}

  RS:
    about: A latch in which reset wins.
    inputs:
      S: {type: BOOL, about: Sets Q1.}
      R1: {type: BOOL, about: "Resets Q1, even while S is TRUE."}
    blocks:
      was_set: {type: DELAY, IN: Q1}
    outputs:
      Q1: {from: (S OR was_set) AND NOT R1, type: BOOL, about: The latch's state.}

tests:
  SR holds, and set wins:
    block: SR
    steps:
      - hold: {expect: NOT Q1, for: 2}
      - set: {S1: true, R: true}
      - hold: {expect: Q1, for: 1}
      - set: {S1: false, R: false}
      - hold: {expect: Q1, for: 2}
      - set: {R: true}
      - hold: {expect: NOT Q1, for: 1}
  RS holds, and reset wins:
    block: RS
    steps:
      - set: {S: true}
      - hold: {expect: Q1, for: 1}
      - set: {S: false}
      - hold: {expect: Q1, for: 2}
      - set: {S: true, R1: true}
      - hold: {expect: NOT Q1, for: 2}
