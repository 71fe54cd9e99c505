name: Plant
about: >
  Simple models to close a loop round a controller, and an alarm. The outputs of MOTOR, VALVE and TANK
  come from a DELAY, so they may be wired straight back to the controller.

macros:
  MOTOR:
    about: A motor or pump that runs up and down along straight ramps.
    inputs:
      RUN: {type: BOOL, about: The contactor.}
      SET_POINT: {type: REAL, init: 100, unit: "%", range: [0, 100], about: "The speed to run at, from 0 to 100 %."}
      RUN_UP: {type: TIME, init: T#1s, about: The time from rest to full speed.}
      RUN_DOWN: {type: TIME, init: T#1s, about: The time from full speed to rest.}
      FAULT: {type: BOOL, about: "Simulates a trip: the motor runs down, whatever RUN says."}
    blocks:
      powered: RUN AND NOT FAULT
      target: IF powered THEN LIMIT(0.0, SET_POINT, 100.0) ELSE 0.0
      rise: 100.0 * TO_LREAL(CYCLE) / TO_LREAL(MAX(RUN_UP, CYCLE))
      fall: 100.0 * TO_LREAL(CYCLE) / TO_LREAL(MAX(RUN_DOWN, CYCLE))
      next_speed: LIMIT(shaft - fall, target, shaft + rise)
      shaft: {type: DELAY, INIT: LREAL#0.0, IN: next_speed}
      closed: {type: DELAY, IN: powered}
      settled: {type: DELAY, IN: powered AND TO_REAL(next_speed) = target}
    outputs:
      SPEED: {from: TO_REAL(shaft), type: REAL, unit: "%", about: "The speed, in per cent."}
      RUNNING: {from: closed, type: BOOL, about: "The contactor's feedback: TRUE while the motor has power."}
      AT_SPEED: {from: settled, type: BOOL, about: TRUE while it runs at SET_POINT.}

  VALVE:
    about: A valve that travels at a steady rate, with a limit switch at each end.
    inputs:
      OPEN: {type: BOOL, about: Opens it as far as SET_POINT. FALSE closes it.}
      SET_POINT: {type: REAL, init: 100, unit: "%", range: [0, 100], about: "How far to open, from 0 to 100 %."}
      TRAVEL: {type: TIME, init: T#1s, about: The time from closed to fully open.}
      FAULT: {type: BOOL, about: "Simulates a stuck valve: it stays where it is."}
    blocks:
      target: IF OPEN THEN LIMIT(0.0, SET_POINT, 100.0) ELSE 0.0
      stride: 100.0 * TO_LREAL(CYCLE) / TO_LREAL(MAX(TRAVEL, CYCLE))
      stem:
        type: DELAY
        INIT: LREAL#0.0
        IN: LIMIT(stem - stride, target, stem + stride)
        EN: NOT FAULT
    outputs:
      POSITION: {from: TO_REAL(stem), type: REAL, unit: "%", about: "How far it is open, in per cent."}
      OPENED: {from: POSITION >= 100.0, type: BOOL, about: TRUE while it is fully open.}
      CLOSED: {from: POSITION <= 0.0, type: BOOL, about: TRUE while it is shut.}

  TANK:
    about: A tank that can run empty and overflow. Any unit of volume will do.
    inputs:
      INFLOW: {type: REAL, about: The volume that enters per second.}
      OUTFLOW: {type: REAL, about: The volume that is drawn per second.}
      CAPACITY: {type: REAL, init: 100, about: The volume when it is full.}
      INIT: {type: REAL, about: The volume at the start.}
    blocks:
      balance: content + (TO_LREAL(INFLOW) - OUTFLOW) * (TO_LREAL(CYCLE) / 1000.0)
      content:
        type: DELAY
        INIT: TO_LREAL(LIMIT(0.0, INIT, CAPACITY))
        IN: LIMIT(0.0, balance, CAPACITY)
      spilt: {type: DELAY, IN: balance > CAPACITY}
    outputs:
      VOLUME: {from: TO_REAL(content), type: REAL, about: What it holds.}
      LEVEL: {from: TO_REAL(100.0 * content / CAPACITY), type: REAL, unit: "%", about: "What it holds, in per cent."}
      EMPTY: {from: content <= 0.0, type: BOOL, about: TRUE while it holds nothing.}
      OVERFLOW: {from: spilt, type: BOOL, about: TRUE while it spills.}

  ALARM:
    about: An alarm that stays on until its cause has gone and someone has acknowledged it, in either order.
    inputs:
      IN: {type: BOOL, about: The cause.}
      PT: {type: TIME, about: How long the cause must last.}
      ACK: {type: BOOL, about: A rising edge acknowledges. A button that is stuck silences nothing.}
    blocks:
      lasted: {type: TON, IN: IN, PT: PT}
      raised: {type: R_TRIG, CLK: lasted.Q}
      pressed: {type: R_TRIG, CLK: ACK}
      unseen: {type: SR, S1: raised, R: pressed}
    outputs:
      Q: {from: ACTIVE OR NEW, type: BOOL, about: "The alarm, for a lamp or an interlock."}
      ACTIVE: {from: lasted.Q, type: BOOL, about: "TRUE while the cause is there, once it has lasted PT."}
      NEW: {from: unseen, type: BOOL, about: "TRUE until it is acknowledged, for a horn."}

tests:
  MOTOR runs up, and runs down on a fault:
    block: MOTOR
    tolerance: 1e-4
    steps:
      - {set: {RUN: true, RUN_UP: 2s, SET_POINT: 80}, run: 1, expect: {SPEED: 0, RUNNING: false}}
      - {run: 1s, expect: {SPEED: 50, RUNNING: true, AT_SPEED: false}}
      - {run: 600ms, expect: {SPEED: 80, AT_SPEED: true}}
      - {set: {FAULT: true}, run: 1}
      - {run: 500ms, expect: {SPEED: 30, RUNNING: false, AT_SPEED: false}}
      - {set: {FAULT: false, RUN: false}, run: 1s, expect: {SPEED: 0, RUNNING: false}}
  VALVE takes its travel time, and can stick:
    block: VALVE
    tolerance: 1e-4
    steps:
      - {set: {OPEN: true, TRAVEL: 3s}, run: 1, expect: CLOSED}
      - hold: {expect: NOT CLOSED AND NOT OPENED, for: 2990ms}
      - {run: 1, expect: OPENED}
      - {set: {OPEN: false}, run: 1500ms}
      - {set: {FAULT: true}, run: 5s, expect: {POSITION: 50}}
  TANK keeps the balance, overflows and runs empty:
    block: TANK
    tolerance: 1e-4
    steps:
      - {set: {CAPACITY: 50, INIT: 10, INFLOW: 8, OUTFLOW: 3}, run: 1, expect: {VOLUME: 10}}
      - {run: 2s, expect: {VOLUME: 20, LEVEL: 40, OVERFLOW: false}}
      - {run: 7s, expect: {LEVEL: 100, OVERFLOW: true}}
      - {set: {OUTFLOW: 108}, run: 1s, expect: {VOLUME: 0, EMPTY: true, OVERFLOW: false}}
  ALARM needs both its cause gone and an acknowledgement:
    block: ALARM
    steps:
      - each: {IN: [1, 0, 0, 1, 1, 1, 0], ACK: [0, 0, 1, 1, 0, 1, 0]}
        expect: {Q: [1, 1, 0, 1, 1, 1, 0], NEW: [1, 1, 0, 1, 1, 0, 0]}
  ALARM ignores a cause that is brief:
    block: ALARM
    steps:
      - set: {PT: 20ms}
      - each: {IN: [1, 1, 0, 1, 1, 1]}
        expect: {Q: [0, 0, 0, 0, 0, 1]}
