name: Ripples
about: A damped wave on a torus, in whole numbers. A drop falls somewhere in every scan.
params: {size: 256}
blocks:
  noise: {type: DELAY, INIT: UDINT#1, IN: noise * 1664525 + 1013904223}
  drop: TO_DINT(SHR(noise, 8)) MOD (size * size)
  height: {type: DELAY, grid: [size, size], outside: wrap, INIT: index * 37 MOD 1001 - 500, IN: "next[index]"}
  before: {type: DELAY, grid: [size, size], INIT: DINT#0, IN: "height[index]"}
  swung:
    grid: [size, size]
    from: (height[row - 1, col] + height[row + 1, col] + height[row, col - 1] + height[row, col + 1]) / 2 - before[index]
  next: {grid: [size, size], from: "IF index = drop THEN 30000 ELSE LIMIT(-30000, swung[index] - swung[index] / 50, 30000)"}
  carried: {type: DELAY, INIT: UDINT#0, IN: checksum}
outputs:
  checksum: carried * 31 + TO_UDINT(COUNT(height > 100) + GREATEST(height))
