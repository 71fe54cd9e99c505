name: Timers
about: >
  The standard's timers. A running timer is compared with the PT of the present scan; once it has
  expired, a change of PT changes nothing. They read NOW, so time spent with EN FALSE counts.

# A timer needs its starting time while it runs and its final ET afterwards, never both. One DELAY,
# `mark`, holds whichever is needed.
macros:
  TON:
    about: On-delay. Q comes on once IN has been TRUE for PT.
    inputs:
      IN: {type: BOOL, about: Runs the timer. FALSE clears Q and ET.}
      PT: {type: TIME, required: warn, about: "The delay. With zero or less, Q follows IN."}
    blocks:
      was_on: {type: DELAY, IN: IN}
      was_done: {type: DELAY, IN: Q}
      mark: {type: DELAY, INIT: T#0s, IN: next_mark, about: "When IN rose; after expiry, the final ET."}
      start: IF was_on THEN mark ELSE NOW
      elapsed: NOW - start
      expires: elapsed >= PT AND NOT was_done
      next_mark: IF expires THEN MAX(PT, T#0s) ELSE start
    outputs:
      Q: {from: IN AND (expires OR was_done), type: BOOL, about: TRUE once ET has reached PT.}
      ET:
        from: IF Q THEN next_mark ELSIF IN THEN elapsed ELSE T#0s
        type: TIME
        about: Time since the scan in which IN rose, up to PT.

  TOF:
    about: Off-delay. Q stays on for PT after IN falls.
    inputs:
      IN: {type: BOOL, about: Turns Q on and clears ET.}
      PT: {type: TIME, required: warn, about: "The delay. With zero or less, Q follows IN."}
    blocks:
      was_on: {type: DELAY, IN: IN}
      was_active: {type: DELAY, IN: Q}
      mark: {type: DELAY, INIT: T#0s, IN: IF Q THEN start ELSE ET, about: "When IN fell; after expiry, the final ET."}
      start: IF was_on THEN NOW ELSE mark
      elapsed: NOW - start
    outputs:
      Q: {from: IN OR (was_active AND elapsed < PT), type: BOOL, about: "TRUE while IN is, and until ET reaches PT."}
      ET:
        from: IF IN THEN T#0s ELSIF Q THEN elapsed ELSIF was_active THEN MAX(PT, T#0s) ELSE mark
        type: TIME
        about: Time since the scan in which IN fell, up to PT.

  TP:
    about: Pulse. A rising IN turns Q on for PT.
    inputs:
      IN: {type: BOOL, about: "A rising edge starts a pulse. One during the pulse, or in the scan where it ends, is lost."}
      PT: {type: TIME, required: warn, about: "The length of the pulse. With zero or less, there is none."}
    blocks:
      was_on: {type: DELAY, IN: IN}
      was_active: {type: DELAY, IN: Q}
      mark: {type: DELAY, INIT: T#0s, IN: IF Q THEN start ELSE ET, about: "When the pulse began; after it, the final ET."}
      timing: was_active OR (IN AND NOT was_on)
      start: IF was_active THEN mark ELSE NOW
      elapsed: NOW - start
    outputs:
      Q: {from: timing AND elapsed < PT, type: BOOL, about: The pulse.}
      ET:
        from: IF Q THEN elapsed ELSIF NOT IN THEN T#0s ELSIF timing THEN MAX(PT, T#0s) ELSE mark
        type: TIME
        about: Time since the pulse began. Afterwards it stays at PT until IN is FALSE.

tests:
  TON comes on in the scan where ET reaches PT:
    block: TON
    steps:
      - set: {IN: true, PT: 30ms}
      - hold: {expect: NOT Q AND ET = NOW, for: 3}
      - hold: {expect: Q AND ET = 30ms, for: 2}
      - set: {PT: 1s}
      - hold: {expect: Q AND ET = 30ms, for: 2}
      - set: {IN: false}
      - hold: {expect: NOT Q AND ET = 0s, for: 1}
  TON expires when PT is cut below ET:
    block: TON
    steps:
      - set: {IN: true, PT: 1s}
      - run: 10
      - set: {PT: 25ms}
      - hold: {expect: Q AND ET = 25ms, for: 2}
  TON follows IN when PT is below zero:
    block: TON
    steps:
      - set: {PT: T#-1s}
      - hold: {expect: NOT Q AND ET = 0s, for: 2}
      - set: {IN: true}
      - hold: {expect: Q AND ET = 0s, for: 2}
  TOF is idle at power-up, and times from the fall:
    block: TOF
    steps:
      - set: {PT: 20ms}
      - hold: {expect: NOT Q AND ET = 0s, for: 1}
      - set: {IN: true}
      - hold: {expect: Q, for: 1}
      - set: {IN: false}
      - hold: {expect: Q AND ET = NOW - 20ms, for: 2}
      - hold: {expect: NOT Q AND ET = 20ms, for: 3}
  TOF follows IN when PT is zero:
    block: TOF
    steps:
      - set: {IN: true}
      - hold: {expect: Q, for: 2}
      - set: {IN: false}
      - hold: {expect: NOT Q AND ET = 0s, for: 2}
  TP gives one pulse while IN is held:
    block: TP
    steps:
      - set: {IN: true, PT: 20ms}
      - hold: {expect: Q AND ET = NOW, for: 2}
      - hold: {expect: NOT Q AND ET = 20ms, for: 3}
      - set: {IN: false}
      - hold: {expect: NOT Q AND ET = 0s, for: 1}
  TP loses an edge in the scan where the pulse ends:
    block: TP
    steps:
      - set: {IN: true, PT: 20ms}
      - run: 1
      - set: {IN: false}
      - hold: {expect: Q, for: 1}
      - set: {IN: true}
      - hold: {expect: NOT Q, for: 3}
  TP gives no pulse when PT is zero:
    block: TP
    steps:
      - set: {IN: true}
      - hold: {expect: NOT Q AND ET = 0s, for: 2}
