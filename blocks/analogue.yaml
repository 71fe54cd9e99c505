name: Analogue
about: >
  Scaling and filters. Each scan counts as one `cycle` of time. Pins are REAL, but sums are kept
  in LREAL, so that small steps are not lost.

macros:
  SCALE:
    about: Maps one range linearly to another, such as 4 to 20 mA to 0 to 100 %.
    inputs:
      IN: {type: REAL, about: The raw value.}
      IN_MIN: {type: REAL, about: The value of IN that gives OUT_MIN.}
      IN_MAX: {type: REAL, init: 100, about: The value of IN that gives OUT_MAX.}
      OUT_MIN: {type: REAL, about: The result at IN_MIN.}
      OUT_MAX: {type: REAL, init: 100, about: The result at IN_MAX.}
      CLAMP: {type: BOOL, about: Keeps OUT within its range.}
    blocks:
      empty: IN_MIN = IN_MAX
      fraction: IF empty THEN 0.0 ELSE (TO_LREAL(IN) - IN_MIN) / (TO_LREAL(IN_MAX) - IN_MIN)
      share: IF CLAMP THEN LIMIT(0.0, fraction, 1.0) ELSE fraction
    outputs:
      OUT: {from: TO_REAL(OUT_MIN + share * (TO_LREAL(OUT_MAX) - OUT_MIN)), type: REAL, about: The scaled value.}
      ERROR:
        from: empty OR NOT (fraction >= 0.0 AND fraction <= 1.0)
        type: BOOL
        about: TRUE when IN is outside its range, or that range is empty.

  HYSTERESIS:
    about: A switch with two thresholds. ON above OFF suits a cooler, and ON below OFF a heater.
    inputs:
      IN: {type: REAL, about: The measured value.}
      ON: {type: REAL, required: warn, about: Q comes on when IN reaches this.}
      OFF: {type: REAL, required: warn, about: Q goes off when IN reaches this.}
    blocks:
      upward: ON >= OFF
      state:
        type: SR
        S1: IF upward THEN IN >= ON ELSE IN <= ON
        R: IF upward THEN IN <= OFF ELSE IN >= OFF
    outputs:
      Q: {from: state, type: BOOL, about: The switch. Between the thresholds it stays as it was.}

  RAMP:
    about: Follows its input at a limited rate.
    inputs:
      IN: {type: REAL, about: The value to reach.}
      ASCEND: {type: REAL, init: 1, about: The most that OUT rises in TIMEBASE.}
      DESCEND: {type: REAL, init: 1, about: The most that OUT falls in TIMEBASE.}
      TIMEBASE: {type: TIME, init: T#1s, about: "The time that the rates refer to. With zero, they are per scan."}
      RESET: {type: BOOL, about: Makes OUT jump to IN.}
      INIT: {type: REAL, about: The value to start from.}
    blocks:
      share: IF TIMEBASE > T#0s THEN TO_LREAL(CYCLE) / TO_LREAL(TIMEBASE) ELSE 1.0
      before: {type: DELAY, INIT: TO_LREAL(INIT), IN: value}
      value: IF RESET THEN IN ELSE LIMIT(before - ABS(DESCEND) * share, IN, before + ABS(ASCEND) * share)
    outputs:
      OUT: {from: TO_REAL(value), type: REAL, about: The ramped value.}
      BUSY: {from: OUT <> IN, type: BOOL, about: TRUE until OUT has reached IN.}

  LAG:
    about: A first-order low-pass filter. After T, OUT has made 63.2 % of a step.
    inputs:
      IN: {type: REAL, about: The value to filter.}
      T: {type: TIME, init: T#1s, about: "The time constant. With zero, there is no lag."}
      K: {type: REAL, init: 1, about: The gain.}
      RESET: {type: BOOL, about: Makes OUT jump to K times IN.}
      INIT: {type: REAL, about: The value to start from.}
    blocks:
      target: TO_LREAL(K) * IN
      decay: EXP(-TO_LREAL(CYCLE) / TO_LREAL(T))
      before: {type: DELAY, INIT: TO_LREAL(INIT), IN: value}
      value: IF RESET OR T <= T#0s THEN target ELSE target + (before - target) * decay
    outputs:
      OUT: {from: TO_REAL(value), type: REAL, about: The filtered value.}

  DEAD_TIME:
    about: Delays a value, as a pipe or a conveyor does. It breaks a loop of wires.
    params:
      T: {value: T#1s, about: "The delay, rounded to a whole number of scans and at least one."}
    inputs:
      IN: {type: REAL, about: The value to delay.}
      INIT: {type: REAL, about: What OUT shows until T has passed.}
    blocks:
      pipe:
        type: DELAY
        SCANS: MAX(TO_LINT(TO_LREAL(T) / TO_LREAL(CYCLE)), 1)
        INIT: INIT
        IN: IN
    outputs:
      OUT: {from: pipe, type: REAL, about: What IN was T ago.}

  INTEGRAL:
    about: Adds up IN times the seconds of each scan, the present one included.
    inputs:
      IN: {type: REAL, about: "The rate, per second."}
      RESET: {type: BOOL, about: Sets OUT to INIT.}
      INIT: {type: REAL, about: The value to start from.}
      OUT_MIN: {type: REAL, about: The lower limit.}
      OUT_MAX: {type: REAL, about: The upper limit. The limits apply only if it is above OUT_MIN.}
    blocks:
      before: {type: DELAY, INIT: TO_LREAL(INIT), IN: value}
      total: IF RESET THEN INIT ELSE before + IN * (TO_LREAL(CYCLE) / 1000.0)
      limited: OUT_MAX > OUT_MIN
      value: IF limited THEN LIMIT(OUT_MIN, total, OUT_MAX) ELSE total
    outputs:
      OUT: {from: TO_REAL(value), type: REAL, about: The sum.}
      LIMITS_ACTIVE: {from: limited AND (OUT <= OUT_MIN OR OUT >= OUT_MAX), type: BOOL, about: TRUE while OUT is at a limit.}

  DERIVATIVE:
    about: The rate at which a value changes.
    inputs:
      IN: {type: REAL, about: The value to watch.}
      T: {type: TIME, about: "The time constant of a filter on the result. With zero, there is none."}
      RESET: {type: BOOL, about: Sets OUT to 0.}
    blocks:
      previous: {type: DELAY, INIT: IN, IN: IN}
      slope: TO_REAL((TO_LREAL(IN) - previous) * (1000.0 / TO_LREAL(CYCLE)))
      smooth: {type: LAG, IN: IF RESET THEN 0.0 ELSE slope, T: T, RESET: RESET}
    outputs:
      OUT: {from: smooth, type: REAL, about: The change per second; 0 in the first scan.}

  MOVING_AVERAGE:
    about: The mean of the last N scans, or of all so far while there are fewer.
    params:
      N: {value: 8, about: How many scans to average.}
    inputs:
      IN: {type: REAL, about: The value to average.}
      RESET: {type: BOOL, about: Forgets all earlier scans.}
    blocks:
      next_slot: {type: DELAY, INIT: DINT#0, IN: (slot + 1) MOD N}
      stored: {type: DELAY, INIT: DINT#0, IN: samples}
      slot: IF RESET THEN 0 ELSE next_slot
      samples: IF RESET THEN 1 ELSE MIN(stored + 1, N)
      ring: {type: DELAY, grid: N, INIT: REAL#0.0, IN: IN, EN: index = slot}
      # Summed afresh in each scan, since a running sum would drift and never recover from a NaN.
      window:
        grid: N
        from: IF index = slot THEN IN ELSIF index < samples THEN ring[index] ELSE 0.0
    outputs:
      OUT: {from: TO_REAL(SUM(TO_LREAL(window)) / samples), type: REAL, about: The mean.}

tests:
  SCALE maps 4 to 20 mA, and flags a broken wire:
    block: SCALE
    steps:
      - set: {IN_MIN: 4, IN_MAX: 20}
      - each: {IN: [4, 12, 20, 0, 0, 24], CLAMP: [0, 0, 0, 0, 1, 1]}
        expect: {OUT: [0, 50, 100, -25, 0, 100], ERROR: [0, 0, 0, 1, 1, 1]}
      - {set: {IN_MAX: 4}, run: 1, expect: ERROR AND OUT = 0}
  HYSTERESIS switches upward and downward:
    block: HYSTERESIS
    steps:
      - set: {ON: 60, OFF: 40}
      - each: {IN: [50, 60, 50, 40, 50]}
        expect: {Q: [0, 1, 1, 0, 0]}
      - set: {ON: 18, OFF: 22}
      - each: {IN: [20, 18, 20, 22, 20]}
        expect: {Q: [0, 1, 1, 0, 0]}
  RAMP keeps each rate and lands on its target:
    block: RAMP
    tolerance: 1e-5
    steps:
      - {set: {IN: 10, ASCEND: 2, DESCEND: 5, INIT: 1}, run: 2s, expect: {OUT: 5, BUSY: true}}
      - {run: 3s, expect: OUT = 10 AND NOT BUSY}
      - {set: {IN: -10}, run: 1s, expect: {OUT: 5}}
      - {set: {RESET: true}, run: 1, expect: OUT = -10}
      - {set: {RESET: false, IN: 0, TIMEBASE: 0s}, run: 3, expect: OUT = -4}
  LAG has the exact step response:
    about: K (1 - exp(-t / T)).
    block: LAG
    tolerance: 1e-6
    steps:
      - {set: {IN: 1, K: 2, T: 500ms}, run: 500ms, expect: {OUT: 1.2642411}}
      - {run: 1s, expect: {OUT: 1.9004259}}
      - {set: {T: 0s, IN: 3}, run: 1, expect: OUT = 6}
  a slow LAG does not stall:
    about: Each step is below what a REAL near 1000 can resolve. 1000 + 1 - exp(-10 s / 1000 s).
    block: LAG
    tolerance: 1e-4
    steps:
      - {set: {INIT: 1000, IN: 1001, T: 1000s}, run: 10s, expect: {OUT: 1000.00995}}
  DEAD_TIME shifts a signal:
    block: DEAD_TIME
    params: {T: 28ms}
    steps:
      - set: {INIT: -1}
      - each: {IN: [1, 2, 3, 4, 5]}
        expect: {OUT: [-1, -1, -1, 1, 2]}
  INTEGRAL of a constant is a line, and leaves a limit at once:
    block: INTEGRAL
    tolerance: 1e-5
    steps:
      - {set: {IN: 3, INIT: 1}, run: 2s, expect: {OUT: 7, LIMITS_ACTIVE: false}}
      - {set: {OUT_MAX: 8}, run: 2s, expect: {OUT: 8, LIMITS_ACTIVE: true}}
      - {set: {IN: -1}, run: 1s, expect: {OUT: 7}}
      - {set: {RESET: true}, run: 1, expect: OUT = 1}
  DERIVATIVE is the slope per second:
    block: DERIVATIVE
    steps:
      - each: {IN: [5, 5.5, 6, 6, 4, 9], RESET: [0, 0, 0, 0, 0, 1]}
        expect: {OUT: [0, 50, 50, 0, -200, 0]}
  MOVING_AVERAGE fills, slides and resets:
    block: MOVING_AVERAGE
    params: {N: 3}
    steps:
      - each: {IN: [3, 6, 9, 12, 0, 1, 2], RESET: [0, 0, 0, 0, 0, 1, 0]}
        expect: {OUT: [3, 4.5, 6, 9, 7, 1, 1.5]}
