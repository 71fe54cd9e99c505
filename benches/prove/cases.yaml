name: Questions for the prover
about: Each macro is a diagram of its own. `scale` stretches its times and counts.
macros:
  PURGE:
    about: The fan stops in the very scan in which the door is freed, unless that is `early`.
    params: {scale: 1, time: T#10m, early: T#0s}
    inputs: {burner: BOOL}
    blocks:
      purge: {type: TOF, IN: burner, PT: time * scale}
      cool: {type: TON, IN: NOT burner, PT: time * scale - early}
    outputs: {fan: purge.Q, door_free: cool.Q}
    always: {locked: NOT (fan AND door_free)}
  WARN_THEN_TRIP:
    params: {scale: 1, time: T#5m}
    inputs: {hot: BOOL}
    blocks:
      warn: {type: TON, IN: hot, PT: time * scale}
      trip: {type: TON, IN: hot, PT: time * scale * 2}
    outputs: {warning: warn.Q, tripped: trip.Q}
    always: {warned: warning OR NOT tripped}
  STAR_DELTA:
    params: {scale: 1, time: T#10m}
    inputs: {start: BOOL, stop: BOOL}
    blocks:
      run: {type: RS, S: start, R1: stop}
      run_up: {type: TON, IN: run, PT: time * scale}
      gap: {type: TON, IN: run_up.Q, PT: T#50ms * scale}
      was_delta: {type: DELAY, IN: delta}
    outputs: {star: run AND NOT run_up.Q, delta: gap.Q}
    always: {apart: NOT (star AND (delta OR was_delta))}
  OWN_TIMER:
    about: A TON against a count of scans, which may be `late`.
    params: {scale: 1, scans: 60000, late: 0}
    inputs: {call: BOOL}
    blocks:
      wait: {type: TON, IN: call, PT: CYCLE * scans * scale}
      count: {type: DELAY, INIT: DINT#0, IN: "IF call THEN MIN(count + 1, scans * scale + 1) ELSE 0"}
    outputs: {done: call AND count >= scans * scale + late}
    always: {alike: done = wait.Q}
  STAMPS:
    about: Two timers written by hand, whose stamps grow old without bound.
    params: {scale: 1, time: T#10m}
    inputs: {a: BOOL, b: BOOL}
    blocks:
      since: {type: DELAY, INIT: T#0s, IN: NOW, EN: a}
      due: {type: DELAY, INIT: time * scale, IN: NOW + time * scale, EN: a OR b}
    outputs: {idle: NOW - since >= time * scale, overdue: NOW >= due}
    always: {idle first: idle OR NOT overdue}
  CAR_PARK:
    params: {scale: 1, size: 3000}
    inputs: {enter: BOOL, leave: BOOL}
    blocks:
      change: {type: INT, from: IF enter AND spaces > 0 THEN 1 ELSIF leave AND cars > 0 THEN -1 ELSE 0}
      cars: {type: DELAY, INIT: INT#0, IN: cars + change}
      spaces: {type: DELAY, INIT: TO_INT(size * scale), IN: spaces - change}
    outputs: {full: spaces = 0}
    always: {room: cars <= size * scale}
  BATCH:
    about: A CTU needs two scans for each count.
    params: {scale: 1, size: 3000}
    inputs: {bottle: BOOL, clear: BOOL}
    blocks:
      count: {type: CTU, CU: bottle, R: clear, PV: size * scale}
    outputs: {bottles: count.CV}
    always: {room: NOT count.Q}
  CLOCK_TIME:
    params: {scale: 1, time: T#144m}
    inputs: {ask: BOOL}
    outputs: {granted: ask AND NOW < time * scale}
    always: {served: granted = ask}
  WRAP_AROUND:
    inputs: {running: BOOL}
    blocks:
      ticks: {type: DELAY, INIT: INT#0, IN: ticks + 1, EN: running}
    outputs: {ticks: ticks}
    always: {positive: ticks >= 0}
  LOCK:
    params: {secret: [3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8]}
    inputs:
      digit: {type: INT, range: [0, 9]}
    blocks:
      right: {type: DELAY, INIT: INT#0, IN: "IF digit = secret[right] THEN right + 1 ELSE 0"}
    outputs: {open: right = 12}
    always: {shut: NOT open}
  RING:
    inputs: {step: BOOL}
    blocks:
      token: {type: DELAY, grid: 16, outside: wrap, INIT: index = 0, IN: "token[index - 1]", EN: step}
    outputs: {place: FIRST(token)}
    always: {apart: "NOT (token[0] AND token[8])"}
  ROUNDING:
    about: True of real numbers, but a REAL of 2 ** 24 does not grow when 1 is added.
    params: {top: 20000000}
    inputs:
      total: {type: REAL, range: [0, top]}
    outputs: {next: total + 1.0}
    always: {grows: next > total}
  REGROUPED:
    inputs:
      a: &percent {type: REAL, range: [0, 100]}
      b: *percent
      c: *percent
    outputs: {total: (a + b) + c}
    always: {associative: total = a + (b + c)}
  LIVE_INIT:
    about: Until it has stored 20 times, the DELAY shows its INIT, which here is an input.
    inputs: {preset: BOOL}
    blocks:
      belt: {type: DELAY, SCANS: 20, INIT: preset, IN: FALSE}
      before: {type: DELAY, INIT: TRUE, IN: belt}
    outputs: {box: belt}
    always: {no box from nowhere: before OR NOT box}
  PULSES:
    about: A pulse may come in two scans running, and rests at its init, outside its range.
    inputs:
      part: {type: BOOL, pulse: true}
      lane: {type: INT, pulse: true, range: [1, 4]}
    blocks:
      edge: {type: R_TRIG, CLK: part}
    outputs: {counted: edge, slot: lane - 1}
    always: {counted: counted = part, slot exists: slot >= 0}
  SEEDED:
    inputs: {go: BOOL}
    outputs: {station: TO_UINT(SEED) XOR 16#1234}
    always: {never station 0: NOT go OR station <> 0}
