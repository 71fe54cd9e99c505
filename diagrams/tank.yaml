name: Water tank
about: >
  A test rig: the controller in tank-control.yaml, wired to two simulated pumps and a tank that a village
  draws from by the hour. Switch the faults on, and see what the controller does about them.
cycle: 250ms
use: [tank-control.yaml]

params:
  capacity: {value: 2000.0, about: In litres.}
  pump_flow: {value: 10.0, about: Litres a second from one pump at full speed.}
  start_hour: {value: 6, about: The time of day at scan 1.}
  daily_draw:
    about: Litres a second in each hour from midnight.
    value: [1, 1, 1, 1, 2, 4, 8, 15, 13, 8, 6, 6, 8, 7, 5, 5, 6, 9, 14, 12, 8, 5, 3, 2]

inputs:
  set_point: {type: REAL, init: 60, range: [30, 80], unit: "%"}
  draw_factor: {type: REAL, init: 100, range: [0, 300], unit: "%", about: Scales what the village draws.}
  enable: {type: BOOL, init: TRUE}
  acknowledge: {type: BOOL, pulse: true}
  well_dry: {type: BOOL, about: Simulates a well that has run dry.}
  trip_1: {type: BOOL, about: Simulates a fault in pump 1's drive.}
  trip_2: {type: BOOL, about: Simulates a fault in pump 2's drive.}

blocks:
  # The controller.
  control:
    type: TANK_CONTROL
    level: transmitter
    set_point: set_point
    enable: enable
    suction_ok: NOT well_dry
    below_float: tank.LEVEL < 92
    running_1: pump_1.RUNNING
    running_2: pump_2.RUNNING
    acknowledge: acknowledge

  # The plant.
  pump_1: {type: MOTOR, RUN: control.run_1, SET_POINT: control.speed, FAULT: trip_1, RUN_UP: T#4s, RUN_DOWN: T#2s}
  pump_2: {type: MOTOR, RUN: control.run_2, SET_POINT: control.speed, FAULT: trip_2, RUN_UP: T#4s, RUN_DOWN: T#2s}
  tank: {type: TANK, INFLOW: inflow, OUTFLOW: draw, CAPACITY: capacity, INIT: capacity / 2}
  transmitter: {type: LAG, IN: tank.LEVEL, T: T#1s, INIT: 50}

  # The demand.
  minute: {from: (start_hour * 60 + TO_LINT(NOW) / 60_000) MOD 1440, about: Since midnight.}
  village: {type: LAG, IN: "daily_draw[minute / 60] * draw_factor / 100", T: T#10s}

outputs:
  level: {from: tank.LEVEL, unit: "%"}
  inflow: {from: IF well_dry THEN 0 ELSE (pump_1.SPEED + pump_2.SPEED) / 100 * pump_flow, unit: l/s}
  draw: {from: village, unit: l/s}
  lead: control.lead
  running_1: pump_1.RUNNING
  running_2: pump_2.RUNNING
  horn: control.horn

always:
  the tank never overflows: NOT tank.OVERFLOW

panel:
  bell: horn
  column:
    - row:
        gap: 1
        items:
          - box:
              title: "Plant at {minute / 60:02}:{minute MOD 60:02}"
              grow: true
              items:
                - bar: {value: level, label: Level, format: .1}
                - bar: {value: pump_1.SPEED, label: Pump 1, unit: "%", format: .0}
                - bar: {value: pump_2.SPEED, label: Pump 2, unit: "%", format: .0}
                - slider: {value: set_point, label: Target, step: 5, format: .0}
                - slider: {value: draw_factor, label: Draw, step: 25, format: .0}
                - text: "In {inflow:4.1}  out {draw:4.1} l/s  lead {lead}"
          - box:
              title: Alarms
              items:
                - lamp: {value: control.low_level, label: Low level, color: red}
                - lamp: {value: control.high_level, label: High level, color: red}
                - lamp: {value: control.dry_run, label: Dry run, color: red}
                - lamp: {value: control.bad_sensor, label: Sensor, color: red}
                - lamp: {value: control.failed_1, label: Pump 1, color: red}
                - lamp: {value: control.failed_2, label: Pump 2, color: red}
          - box:
              title: Try
              items:
                - switch: {value: enable, label: Enable, key: e}
                - switch: {value: well_dry, label: Dry well, key: d}
                - switch: {value: trip_1, label: Trip 1, key: j}
                - switch: {value: trip_2, label: Trip 2, key: k}
                - button: {label: Acknowledge, key: a, press: acknowledge}
                - lamp: {value: horn, label: Horn, color: yellow}
    - trend:
        span: 3m
        range: [0, 100]
        values:
          - {value: level, label: Level, color: cyan}
          - {value: set_point, label: Target, color: gray}
          - {value: control.speed, label: Speed, color: yellow}

tests:
  settles at the set point:
    about: With no offset, the pump delivers just what is drawn, 8 of its 10 litres a second.
    tolerance: 0.1
    steps:
      - {run: 15m, expect: {level: 60, inflow: 8, control.speed: 80}}
  a whole day:
    about: The level stays in its band with no alarm, and the pumps share the work without short cycles.
    steps:
      - run: 10m
      - hold: {expect: level > 48 AND level < 72 AND NOT horn, for: 23h50m}
      - expect:
          - MAX(control.pump_1.run_time, control.pump_2.run_time) < 1.25 * MIN(control.pump_1.run_time, control.pump_2.run_time)
          - ABS(control.pump_1.starts - control.pump_2.starts) <= 2
          - control.pump_1.starts < 48
  the second pump helps at the peak, and then stops:
    steps:
      - {set: {draw_factor: 200}, wait: {until: running_1 AND running_2, within: 2m}}
      - {run: 10m, expect: running_1 AND running_2 AND ABS(level - 60) < 1}
      - {set: {draw_factor: 75}, wait: {until: running_1 <> running_2, within: 3m}}
  the other pump carries on after a trip:
    steps:
      - run: 5m
      - {set: {trip_1: true}, wait: {until: running_2 AND horn, within: 5s}}
      - hold: {expect: level > 55, for: 5m}
    snapshot: [running_1, running_2, lead, horn]
  the well runs dry and comes back:
    steps:
      - run: 5m
      - {set: {well_dry: true}, wait: {until: NOT (running_1 OR running_2), within: 3s}}
      - wait: {until: control.low_level, within: 3m}
      - {set: {well_dry: false, acknowledge: true}, wait: {until: level > 58, within: 5m}}
      - expect: NOT (horn OR control.low_level OR control.dry_run)
    snapshot: [running_1, running_2, control.dry_run, control.low_level, horn]
  the float saves the tank from a stuck transmitter:
    steps:
      - {force: {transmitter.OUT: 40}, wait: {until: control.high_level, within: 10m}}
      - hold: {expect: level < 95, for: 5m}
  a broken transmitter stops the pumps until it is mended:
    steps:
      - run: 5m
      - {force: {transmitter.OUT: -25}, wait: {until: control.bad_sensor AND horn, within: 1s}}
      - {run: 1s, expect: NOT (running_1 OR running_2)}
      - {unforce: transmitter.OUT, set: {acknowledge: true}, wait: {until: running_1 OR running_2, within: 2m}}
  a stuck transmitter and a stuck float together flood it:
    fails: the tank never overflows
    steps:
      - {force: {transmitter.OUT: 40, control.below_float: true}, run: 10m}
  no handling makes it overflow:
    explore: {runs: 10, scans: 5m}
