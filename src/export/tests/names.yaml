name: "Names *) END_PROGRAM (* & <more>"
about: "A comment that tries to end *) x := 1; (* and {a pragma} ]]> </xhtml:p>"
enums:
  Step: [idle, on, Step, "null", étape]
macros:
  Time:
    about: "*)"
    inputs: {at: INT, left: {type: INT, about: "(*"}}
    outputs: {len: at + left}
  NOTHING: {inputs: {x: BOOL}}
inputs:
  step: {type: Step, init: Step#on}
  v_step: BOOL
  e_stop: {type: BOOL, about: "Line one\nline *) two"}
  max: {type: INT, unit: "*)"}
  a__b_: INT
  température: REAL
  f_ns: TIME
  unread: {type: INT, grid: 2, init: [3, 4]}
blocks:
  ton: {type: Time, at: max, left: a__b_}
  nothing: {type: NOTHING, x: e_stop}
  row: {type: DELAY, IN: ton + 1}
  idle: {grid: 3, from: "TO_INT(index) + max"}
  now: {type: TON, IN: v_step, PT: f_ns}
outputs:
  row: row
  eof: {from: "idle[1] > 0 AND NOT e_stop"}
  int_to_real: température * 2.0
  shown: IF now.Q THEN Step#étape ELSE step
