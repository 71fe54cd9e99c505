name: Motor starter
about: >
  A direct-on-line starter on a simulated motor. Stopping always wins, a trip stays until it is reset,
  and the motor never starts by itself: not after a reset, nor from a start button that is stuck.
cycle: 10ms

params:
  feedback_time: {value: T#2s, about: How long the contactor may take to answer.}
  rest_time: {value: T#3s, about: How long the motor rests between runs.}

inputs:
  start: {type: BOOL, pulse: true, about: The start button.}
  stop: {type: BOOL, pulse: true, about: The stop button.}
  reset: {type: BOOL, pulse: true, about: Clears a trip whose cause has gone.}
  emergency: {type: BOOL, about: The emergency stop is pressed.}
  overload: {type: BOOL, about: The thermal relay has operated.}
  broken_coil: {type: BOOL, about: Simulates a contactor that does not pull in.}

blocks:
  # Starting.
  pressed: {type: R_TRIG, CLK: start, about: Only a fresh press starts the motor.}
  latch: {type: RS, S: pressed AND ready, R1: stop OR trip}
  motor: {type: MOTOR, RUN: latch, FAULT: broken_coil, RUN_UP: T#1.5s, RUN_DOWN: rest_time, about: The simulated motor.}

  # Protection.
  watchdog: {type: TON, IN: latch AND NOT motor.RUNNING, PT: feedback_time}
  no_feedback: {type: DELAY, IN: watchdog.Q, about: "A trip drops the latch that it watches, so the loop needs a DELAY."}
  trip: {type: SR, S1: emergency OR overload OR no_feedback, R: reset}
  resting: {type: TOF, IN: motor.RUNNING, PT: rest_time}
  counter: {type: CTU, CU: motor.RUNNING, retain: true}

outputs:
  contactor: {from: latch, about: The contactor's coil.}
  running: motor.RUNNING
  ready: {from: NOT (trip OR resting.Q), about: A start would be accepted.}
  tripped: trip
  speed: {from: motor.SPEED, unit: "%"}
  starts: counter.CV

always:
  stop wins: NOT (contactor AND (stop OR emergency OR overload))
  a tripped motor is off: NOT (contactor AND tripped)

panel:
  column:
    - row:
        gap: 1
        items:
          - box:
              title: Operate
              items:
                - button: {label: Start, key: s, press: start, color: green}
                - button: {label: Stop, key: x, press: stop, color: red}
                - button: {label: Reset, key: r, press: reset}
          - box:
              title: State
              grow: true
              items:
                - lamp: {value: ready, label: Ready, color: blue}
                - lamp: {value: running, label: Running, color: green}
                - lamp: {value: tripped, label: Tripped, color: red}
          - box:
              title: Faults
              items:
                - switch: {value: emergency, label: Emergency stop, key: e}
                - switch: {value: overload, label: Overload, key: o}
                - switch: {value: broken_coil, label: Broken coil, key: c}
    - text:
        - {when: emergency OR overload, text: "Tripped. Clear the fault, then reset."}
        - {when: tripped, text: Tripped. Reset to go on.}
        - {when: running, text: "Running. Starts so far: {starts}."}
        - {when: contactor, text: "Waiting for the contactor: {watchdog.ET:.1}."}
        - {when: NOT ready, text: "Resting for {rest_time - resting.ET:.1} more."}
        - Ready to start.
    - bar: {value: speed, label: Speed, format: .0}
    - trend: {values: [{value: speed, label: Speed}], span: 20s, range: [0, 100]}

tests:
  starts and stops:
    steps:
      - {run: 1, expect: ready AND NOT contactor}
      - {set: {start: true}, run: 1, expect: contactor}
      - hold: {expect: running, for: 5s}
      - {set: {stop: true}, run: 1, expect: NOT contactor}
      - wait: {until: ready, within: rest_time + 2 * CYCLE}
    snapshot: [contactor, running, ready, starts]
  stop wins over start:
    steps:
      - {set: {start: true, stop: true}, hold: {expect: NOT contactor, for: 1s}}
  rests between runs:
    steps:
      - {set: {start: true}, run: 1s}
      - {set: {stop: true}, run: rest_time}
      - {set: {start: true}, hold: {expect: NOT contactor, for: 5}}
      - {set: {start: true}, run: 1, expect: contactor}
  trips without feedback:
    steps:
      - set: {broken_coil: true, start: true}
      - hold: {expect: contactor AND NOT tripped, for: feedback_time}
      - wait: {until: tripped, within: 2}
      - {run: 1s, expect: tripped AND NOT contactor}
    snapshot: [contactor, watchdog.Q, tripped]
  an overload needs a reset, and then a start:
    vectors: |
      time,  start, overload, reset, contactor, tripped
      0s,    1,     ,         ,      1,         0
      1s,    ,      1,        ,      0,         1
      2s,    ,      ,         1,     0,         1
      3s,    ,      0,        ,      0,         1
      5s,    1,     ,         ,      0,         1
      6s,    ,      ,         1,     0,         0
      7s,    1,     ,         ,      1,         0
  a stuck start button does not restart it:
    steps:
      - {force: {start: true}, run: 1s, expect: running}
      - {set: {emergency: true}, run: 1s}
      - {set: {emergency: false, reset: true}, hold: {expect: NOT contactor, for: 5s}}
      - expect: ready
  nothing breaks the interlocks:
    explore: {runs: 40, scans: 10s}
  the interlocks are proved:
    prove: true
