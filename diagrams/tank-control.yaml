name: Tank controller
about: >
  Keeps a tank's level with two variable-speed pumps that take turns. A PID sets the flow. The second pump
  helps when one is not enough, and takes over when the first fails. tank.yaml wires this to a simulated plant.
cycle: 250ms

params:
  band: {value: 5.0, about: "The pumps start this far below the set point, and stop this far above it."}
  min_speed: {value: 30.0, about: "The lowest speed that a pump may run at, in per cent."}
  shift: {value: T#2h, about: The longest that one pump leads without a break.}
  dry_time: {value: T#2s, about: How long the pumps may run without water.}
  prime_time: {value: T#30s, about: How long water must be back before they start again.}

inputs:
  level: {type: REAL, init: 60, range: [0, 100], unit: "%", about: The level transmitter.}
  set_point: {type: REAL, init: 60, range: [30, 80], unit: "%"}
  enable: {type: BOOL, init: TRUE, about: FALSE stops both pumps.}
  suction_ok: {type: BOOL, init: TRUE, about: There is water at the pumps. A broken wire reads as dry.}
  below_float: {type: BOOL, init: TRUE, about: The high-level float is dry. A broken wire reads as full.}
  running_1: {type: BOOL, about: Feedback from pump 1's drive.}
  running_2: {type: BOOL, about: Feedback from pump 2's drive.}
  acknowledge: {type: BOOL, pulse: true, about: "Silences the horn, and lets a failed pump try again."}

macros:
  PUMP:
    about: One pump's starter. If the drive does not answer, the pump is locked out until that is acknowledged.
    inputs:
      call: {type: BOOL, about: The pump is wanted.}
      running: {type: BOOL, about: Feedback from the drive.}
      acknowledge: {type: BOOL, about: Ends a lockout.}
    blocks:
      commanded: {type: DELAY, IN: run}
      alarm: {type: ALARM, IN: commanded AND NOT running, PT: T#3s, ACK: acknowledge}
      counter: {type: CTU_DINT, CU: running, retain: true}
      meter: {type: DELAY, INIT: T#0s, IN: meter + CYCLE, EN: running, retain: true}
    outputs:
      run: {from: call AND NOT failed, about: The command to the drive.}
      failed: {from: alarm.Q, about: It is locked out.}
      starts: {from: counter.CV, about: How often it has started.}
      run_time: {from: meter, about: How long it has run.}

blocks:
  # Protection. These stop the pumps whatever the control wants.
  plausible: {from: level >= -2 AND level <= 102, about: "FALSE for a broken loop, and for a NaN."}
  has_target: {from: set_point = set_point, about: "FALSE for a NaN, as a broken link may send."}
  sensor: {type: ALARM, IN: NOT (plausible AND has_target), ACK: acknowledge}
  high: {type: ALARM, IN: NOT below_float, ACK: acknowledge}
  low: {type: ALARM, IN: plausible AND level < 20, PT: T#10s, ACK: acknowledge}
  dry: {type: ALARM, IN: NOT suction_ok, PT: dry_time, ACK: acknowledge}
  primed: {type: TON, IN: suction_ok, PT: prime_time}
  dry_lock: {type: SR, S1: dry.ACTIVE, R: primed.Q}
  permit: enable AND plausible AND has_target AND below_float AND NOT dry_lock

  # Level control. `flow` is in per cent of one pump, so two give 200.
  target: {from: IF has_target THEN set_point ELSE 60, about: Keeps a NaN out of the PID's memory.}
  measured: IF plausible THEN level ELSE target
  needs_water: {type: HYSTERESIS, IN: measured, ON: set_point - band, OFF: set_point + band}
  filling: needs_water AND permit
  flow:
    type: PID
    ACTUAL: measured
    SET_POINT: target
    KP: 10
    TN: 80
    Y_MIN: min_speed
    Y_MAX: IF both_fit THEN 200 ELSE 100
    MANUAL: NOT filling
    Y_MANUAL: min_speed
  demand: {from: IF flow.Y >= min_speed THEN flow.Y ELSE min_speed, about: An infinite set point makes Y a NaN.}

  # Staging. The gap between the thresholds, and the wait, keep the second pump from hunting.
  both_fit: NOT (pump_1.failed OR pump_2.failed)
  one_is_short: {type: HYSTERESIS, IN: flow.Y, ON: 100, OFF: 85}
  assist: {type: TON, IN: one_is_short AND both_fit AND filling, PT: T#10s}

  # Duty. The lead changes each time the pumps stop, and at the end of a shift.
  was_filling: {type: DELAY, IN: filling}
  shift_timer: {type: TON, IN: filling AND NOT shift_ended, PT: shift}
  shift_ended: {type: DELAY, IN: shift_timer.Q}
  turn_of_2: {type: TOGGLE, CLK: (was_filling AND NOT filling) OR shift_ended}
  pump_1: {type: PUMP, call: filling AND (lead = 1 OR assist.Q), running: running_1, acknowledge: acknowledge}
  pump_2: {type: PUMP, call: filling AND (lead = 2 OR assist.Q), running: running_2, acknowledge: acknowledge}

outputs:
  run_1: pump_1.run
  run_2: pump_2.run
  speed:
    from: IF run_1 AND run_2 THEN MAX(demand / 2, min_speed) ELSIF run_1 OR run_2 THEN MIN(demand, 100) ELSE 0
    unit: "%"
    about: For both drives.
  lead: {from: IF pump_1.failed OR (turn_of_2 AND NOT pump_2.failed) THEN 2 ELSE 1, about: The pump that starts first.}
  low_level: low.Q
  high_level: high.Q
  dry_run: dry.Q
  bad_sensor: sensor.Q
  failed_1: pump_1.failed
  failed_2: pump_2.failed
  horn: low.NEW OR high.NEW OR dry.NEW OR sensor.NEW OR NOT both_fit

always:
  no pump runs dry: NOT (dry.ACTIVE AND (run_1 OR run_2))
  no pump fills a full tank: below_float OR NOT (run_1 OR run_2)
  a running pump has a safe speed: NOT (run_1 OR run_2) OR (speed >= min_speed AND speed <= 100)
  a fit pump answers the call: NOT filling OR run_1 OR run_2 OR (failed_1 AND failed_2)

tests:
  the pumps take turns:
    steps:
      - set: {running_1: true, running_2: true}
      - each: {level: [56, 55, 64, 65, 55, 65, 55]}
        expect: {run_1: [0, 1, 1, 0, 0, 0, 1], run_2: [0, 0, 0, 0, 1, 0, 0]}
  the lead changes after a shift:
    params: {shift: T#1m}
    steps:
      - {set: {level: 55, running_1: true, running_2: true}, hold: {expect: run_1 AND NOT run_2, for: shift}}
      - wait: {until: run_2 AND NOT run_1, within: 2}
  the other pump takes over from one that does not answer:
    steps:
      - {set: {level: 50, running_2: true}, hold: {expect: run_1, for: 3s}}
      - {wait: {until: failed_1, within: 2}, expect: run_2 AND horn AND NOT run_1}
      - {set: {acknowledge: true}, run: 2, expect: NOT failed_1 AND NOT horn}
    snapshot: [run_1, run_2, lead, failed_1, horn]
  a bubble is ridden out, and a dry well is not:
    steps:
      - set: {level: 50, running_1: true, running_2: true}
      - {set: {suction_ok: false}, hold: {expect: run_1, for: dry_time}}
      - {set: {suction_ok: true}, hold: {expect: run_1 AND NOT dry_run, for: 5s}}
      - {set: {suction_ok: false}, run: dry_time + CYCLE, expect: dry_run AND speed = 0}
      - {set: {suction_ok: true}, hold: {expect: speed = 0, for: prime_time}}
      - {run: 1, expect: run_2 AND dry_run}
  a broken level loop stops the pumps:
    steps:
      - {set: {level: 50, running_1: true}, run: 1s, expect: run_1}
      - {set: {level: -25}, run: 1, expect: bad_sensor AND horn AND speed = 0}
      - hold: {expect: NOT low_level, for: 1m}
  a set point that is no number stops the pumps:
    steps:
      - {set: {level: 50, running_1: true, running_2: true}, run: 1s, expect: run_1}
      - {set: {set_point: NaN}, run: 1s, expect: bad_sensor AND horn AND speed = 0}
      - {set: {set_point: 60}, run: 1m, expect: speed > min_speed}
  a pump is locked out until that is acknowledged:
    block: PUMP
    steps:
      - {set: {call: true}, wait: {until: failed, within: 4s}}
      - hold: {expect: NOT run, for: 1m}
      - {set: {acknowledge: true}, run: 1, expect: run}
  no signals defeat the protection:
    explore: {runs: 30, scans: 2m, out_of_range: true}
  the protection is proved:
    prove: true
