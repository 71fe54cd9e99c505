name: Logic
about: Memories, switches and timing beyond the standard blocks.

macros:
  MEMORY:
    about: Holds the value last written.
    params:
      of: {value: INT, about: The type of the value.}
    inputs:
      IN: {type: of, about: The value to write.}
      WRITE: {type: BOOL, about: Writes IN in every scan in which it is TRUE.}
      INIT: {type: of, about: The value until the first write.}
    blocks:
      held: {type: DELAY, INIT: INIT, IN: IN, EN: WRITE}
    outputs:
      OUT: {from: IF WRITE THEN IN ELSE held, type: of, about: "The value, from the very scan in which it is written."}

  TOGGLE:
    about: Changes over at each rising edge, like a push-on, push-off button.
    inputs:
      CLK: {type: BOOL, about: Each rising edge inverts Q.}
      RESET: {type: BOOL, about: Clears Q. An edge that arrives meanwhile is used up.}
    blocks:
      pressed: {type: R_TRIG, CLK: CLK}
      was_on: {type: DELAY, IN: Q}
    outputs:
      Q: {from: (was_on XOR pressed) AND NOT RESET, type: BOOL, about: The state.}

  CHANGED:
    about: Detects any change of a value.
    params:
      of: {value: LREAL, about: The type of the value. The default takes any number of up to 32 bits too.}
    inputs:
      IN: {type: of, about: The value to watch.}
    blocks:
      previous: {type: DELAY, INIT: IN, IN: IN}
    outputs:
      Q: {from: IN <> previous, type: BOOL, about: TRUE when IN differs from the scan before; never in the first scan.}

  DEBOUNCE:
    about: Passes on a change only after it has lasted.
    inputs:
      IN: {type: BOOL, about: The bouncing contact.}
      PT: {type: TIME, init: T#20ms, about: How long IN must stay TRUE or FALSE.}
    blocks:
      closed: {type: TON, IN: IN, PT: PT}
      opened: {type: TON, IN: NOT IN, PT: PT}
      state: {type: RS, S: closed.Q, R1: opened.Q}
    outputs:
      Q: {from: state, type: BOOL, about: The steady state.}

  BLINK:
    about: A square wave that starts with its high part.
    inputs:
      ENABLE: {type: BOOL, init: TRUE, about: Runs the wave. FALSE turns OUT off and starts it afresh.}
      TIMEHIGH: {type: TIME, init: T#500ms, about: How long OUT is TRUE.}
      TIMELOW: {type: TIME, init: T#500ms, about: How long OUT is FALSE.}
    blocks:
      period: TIMEHIGH + TIMELOW
      ahead: phase + CYCLE
      carried: IF ahead < period THEN ahead ELSE ahead - period
      phase: {type: DELAY, INIT: T#0s, IN: IF ENABLE AND carried < period THEN carried ELSE T#0s}
    outputs:
      OUT: {from: ENABLE AND phase < TIMEHIGH, type: BOOL, about: The wave.}

  TONR:
    about: A retentive on-delay. It adds up the time for which IN has been TRUE.
    inputs:
      IN: {type: BOOL, about: Runs the timer. FALSE pauses it.}
      R: {type: BOOL, about: Clears Q and ET.}
      PT: {type: TIME, required: warn, about: The total at which Q comes on.}
    blocks:
      was_on: {type: DELAY, IN: IN AND NOT R}
      was_done: {type: DELAY, IN: Q}
      last_scan: {type: DELAY, IN: NOW}
      before: {type: DELAY, INIT: T#0s, IN: ET}
      total: IF was_on THEN before + (NOW - last_scan) ELSE before
    outputs:
      Q:
        from: NOT R AND (was_done OR ((IN OR was_on) AND total >= PT))
        type: BOOL
        about: TRUE from when ET reaches PT until R.
      ET:
        from: IF R THEN T#0s ELSIF was_done THEN before ELSIF Q THEN MAX(PT, T#0s) ELSE total
        type: TIME
        about: The time so far, up to PT.

  SEQUENCER:
    about: >
      Goes through numbered steps, each of which ends on a condition or after a time. A step that ends shows
      in the next scan, so NEXT may be worked out from STEP.
    params:
      N: {value: 4, about: How many steps there are.}
      LOOP: {value: TRUE, about: Whether the first step follows the last.}
    inputs:
      RUN: {type: BOOL, init: TRUE, about: FALSE pauses the sequence and its clock.}
      NEXT: {type: BOOL, about: Ends the present step in every scan in which it is TRUE.}
      RESET: {type: BOOL, about: Goes back to step 0.}
      TIMES: {type: TIME, grid: N, about: "How long each step lasts. With zero, only NEXT ends it."}
    blocks:
      limit: TIMES[place]
      running: RUN AND NOT DONE
      ends: running AND (NEXT OR (limit > T#0s AND clock + CYCLE >= limit))
      following: IF LOOP AND place = N - 1 THEN 0 ELSE place + 1
      place: {type: DELAY, INIT: DINT#0, IN: IF RESET THEN 0 ELSIF ends THEN following ELSE place}
      clock: {type: DELAY, INIT: T#0s, IN: IF RESET OR ends THEN T#0s ELSIF running THEN clock + CYCLE ELSE clock}
    outputs:
      STEP: {from: place, type: DINT, about: "The present step, from 0; N when it is done."}
      ACTIVE: {from: index = place, type: BOOL, grid: N, about: TRUE for the present step.}
      ET: {from: clock, type: TIME, about: The time spent in the present step.}
      DONE: {from: place = N, type: BOOL, about: "TRUE after the last step, without LOOP."}

tests:
  MEMORY shows INIT, then what was last written:
    block: MEMORY
    steps:
      - set: {INIT: 7}
      - each: {IN: [1, 2, 3, 4, 5], WRITE: [0, 1, 0, 0, 1]}
        expect: {OUT: [7, 2, 2, 2, 5]}
  TOGGLE changes at each edge:
    block: TOGGLE
    steps:
      - each: {CLK: [1, 1, 0, 1, 0, 1, 0, 1, 1], RESET: [0, 0, 0, 0, 0, 0, 1, 1, 0]}
        expect: {Q: [1, 1, 1, 0, 0, 1, 0, 0, 0]}
  CHANGED is quiet in the first scan:
    block: CHANGED
    steps:
      - each: {IN: [5, 5, 6, 5, 5]}
        expect: {Q: [0, 0, 1, 1, 0]}
  DEBOUNCE ignores short changes both ways:
    block: DEBOUNCE
    steps:
      - each: {IN: [1, 1, 0, 1, 1, 1, 0, 1, 0, 0, 0]}
        expect: {Q: [0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 0]}
  BLINK keeps its two times and starts afresh:
    block: BLINK
    steps:
      - set: {TIMEHIGH: 20ms, TIMELOW: 10ms}
      - each: {ENABLE: [1, 1, 1, 1, 0, 1, 1, 1]}
        expect: {OUT: [1, 1, 0, 1, 0, 1, 1, 0]}
  BLINK does not drift when its period is no whole number of scans:
    block: BLINK
    steps:
      - set: {TIMEHIGH: 10ms, TIMELOW: 15ms}
      - hold: {expect: OUT = (TO_DINT(NOW) MOD 25 < 10), for: 1s}
  TONR adds up across a pause:
    block: TONR
    steps:
      - set: {PT: 35ms}
      - each: {IN: [1, 1, 0, 0, 1, 1, 1, 0, 0], R: [0, 0, 0, 0, 0, 0, 0, 0, 1]}
        expect: {ET: [0s, 10ms, 20ms, 20ms, 20ms, 30ms, 35ms, 35ms, 0s], Q: [0, 0, 0, 0, 0, 0, 1, 1, 0]}
  SEQUENCER steps by time and by NEXT, and loops:
    block: SEQUENCER
    params: {N: 3}
    steps:
      - set: {TIMES: [20ms, 0s, 10ms]}
      - each: {NEXT: [0, 0, 0, 0, 1, 0, 0]}
        expect: {STEP: [0, 0, 1, 1, 1, 2, 0]}
      - {set: {RUN: false}, run: 5, expect: {ACTIVE: [1, 0, 0], ET: 10ms}}
  SEQUENCER without LOOP stays done until RESET:
    block: SEQUENCER
    params: {N: 2, LOOP: FALSE}
    steps:
      - set: {NEXT: true}
      - each: {RESET: [0, 0, 0, 1, 0]}
        expect: {STEP: [0, 1, 2, 2, 0], DONE: [0, 0, 1, 1, 0]}
