name: Edges
about: The standard's edge detectors.

macros:
  R_TRIG:
    about: Detects a rising edge.
    inputs:
      CLK: {type: BOOL, about: The signal to watch.}
    blocks:
      was_high: {type: DELAY, IN: CLK}
    outputs:
      Q: {from: CLK AND NOT was_high, type: BOOL, about: "TRUE for the scan in which CLK rose, and in scan 1 if CLK is TRUE."}

  F_TRIG:
    about: Detects a falling edge.
    inputs:
      CLK: {type: BOOL, about: The signal to watch.}
    blocks:
      was_low: {type: DELAY, IN: NOT CLK}
    outputs:
      Q: {from: NOT (CLK OR was_low), type: BOOL, about: "TRUE for the scan in which CLK fell, and in scan 1 if CLK is FALSE."}

tests:
  R_TRIG fires once for each rise:
    block: R_TRIG
    steps:
      - set: {CLK: true}
      - hold: {expect: Q, for: 1}
      - hold: {expect: NOT Q, for: 2}
      - set: {CLK: false}
      - hold: {expect: NOT Q, for: 1}
      - set: {CLK: true}
      - hold: {expect: Q, for: 1}
  F_TRIG fires at power-up and once for each fall:
    block: F_TRIG
    steps:
      - hold: {expect: Q, for: 1}
      - hold: {expect: NOT Q, for: 2}
      - set: {CLK: true}
      - hold: {expect: NOT Q, for: 1}
      - set: {CLK: false}
      - hold: {expect: Q, for: 1}
