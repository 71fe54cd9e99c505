name: Loops
cycle: 20ms
enums:
  Phase: [low, middle, high]
params:
  phases: [Phase#high, Phase#low, Phase#middle]
  next_place: [2, 3, 1, -1]
macros:
  PLANT:
    about: Its outputs come from its state alone.
    inputs: {drive: INT}
    blocks:
      level: {type: DELAY, INIT: INT#7, IN: level + drive}
      late: {type: DELAY, INIT: INT#1, SCANS: 3, IN: level}
      trail: {type: DELAY, grid: 3, INIT: INT#2, outside: wrap, IN: "trail[index - 1] + drive"}
    outputs: {twice: level * 2, seen: late, trail: trail}
  CROSSED:
    about: Each output depends on one input.
    inputs: {a: INT, b: INT}
    blocks:
      timer: {type: TOF, IN: a > 0, PT: T#60ms}
      edge: {type: F_TRIG, CLK: b > 0}
    outputs: {x: a + TO_INT(timer.Q), y: b * 3 + TO_INT(edge)}
  RUNNING_SUM:
    inputs: {values: {type: INT, grid: 3}, scale: TIME}
    blocks:
      total: {type: INT, grid: 3, from: "total[index + 1] + values[index]"}
      waited: {type: TON, IN: "total[0] > 0", PT: scale}
    outputs: {sums: total, elapsed: waited.ET}
inputs:
  x: INT
  go: BOOL
  values: {type: INT, grid: 3, init: [1, 2, 3]}
blocks:
  one: {type: PLANT, drive: "x - other.twice / 4"}
  other: {type: PLANT, drive: "one.seen - one.trail[x]"}
  crossed: {type: CROSSED, a: x, b: crossed.x, EN: go}
  first: {type: DELAY, INIT: INT#1, IN: second + x}
  second: {type: DELAY, INIT: x, IN: first, EN: first > 0}
  called: {type: RUNNING_SUM, values: values, scale: T#100ms / 3, EN: go, retain: true}
  many: {type: RUNNING_SUM, grid: 2, values: "called.sums + TO_INT(index)", scale: T#40ms}
  by_columns: {type: INT, grid: [3, 3], from: "by_columns[row - 1, col - 1] + by_columns[row + 1, col - 1] + x"}
  no_order: {type: INT, grid: 4, from: "no_order[next_place[index]] * 2 + x"}
  phase: {type: DELAY, grid: 3, outside: wrap, INIT: "phases[index]", IN: "phase[index + 1]", EN: "values[index] > 0"}
  counted: {type: CTU, CU: go, R: x < -1, PV: 3}
  down: {type: CTD, CD: go, LD: x < -1, PV: 2}
  pulse: {type: TP, IN: go, PT: T#1h30s}
outputs:
  levels: one.twice + other.seen
  through: crossed.y
  swapped: first - second
  sums: many[1].sums
  elapsed: called.elapsed + many[0].elapsed
  columns: by_columns
  scattered: no_order
  phases_now: phase
  highest: "MAX(phase[0], phase[x])"
  counts: counted.Q XOR down.Q XOR pulse.Q
  extremes: "IF go THEN LREAL#1.7e308 ELSIF x > 0 THEN LREAL#5e-324 ELSE SQRT(LREAL#-1.0)"
