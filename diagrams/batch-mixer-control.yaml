name: Batch mixer controller
about: >
  Weighs water and syrup into a vessel by a recipe, mixes them, and drains the batch. It can be held and resumed at
  any step. batch-mixer.yaml wires this to a simulated plant.
cycle: 100ms

enums:
  Step: [idle, filling, dosing, mixing, draining, aborted, dumping]
  Fault: [none, emergency_stop, too_full, no_feed, no_drain]

params:
  recipes:
    about: The water and the syrup, and how long they are mixed.
    value:
      - {kg: [200.0, 25.0], time: 10s}
      - {kg: [150.0, 60.0], time: 20s}
      - {kg: [80.0, 10.0], time: 5s}
  in_flight: {value: [4.0, 1.0], range: [0, 20], about: The kilograms of each that still arrive while its valve shuts.}
  empty_below: {value: 1.0, range: [0, 20], about: In kilograms.}
  feed_limit: {value: 30s, about: The longest that a feed may take.}
  drain_limit: {value: 30s, about: The longest that draining may take.}

inputs:
  # Each of these is FALSE when its wire breaks, and no diagram can place this one and leave it out.
  stop_released: {type: BOOL, required: true, about: The emergency stop is not pressed.}
  lid_closed: {type: BOOL, required: true}
  below_high: {type: BOOL, required: true, about: The high-level switch is dry.}
  drain_closed: {type: BOOL, required: true, about: The drain valve's limit switch.}

  weight: {type: REAL, range: [0, 300], unit: kg}
  recipe: {type: INT, range: [0, ROWS(recipes) - 1], about: The row of `recipes` for the next batch.}
  start: {type: BOOL, pulse: true}
  hold: {type: BOOL, pulse: true}
  resume: {type: BOOL, pulse: true}
  reset: {type: BOOL, pulse: true, about: "Ends an abort, and dumps whatever is in the vessel."}

blocks:
  # The recipe.
  chosen: {type: DELAY, IN: recipe, EN: step = idle, about: A batch keeps the recipe that it started with.}
  reached: weight >= target - in_flight[TO_INT(step = dosing)]
  empty: weight < empty_below
  ready: empty AND lid_closed AND drain_closed AND recipe IN [0..ROWS(recipes) - 1]

  # The sequence.
  step:
    type: STATES
    of: Step
    RUN: NOT held
    any: {aborted: NOT stop_released}
    states:
      idle:     [{filling: start AND ready}, {dumping: reset AND NOT empty}]
      filling:  [{aborted: NOT below_high OR step.T >= feed_limit}, {dosing: reached}]
      dosing:   [{aborted: NOT below_high OR step.T >= feed_limit}, {mixing: reached}]
      mixing:   {draining: "step.T >= recipes[chosen].time"}
      draining: [{idle: empty}, {aborted: step.T >= drain_limit}]
      aborted:  [{idle: reset AND empty}, {dumping: reset}]
      dumping:  [{idle: empty}, {aborted: step.T >= drain_limit}]

  # Hold and resume.
  busy: NOT (step IN [idle, aborted])
  pause: {type: SR, S1: busy AND (hold OR NOT lid_closed), R: resume OR NOT busy, about: An open lid holds the batch too.}
  go: stop_released AND NOT held
  may_feed: go AND below_high AND drain_closed

  # Records.
  cause:
    type: DELAY
    EN: step <> aborted OR step.NEXT <> aborted
    IN: >
      IF step.NEXT <> aborted THEN none
      ELSIF NOT stop_released THEN emergency_stop
      ELSIF step IN [draining, dumping] THEN no_drain
      ELSIF below_high THEN no_feed
      ELSE too_full
  good: {type: TALLY, UP: step = draining AND step.NEXT = idle, retain: true}
  aborts: {type: WITHIN, DEMAND: NOT stop_released, RESPONSE: step = aborted, PT: CYCLE}

outputs:
  water: step = filling AND may_feed
  syrup: step = dosing AND may_feed
  agitator: step IN [dosing, mixing] AND go
  drain: step IN [draining, dumping] AND go
  step: step
  held: pause
  fault: {from: cause, about: Why the batch was aborted.}
  target:
    about: The weight that this step feeds up to.
    unit: kg
    type: REAL
    from: >
      CASE step OF
        filling: recipes[chosen].kg[0];
        dosing, mixing: SUM(recipes[chosen].kg)
      ELSE 0
      END_CASE
  batches: {from: good, about: How many were made and delivered.}

always:
  the stop stops everything: IMPLIES(water OR syrup OR agitator OR drain, stop_released)
  the stop aborts the batch: aborts.OK
  nothing moves under an open lid: IMPLIES(water OR syrup OR agitator OR drain, lid_closed)
  a full vessel is not fed: IMPLIES(water OR syrup, below_high)
  nothing is fed into an open drain: IMPLIES(water OR syrup, drain_closed AND NOT drain)
  an abort has a cause: (step = aborted) = (fault <> none)

tests:
  a batch follows its recipe:
    steps:
      - &safe {set: {stop_released: true, lid_closed: true, below_high: true, drain_closed: true}}
      - {set: {recipe: 1, start: true}, wait: water, expect: {target: 150}}
      - {set: {recipe: 2, weight: 145}, hold: {expect: water, for: 5s}}
      - {set: {weight: 146}, run: 2, expect: [syrup AND agitator AND NOT water, {target: 210}]}
      - {set: {weight: 209}, run: 1}
      - hold: {expect: agitator AND NOT (syrup OR drain), for: 20s}
      - wait: {until: drain, within: 2}
      - {set: {weight: 0}, run: 2, expect: {step: idle, batches: 1}}
    snapshot: [step, water, syrup, agitator, drain]
  it starts only when it is ready:
    steps:
      - *safe
      - each: {weight: [50, 0, 0, 0], recipe: [0, 3, 0, 0], lid_closed: [1, 1, 0, 1], drain_closed: [1, 1, 1, 0], start: [1, 1, 1, 1]}
        expect: step.NEXT = idle
      - {set: {weight: 50, reset: true}, run: 2, expect: drain}
  time on hold does not count as mixing:
    steps:
      - *safe
      - {set: {start: true}, wait: water}
      - {set: {weight: 225}, wait: step = mixing AND step.T = 4s}
      - {set: {hold: true}, hold: {expect: held AND step = mixing AND NOT agitator, for: 10m}}
      - {set: {resume: true}, hold: {expect: agitator, for: 6s}}
      - {run: 1, expect: drain}
  an open lid holds it until it is shut and resumed:
    steps:
      - *safe
      - {set: {start: true}, wait: water}
      - {set: {lid_closed: false, resume: true}, run: 1s, expect: held AND NOT water}
      - {set: {lid_closed: true}, hold: {expect: held, for: 1m}}
      - {set: {resume: true}, run: 1, expect: water}
  the stop aborts even a held batch:
    steps:
      - *safe
      - {set: {start: true}, wait: water}
      - {set: {hold: true}, run: 1s}
      - {set: {stop_released: false}, run: 2, expect: {step: aborted, fault: emergency_stop, held: false}}
      - {set: {reset: true}, hold: {expect: step = aborted, for: 1s}}
      - {set: {stop_released: true}, hold: {expect: step = aborted, for: 1s}}
      - {set: {reset: true}, run: 2, expect: {step: idle, fault: none}}
  a spoilt batch is dumped and not counted:
    steps:
      - *safe
      - {set: {start: true}, wait: water}
      - {set: {weight: 200}, wait: syrup}
      - {set: {below_high: false}, run: 2, expect: {fault: too_full}}
      - {set: {reset: true}, run: 2, expect: {step: dumping, drain: true}}
      - {set: {weight: 0}, run: 2, expect: {step: idle, batches: 0}}
  a feed or a drain that takes too long aborts:
    steps:
      - *safe
      - {set: {start: true}, wait: {until: {fault: no_feed}, within: feed_limit + 1s}}
      - {set: {reset: true}, wait: step = idle}
      - {set: {start: true}, wait: water}
      - {set: {weight: 225}, wait: drain}
      - wait: {until: {fault: no_drain}, within: drain_limit + 1s}
      - {set: {reset: true}, wait: drain}
      - wait: {until: {fault: no_drain}, within: drain_limit + 1s}
  no signals defeat the interlocks while it feeds:
    steps: [*safe, {set: {start: true}, wait: water}]
    explore: {scans: 20s, reach: [step = filling AND NOT drain_closed, step = dosing AND NOT below_high]}
  nor while it mixes and drains:
    about: Random signals seldom get this far, so the steps lead there first.
    steps:
      - *safe
      - {set: {start: true}, wait: water}
      - {set: {weight: 225}, wait: step = mixing AND step.T = 9s}
    explore: {scans: 20s, reach: [step = mixing AND NOT lid_closed, step = draining AND NOT stop_released]}
  the interlocks are proved:
    prove: true
