name: Traffic light
about: >
  A crossing as a state machine. The main road stays green until a car waits on the side road or someone
  presses the button, and at night both roads flash amber. Rules watch the lamps, as a conflict monitor does.
cycle: 100ms

enums:
  Phase: [all_red, main_green, main_amber, clearing, side_green, side_amber, crossing, flashing]

params:
  main_time: {value: T#10s, about: The shortest green on the main road.}
  side_time: {value: T#5s, about: The shortest green on the side road.}
  side_limit: {value: T#15s, about: The longest green on the side road.}
  amber_time: T#3s
  clear_time: {value: T#2s, about: How long all is red between two phases.}
  walk_time: T#6s

inputs:
  car: {type: BOOL, about: The side road's detector sees a car.}
  button: {type: BOOL, pulse: true, about: The pedestrians' button.}
  night: {type: BOOL, about: Flash amber.}

blocks:
  # Calls.
  car_call: {type: RS, S: car, R1: side_green, about: Remembers a car until it has had its green.}
  walk_call: {type: RS, S: button, R1: walk OR state = flashing}

  # The sequence.
  state:
    about: Whoever waits is served before the main road has its turn again.
    type: STATES
    of: Phase
    states:
      all_red: [{flashing: clear AND night}, {main_green: clear}]
      main_green: {main_amber: timer >= main_time AND (car_call OR walk_call OR night)}
      main_amber: {clearing: timer >= amber_time}
      clearing:
        - crossing: clear AND walk_call AND NOT walked
        - side_green: clear AND car_call
        - flashing: clear AND night
        - main_green: clear
      side_green: {side_amber: (timer >= side_time AND NOT car) OR timer >= side_limit}
      side_amber: {all_red: timer >= amber_time}
      crossing: {clearing: timer >= walk_time}
      flashing: {all_red: NOT night}
  next: state.NEXT
  ends: next <> state
  timer:
    about: The time in this phase with this scan counted, which is one CYCLE more than `state.T`.
    type: DELAY
    INIT: CYCLE
    IN: IF ends THEN CYCLE ELSE timer + CYCLE
  clear: timer >= clear_time
  walked: {type: RS, S: walk, R1: main_green, about: Pedestrians cross once in each round.}
  flash: {type: BLINK, ENABLE: state = flashing}

  # The conflict monitor. Each of these stays TRUE while its stream may still be on the crossing.
  main_busy: {type: TOF, IN: main_green, PT: amber_time + clear_time}
  side_busy: {type: TOF, IN: side_green, PT: amber_time + clear_time}
  walk_busy: {type: TOF, IN: walk, PT: clear_time}

outputs:
  phase: state
  main_red: NOT (main_green OR state IN [Phase#main_amber, flashing])
  main_amber: state = Phase#main_amber OR flash
  main_green: state = Phase#main_green
  side_red: NOT (side_green OR state IN [Phase#side_amber, flashing])
  side_amber: state = Phase#side_amber OR flash
  side_green: state = Phase#side_green
  walk: state = crossing
  wait: {from: walk_call, about: The lamp in the button.}

always:
  the main road waits for the crossing to clear: NOT (main_green AND (side_busy.Q OR walk_busy.Q))
  the side road waits for the crossing to clear: NOT (side_green AND (main_busy.Q OR walk_busy.Q))
  pedestrians wait for the crossing to clear: NOT (walk AND (main_busy.Q OR side_busy.Q))

panel:
  column:
    - row:
        gap: 1
        items:
          - box:
              title: Main road
              width: 16
              items:
                - lamp: {value: main_red, label: Red, color: red}
                - lamp: {value: main_amber, label: Amber, color: yellow}
                - lamp: {value: main_green, label: Green, color: green}
          - box:
              title: Side road
              width: 16
              items:
                - lamp: {value: side_red, label: Red, color: red}
                - lamp: {value: side_amber, label: Amber, color: yellow}
                - lamp: {value: side_green, label: Green, color: green}
          - box:
              title: Pedestrians
              width: 16
              items:
                - lamp: {value: NOT walk AND phase <> flashing, label: Stand, color: red}
                - lamp: {value: wait, label: Wait, color: white}
                - lamp: {value: walk, label: Walk, color: green}
          - box:
              title: Try
              grow: true
              items:
                - switch: {value: car, label: Side car, key: c}
                - button: {label: Cross, key: p, press: button}
                - switch: {value: night, label: Night, key: n}
    - text: "Phase {phase}, for {timer:.1}"
    - trend: {values: [{value: main_green, label: Main road, color: green}], span: 60s, range: [0, 1]}
    - trend: {values: [{value: side_green, label: Side road, color: green}], span: 60s, range: [0, 1]}
    - trend: {values: [{value: walk, label: Pedestrians, color: green}], span: 60s, range: [0, 1]}

tests:
  the main road stays green while nobody waits:
    steps:
      - hold: {expect: main_red AND side_red, for: clear_time}
      - hold: {expect: main_green AND side_red, for: 5m}
  a car on the side road gets its turn:
    steps:
      - {set: {car: true}, run: clear_time}
      - {set: {car: false}, hold: {expect: main_green, for: main_time}}
      - hold: {expect: main_amber, for: amber_time}
      - hold: {expect: main_red AND side_red, for: clear_time}
      - hold: {expect: side_green, for: side_time}
      - hold: {expect: side_amber, for: amber_time}
      - hold: {expect: main_red AND side_red, for: clear_time}
      - hold: {expect: main_green, for: 1m}
    snapshot: true
  a stuck detector cannot keep the main road red:
    steps:
      - {set: {car: true}, wait: side_green}
      - wait: {until: main_green, within: side_limit + amber_time + clear_time}
  a stuck button cannot keep the roads red:
    steps:
      - {force: {button: true}, set: {car: true}, wait: walk}
      - wait: {until: side_green, within: walk_time + clear_time}
      - wait: {until: main_green, within: 30s}
  pedestrians cross while both roads are red:
    steps:
      - run: 1m
      - {set: {button: true}, run: 1, expect: wait}
      - wait: {until: walk, within: amber_time + clear_time + CYCLE}
      - hold: {expect: walk AND main_red AND side_red AND NOT wait, for: walk_time - CYCLE}
      - wait: {until: main_green, within: clear_time + CYCLE}
  night begins and ends with all red:
    steps:
      - run: 20s
      - {set: {night: true}, wait: {until: {phase: flashing}, within: 10s}}
      - {run: 2s, expect: NOT main_red AND NOT side_red}
      - {set: {night: false}, wait: {until: main_green, within: 3s}}
    snapshot: [phase, main_amber]
  no traffic brings two streams together:
    explore: {runs: 30, scans: 2m}
  the rules are proved:
    prove: true
