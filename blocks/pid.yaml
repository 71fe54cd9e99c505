name: Control
about: Closed-loop control.

macros:
  PID:
    about: >
      Y = Y_OFFSET + KP (e + the integral of e / TN - TV times the slope of ACTUAL), where e is SET_POINT - ACTUAL.
      A step of the set point gives no derivative kick. The integral stops growing where Y meets a limit, and
      follows Y in manual, so that going back to automatic gives no bump.
    inputs:
      ACTUAL: {type: REAL, about: The measured value.}
      SET_POINT: {type: REAL, about: The wanted value.}
      KP: {type: REAL, init: 1, about: "The gain; below zero where more Y lowers ACTUAL, as in cooling."}
      TN: {type: REAL, unit: s, about: "The integral time in seconds. With zero, there is no integral action."}
      TV: {type: REAL, unit: s, about: "The derivative time in seconds. With zero, there is no derivative action."}
      Y_MIN: {type: REAL, about: The lower limit of Y.}
      Y_MAX: {type: REAL, about: The upper limit of Y. The limits apply only if it is above Y_MIN.}
      Y_OFFSET: {type: REAL, about: "Added to Y: a working point, or feed-forward."}
      MANUAL: {type: BOOL, about: "Makes Y follow Y_MANUAL, within the limits."}
      Y_MANUAL: {type: REAL, about: The output in manual.}
      RESET: {type: BOOL, about: Clears the integral.}
    blocks:
      seconds: TO_LREAL(CYCLE) / 1000.0
      limited: Y_MAX > Y_MIN
      previous: {type: DELAY, INIT: ACTUAL, IN: ACTUAL}
      proportional: KP * (TO_LREAL(SET_POINT) - ACTUAL)
      derivative: KP * (TO_LREAL(previous) - ACTUAL) * TV / seconds
      direct: Y_OFFSET + proportional + derivative
      stored: {type: DELAY, INIT: LREAL#0.0, IN: IF MANUAL AND NOT RESET THEN Y - direct ELSE integral}
      grown: IF TN > 0.0 THEN stored + proportional * seconds / TN ELSE stored
      # It may grow until Y meets a limit, but a limit never drags it back.
      bounded: LIMIT(MIN(stored, Y_MIN - direct), grown, MAX(stored, Y_MAX - direct))
      integral: IF RESET THEN 0.0 ELSIF limited THEN bounded ELSE grown
      wanted: IF MANUAL THEN Y_MANUAL ELSE TO_REAL(direct + integral)
    outputs:
      Y:
        from: IF limited THEN LIMIT(Y_MIN, wanted, Y_MAX) ELSE wanted
        type: REAL
        about: The output to the actuator.
      LIMITS_ACTIVE: {from: limited AND (Y <= Y_MIN OR Y >= Y_MAX), type: BOOL, about: TRUE while Y is at a limit.}

tests:
  the proportional term is the gain times the error:
    block: PID
    steps:
      - set: {KP: 2, SET_POINT: 10, Y_OFFSET: 1}
      - each: {ACTUAL: [7, 10, 12]}
        expect: {Y: [7, 1, -3]}
  the integral repeats the proportional term every TN:
    block: PID
    tolerance: 1e-5
    steps:
      - {set: {KP: 2, TN: 0.5, SET_POINT: 3}, run: 500ms, expect: {Y: 12}}
      - {run: 500ms, expect: {Y: 18}}
      - {set: {RESET: true}, run: 1, expect: {Y: 6}}
  the derivative acts on ACTUAL alone:
    about: A rise of 0.5 in 10 ms is 50 a second, so the term is -2 x 0.1 x 50.
    block: PID
    tolerance: 1e-5
    steps:
      - set: {KP: 2, TV: 0.1}
      - each: {ACTUAL: [1, 1, 1.5, 1.5], SET_POINT: [1, 5, 5, 5]}
        expect: {Y: [0, 8, -3, 7]}
  it does not wind up:
    about: The integral stops at 10 - 4. Then the error is -1, and one scan integrates -0.01.
    block: PID
    tolerance: 1e-5
    steps:
      - {set: {TN: 1, Y_MAX: 10, SET_POINT: 4}, run: 20s, expect: {Y: 10, LIMITS_ACTIVE: true}}
      - {set: {ACTUAL: 5}, run: 1, expect: {Y: 4.99, LIMITS_ACTIVE: false}}
  it does not wind down with a gain below zero:
    block: PID
    tolerance: 1e-5
    steps:
      - {set: {KP: -1, TN: 1, Y_MAX: 10, SET_POINT: 4}, run: 20s, expect: {Y: 0, LIMITS_ACTIVE: true}}
      - {set: {ACTUAL: 5}, run: 1, expect: {Y: 1.01}}
  it leaves manual with no bump:
    about: Only one scan's integral, 2 x 5 x 0.01 / 10, is added.
    block: PID
    tolerance: 1e-5
    steps:
      - {set: {KP: 2, TN: 10, SET_POINT: 5, MANUAL: true, Y_MANUAL: 40}, run: 1s, expect: {Y: 40}}
      - {set: {MANUAL: false}, run: 1, expect: {Y: 40.01}}
