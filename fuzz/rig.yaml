enums: {E: [idle, busy]}
params: {k: 3, p: [1, 2, 3], of: INT}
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
  a: {type: CTU, grid: 3, CU: c, EN: b}
