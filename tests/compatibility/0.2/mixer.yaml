format: 2
name: Mixer
cycle: 100ms
use:
  - {file: weigher.st, dialect: beremiz}
enums:
  Step: [idle, filling, mixing, aborted]
  Spot: [floor, wall]
  STRING: ["''", "'Tank full'"]
params:
  tanks: {value: 2, range: [1, 4]}
  recipes: [{kg: [2, 1], time: 300ms}, {kg: [3, 2], time: 200ms}]
  plan:
    map: |
      #..
      .#.
    key: {"#": wall, ".": floor}
macros:
  GUARD:
    inputs:
      estop: {type: BOOL, required: true}
      wanted: {type: BOOL, required: warn}
    outputs:
      allowed: wanted AND NOT estop
inputs:
  start: {type: BOOL, pulse: true, move: true, at: IX0.0}
  estop: {type: BOOL, at: "%IX0.1"}
  paused: BOOL
  recipe: {type: INT, range: [0, 1], retain: true, at: MW0}
  feeder[1..2].trim: {type: REAL, unit: kg}
blocks:
  # The sequence.
  step:
    type: STATES
    of: Step
    INIT: idle
    RUN: NOT paused
    retain: true
    any: {aborted: estop}
    states:
      idle: {filling: start}
      filling: [{aborted: step.T >= 1s}, {mixing: "scale.kg >= recipes[recipe].kg[0]"}]
      mixing: {idle: "step.T >= recipes[recipe].time"}
      aborted: {idle: start}
  guard: {type: GUARD, with: [estop], wanted: step = filling AND NOT paused}
  # Weighing and counting.
  scale: {type: WEIGHER, feed: guard.allowed, tare: step = idle}
  batches: {type: TALLY, UP: step = mixing AND step.NEXT = idle, retain: true}
  refusals: {type: REFUSALS, of: Step, IN: IF start THEN step ELSE idle, retain: true}
  prompt: {type: WITHIN, DEMAND: estop, RESPONSE: step = aborted, PT: 100ms, retain: true}
  # The floor plan.
  walls: {grid: [ROWS(plan), COLS(plan)], from: plan = wall}
  seen: {type: DELAY, grid: [2, 3], IN: walls, retain: true}
  sample: {type: RANDOM, N: 1000, retain: true}
outputs:
  step: {from: step, at: QW0}
  in_step: step.T
  valve: {from: guard.allowed, at: QX0.0}
  busy: step IN [filling, mixing]
  speed: >
    CASE step OF
      idle, aborted: 0; // at rest
      filling: 10;
      mixing: 60
    END_CASE
  message: IF step = mixing THEN 'Tank full' ELSE ''
  weighed: scale.kg
  made: batches
  refused: refusals.COUNT
  doses: {grid: tanks, from: "[feeder[1].trim + 1, feeder[2].trim + 2]"}
  around: {grid: [2, 3], from: COUNT(AROUND(seen))}
  beside: {grid: [2, 3], from: COUNT(BESIDE(walls))}
  top_row: walls[0, *]
  drawn: sample.OUT
always:
  the stop shuts the valve: IMPLIES(estop, NOT valve)
  the stop aborts the batch: prompt.OK
goal: {until: step = mixing, closer: 2 - scale.kg}
view: {open: step, after: NOW >= 200ms, waves: [step, valve]}
panel:
  help: Start a batch with s.
  resume: busy
  values:
    notes: {init: 0, type: INT, retain: true}
  keys:
    h: {label: Hint, hint: true}
    n: {label: Note, set: {notes: notes + 1}}
  column:
    - text: "Now {step}"
    - button: {label: Start, key: s, press: start}
    - board:
        over: doses
        size: [7, 4]
        shape: tile
        face: "#ffffff"
        rim: blue
        shadow: gray
        scale: 1
        rulers: true
        click: {set: {recipe: index}}
tests:
  one batch:
    steps:
      - {set: {start: true}, run: 1}
      - set: {"feeder[1].trim": TO_REAL(made) + 0.5}
      - wait: {until: made = 1, within: 2s}
      - expect: {step: idle, doses: [1.5, 2]}
    snapshot: [step, message, weighed, around, doses]
  from the panel:
    steps:
      - {click: {cell: 1}, expect: recipe = 1}
      - {click: Start, run: 1, shows: Now filling}
      - {keys: [s], run: 1, expect: refused = 1}
  as the historian saw it:
    vectors: historian.csv
    ignore: [Operator]
  at random:
    explore: {runs: 10, scans: 50, reach: [step = filling AND estop]}
  for all inputs:
    prove: {rules: [shuts the valve], restarts: true, timeout: 10m}
  one press is enough:
    solve: {moves: 1, until: made = 1, timeout: 10m}
