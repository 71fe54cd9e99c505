enums: {E: [idle, busy], F: [off, idle]}
params:
  k: {value: 3, range: [1, 9]}
  p: [1, 2, 3]
  of: INT
  q: [{x: [1, 2], y: 5ms}, {x: [3, 4], y: 1s}]
  z: {map: ["a.A", "..a"], key: {a: 1, A: 2, ".": 0}}
inputs:
  b: {type: BOOL, init: TRUE}
  c: {type: BOOL, pulse: true}
  i: {type: INT, init: -7}
  u: {type: ULINT, init: 9}
  w: {type: WORD, init: 16#F00F}
  r: {type: REAL, init: 1.5}
  l: LREAL
  d: {type: TIME, init: 15ms}
  e: E
  g: {type: DINT, grid: [2, 3], init: index, outside: wrap}
outputs:
  o: t.Q
  s: SUM(g) + n
blocks:
  t: {type: TON, IN: b, PT: d}
  n: {type: DELAY, IN: n + i}
  m: {type: STATES, of: E, any: {idle: c}, states: {idle: {busy: b}, busy: [{idle: m.T > d}]}}
  h: {grid: [2, 3], from: SUM(AROUND(g))}
  a: {type: CTU, grid: 3, CU: c, EN: b}
