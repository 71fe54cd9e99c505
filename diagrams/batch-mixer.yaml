name: Batch mixer
about: >
  A test rig: the controller in batch-mixer-control.yaml, wired to a simulated vessel with its valves and agitator.
  Make a batch, hold and resume it, or switch a fault on and see what the controller does about it.
cycle: 100ms
use: [batch-mixer-control.yaml]

params:
  capacity: {value: 300.0, about: In kilograms.}
  flows: {value: [20.0, 5.0], about: Kilograms a second of water and of syrup.}
  drain_flow: 30.0
  travel: {value: 300ms, about: How long a valve takes to open or shut.}

inputs:
  recipe: {type: INT, range: [0, 2]}
  start: {type: BOOL, pulse: true}
  hold: {type: BOOL, pulse: true}
  resume: {type: BOOL, pulse: true}
  reset: {type: BOOL, pulse: true}
  estop: {type: BOOL, about: The emergency stop is pressed.}
  lid_open: BOOL
  no_water: {type: BOOL, about: Simulates a failed water supply.}
  blocked: {type: BOOL, about: Simulates a blocked drain.}
  scale_stuck: {type: BOOL, about: Simulates a scale that keeps its last reading.}

blocks:
  # The controller.
  control:
    type: BATCH_MIXER_CONTROL
    with: [recipe, start, hold, resume, reset]
    stop_released: NOT estop
    lid_closed: NOT lid_open
    below_high: vessel.LEVEL < 90
    drain_closed: outlet.CLOSED
    weight: scale

  # The plant.
  inlet: {type: VALVE, grid: 2, OPEN: [control.water, control.syrup], TRAVEL: travel}
  outlet: {type: VALVE, OPEN: control.drain, TRAVEL: travel}
  agitator: {type: MOTOR, RUN: control.agitator, RUN_UP: 2s}
  inflow: {grid: 2, from: IF index = 0 AND no_water THEN 0 ELSE flows * inlet.POSITION / 100}
  outflow: IF blocked THEN 0 ELSE drain_flow * outlet.POSITION / 100
  vessel: {type: TANK, INFLOW: SUM(inflow), OUTFLOW: outflow, CAPACITY: capacity}
  scale: {type: DELAY, IN: vessel.VOLUME, EN: NOT scale_stuck}

outputs:
  step: control.step
  weight: {from: vessel.VOLUME, unit: kg}
  speed: {from: agitator.SPEED, unit: "%"}
  fault: control.fault
  batches: control.batches

always:
  the vessel never overflows: NOT vessel.OVERFLOW

panel:
  bell: fault
  tables:
    names: [Lemonade, Cordial, Trial]
    steps: [Idle, Fill water, Dose syrup, Mix, Drain, Aborted, Dump]
    faults:
      emergency_stop: The emergency stop was pressed.
      too_full: The vessel is too full.
      no_feed: The feed took too long.
      no_drain: Draining took too long.
  column:
    - row:
        gap: 1
        items:
          - box:
              title: Sequence
              width: 16
              items:
                - list:
                    grid: 7
                    text: "{steps[index]}"
                    marked: index = TO_DINT(step)
                    styles: [{when: index <> TO_DINT(step), dim: true}]
          - box:
              title: "Vessel: {batches} made"
              grow: true
              items:
                - bar: {value: weight, label: Weight, range: [0, capacity], format: .0}
                - bar: {value: control.target, label: Target, unit: kg, range: [0, capacity], format: .0}
                - bar: {value: speed, label: Stir, format: .0}
                - row:
                    gap: 2
                    items:
                      - lamp: {value: control.water, label: Water, color: cyan}
                      - lamp: {value: control.syrup, label: Syrup, color: magenta}
                      - lamp: {value: control.drain, label: Drain, color: green}
                - lamp: {value: control.held, label: Held, color: yellow}
                - text: "In this step for {control.step.T:.1}"
          - box:
              title: Try
              items:
                - switch: {value: estop, label: Stop, key: e}
                - switch: {value: lid_open, label: Open lid, key: l}
                - switch: {value: no_water, label: No water, key: w}
                - switch: {value: blocked, label: Block drain, key: b}
                - switch: {value: scale_stuck, label: Stuck scale, key: k}
    - menu: {label: Recipe, value: recipe, items: ["{names[0]}", "{names[1]}", "{names[2]}"]}
    - row:
        gap: 1
        items:
          - button: {label: Start, key: s, press: start}
          - button: {label: Hold, key: h, press: hold}
          - button: {label: Resume, key: r, press: resume}
          - button: {label: Reset, key: x, press: reset}
    - text:
        text:
          - {when: step = aborted, text: "{faults[fault]} Put that right, and reset."}
          - {when: control.held AND lid_open, text: "Held. Shut the lid, and resume."}
          - {when: control.held, text: Held. Resume to go on.}
          - {when: step <> idle, text: "Making {names[control.chosen]}."}
          - {when: NOT control.empty, text: The vessel is not empty. Reset to dump it.}
          - {when: lid_open, text: Shut the lid.}
          - Choose a recipe, and start.
        styles: [{when: step = aborted, color: red, bold: true}]
    - trend: {values: [{value: weight, label: Weight, color: cyan}], span: 60s, range: [0, capacity]}

