name: Counters
about: >
  The standard's counters. They stop at the limits of their type, not at PV or 0.
  An edge that arrives during R or LD is used up.

# Integers wrap, so MAX(count, count + 1) and MIN(count, count - 1) stop at the limits of any type.
macros:
  CTU: &CTU
    about: Counts rising edges upward.
    params: &INT
      of: {value: INT, about: The integer type of PV and CV.}
    inputs:
      CU: {type: BOOL, about: Each rising edge adds 1.}
      R: {type: BOOL, about: Clears CV.}
      PV: {type: of, about: The count at which Q comes on.}
    blocks:
      was_up: {type: DELAY, IN: CU}
      up: CU AND NOT was_up
      count: {type: DELAY, INIT: of#0, IN: CV}
    outputs:
      Q: {from: CV >= PV, type: BOOL, about: TRUE while CV is at least PV.}
      CV:
        from: IF R THEN 0 ELSIF up THEN MAX(count, count + 1) ELSE count
        type: of
        about: The count.

  CTD: &CTD
    about: Counts rising edges downward.
    params: *INT
    inputs:
      CD: {type: BOOL, about: Each rising edge takes 1.}
      LD: {type: BOOL, about: Loads PV into CV.}
      PV: {type: of, about: The count to start from.}
    blocks:
      was_down: {type: DELAY, IN: CD}
      down: CD AND NOT was_down
      count: {type: DELAY, INIT: of#0, IN: CV}
    outputs:
      Q: {from: CV <= 0, type: BOOL, about: TRUE while CV is 0 or less.}
      CV:
        from: IF LD THEN PV ELSIF down THEN MIN(count, count - 1) ELSE count
        type: of
        about: The count.

  CTUD: &CTUD
    about: Counts up and down. Two edges in one scan cancel.
    params: *INT
    inputs:
      CU: {type: BOOL, about: Each rising edge adds 1.}
      CD: {type: BOOL, about: Each rising edge takes 1.}
      R: {type: BOOL, about: "Clears CV, even while LD is TRUE."}
      LD: {type: BOOL, about: Loads PV into CV.}
      PV: {type: of, about: "The count that LD loads, and at which QU comes on."}
    blocks:
      was_up: {type: DELAY, IN: CU}
      was_down: {type: DELAY, IN: CD}
      up: CU AND NOT was_up
      down: CD AND NOT was_down
      count: {type: DELAY, INIT: of#0, IN: CV}
      counted: IF up = down THEN count ELSIF up THEN MAX(count, count + 1) ELSE MIN(count, count - 1)
    outputs:
      QU: {from: CV >= PV, type: BOOL, about: TRUE while CV is at least PV.}
      QD: {from: CV <= 0, type: BOOL, about: TRUE while CV is 0 or less.}
      CV: {from: IF R THEN 0 ELSIF LD THEN PV ELSE counted, type: of, about: The count.}

  CTU_INT: {<<: *CTU, about: CTU that counts in INT., params: {of: INT}}
  CTU_DINT: {<<: *CTU, about: CTU that counts in DINT., params: {of: DINT}}
  CTU_LINT: {<<: *CTU, about: CTU that counts in LINT., params: {of: LINT}}
  CTU_UDINT: {<<: *CTU, about: CTU that counts in UDINT., params: {of: UDINT}}
  CTU_ULINT: {<<: *CTU, about: CTU that counts in ULINT., params: {of: ULINT}}

  CTD_INT: {<<: *CTD, about: CTD that counts in INT., params: {of: INT}}
  CTD_DINT: {<<: *CTD, about: CTD that counts in DINT., params: {of: DINT}}
  CTD_LINT: {<<: *CTD, about: CTD that counts in LINT., params: {of: LINT}}
  CTD_UDINT: {<<: *CTD, about: CTD that counts in UDINT., params: {of: UDINT}}
  CTD_ULINT: {<<: *CTD, about: CTD that counts in ULINT., params: {of: ULINT}}

  CTUD_INT: {<<: *CTUD, about: CTUD that counts in INT., params: {of: INT}}
  CTUD_DINT: {<<: *CTUD, about: CTUD that counts in DINT., params: {of: DINT}}
  CTUD_LINT: {<<: *CTUD, about: CTUD that counts in LINT., params: {of: LINT}}
  CTUD_UDINT: {<<: *CTUD, about: CTUD that counts in UDINT., params: {of: UDINT}}
  CTUD_ULINT: {<<: *CTUD, about: CTUD that counts in ULINT., params: {of: ULINT}}

tests:
  CTU counts edges, and goes past PV:
    block: CTU
    steps:
      - set: {CU: true, PV: 1}
      - hold: {expect: CV = 1 AND Q, for: 3}
      - set: {CU: false}
      - run: 1
      - set: {CU: true}
      - hold: {expect: CV = 2 AND Q, for: 1}
  CTU uses up an edge during R:
    block: CTU
    steps:
      - set: {CU: true, R: true, PV: 1}
      - hold: {expect: CV = 0, for: 1}
      - set: {R: false}
      - hold: {expect: CV = 0 AND NOT Q, for: 2}
  CTD goes below zero:
    block: CTD
    steps:
      - set: {CD: true}
      - hold: {expect: CV = -1 AND Q, for: 2}
      - set: {LD: true, PV: 5}
      - hold: {expect: CV = 5 AND NOT Q, for: 1}
      - set: {LD: false}
      - {each: {CD: [false, true, true]}, expect: {CV: [5, 4, 4]}}
  an unsigned CTD stops at zero:
    block: CTD_UDINT
    steps:
      - set: {CD: true}
      - hold: {expect: CV = 0 AND Q, for: 2}
  CTUD stops at the top of its type:
    block: CTUD
    params: {of: SINT}
    steps:
      - set: {LD: true, PV: 127}
      - run: 1
      - set: {LD: false, CU: true}
      - hold: {expect: CV = 127 AND QU, for: 2}
      - {set: {CD: true}, hold: {expect: CV = 126 AND NOT QU, for: 2}}
  CTUD cancels two edges, and R beats LD:
    block: CTUD_DINT
    steps:
      - set: {LD: true, PV: 100000}
      - run: 1
      - set: {LD: false, CU: true, CD: true}
      - hold: {expect: CV = 100000, for: 1}
      - set: {LD: true, R: true}
      - hold: {expect: CV = 0 AND QD, for: 1}
