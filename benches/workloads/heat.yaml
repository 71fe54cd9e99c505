name: Heat flow
about: >
  A square plate in a room at 20 degrees. Heat flows between neighbouring cells and out at the edges.
  One cell in 61 has a heater, and they are all on for 256 scans in every 512.
params: {size: 256}
macros:
  PLATE_CELL:
    inputs: {around: REAL, power: REAL}
    blocks:
      memory:
        type: DELAY
        INIT: REAL#20.0
        IN: memory + 0.2 * (around - 4.0 * memory) + power
    outputs:
      degrees: memory
blocks:
  # 0 in scan 1.
  tick: {type: DELAY, INIT: UDINT#0, IN: tick + 1}
  heating: (tick AND 256) = 0
  cell:
    type: PLATE_CELL
    grid: [size, size]
    outside: 20.0
    around: cell[row-1, col] + cell[row+1, col] + cell[row, col-1] + cell[row, col+1]
    power: IF heating AND index MOD 61 = 0 THEN 5.0 ELSE 0.0
  carried: {type: DELAY, INIT: UDINT#0, IN: checksum}
outputs:
  checksum: carried * 31 + TO_UDINT(COUNT(cell.degrees > 30.0)) + TO_UDINT(TRUNC(cell[size / 2, size / 2] * 1000.0))