tests:
  each recipe is weighed to within a kilogram:
    tolerance: 1
    steps:
      - {set: {recipe: 0, start: true}, wait: step = mixing}
      - {run: 2s, expect: {weight: 225, speed: 100}}
      - &delivered {wait: step = idle AND outlet.CLOSED}
      - {set: {recipe: 1, start: true}, wait: step = mixing}
      - {run: 2s, expect: {weight: 210}}
      - *delivered
      - {set: {recipe: 2, start: true}, wait: step = mixing}
      - {run: 2s, expect: {weight: 90}}
      - {wait: step = idle, expect: batches = 3}
    snapshot: [step, batches]
  a held batch goes on where it was:
    steps:
      - {click: Cordial, shows: Choose a recipe}
      - {keys: s, wait: weight > 50, shows: Making Cordial}
      - {keys: h, run: 1s, shows: Resume to go on}
      - hold: {expect: step = filling AND weight < 60, for: 5m}
      - {keys: r, wait: step = mixing}
      - {keys: l, run: 2s, expect: speed = 0, shows: Shut the lid}
      - {keys: [l, r], wait: batches = 1}
  the stop aborts, and a reset dumps the batch:
    steps:
      - {set: {start: true}, wait: step = draining AND weight < 100}
      - {keys: e, run: 1s, expect: outlet.CLOSED, shows: The emergency stop was pressed}
      - {keys: [e, x], wait: step = idle, expect: weight < 1 AND batches = 0}
  what is left in the vessel is dumped before a batch:
    params: {travel: 1s}
    steps:
      - {set: {start: true, no_water: true}, run: 2s}
      - {set: {estop: true}, run: 1}
      - {set: {estop: false, reset: true, no_water: false}, run: 2s, shows: The vessel is not empty}
      - {set: {start: true}, hold: {expect: step = idle, for: 1s}}
      - {set: {reset: true}, wait: control.empty}
  the level switch saves the vessel from a stuck scale:
    steps:
      - {set: {start: true, scale_stuck: true}, wait: {until: {fault: too_full}, within: 20s}}
      - hold: {expect: weight < 280, for: 1m}
      - {set: {scale_stuck: false}, run: 2}
      - {set: {reset: true}, wait: step = idle}
  a failed supply and a blocked drain time out:
    steps:
      - {set: {start: true, no_water: true}, wait: {until: {fault: no_feed}, within: 31s}}
      - {set: {reset: true}, run: 1s, expect: step = idle}
      - {set: {start: true, no_water: false, blocked: true}, wait: {until: {fault: no_drain}, within: 1m}}
      - {set: {reset: true}, wait: step = dumping}
      - wait: {until: {fault: no_drain}, within: 31s}
  a stuck scale and a stuck level switch together flood it:
    fails: the vessel never overflows
    steps:
      - {force: {control.below_high: true}, set: {start: true, scale_stuck: true}, run: 1m}
  no handling makes it overflow:
    explore: {runs: 20, scans: 2m}
