name: A sandpile in the rain
about: A cell with four grains or more gives a quarter of them to each neighbour. Grains fall all over the board in every scan.
params: {size: 256}
blocks:
  tick: {type: DELAY, INIT: INT#0, IN: tick + 1}
  pile:
    type: DELAY
    grid: [size, size]
    INIT: TO_INT(index * 7 MOD 23)
    IN: >
      pile[row, col] MOD 4 + share[row - 1, col] + share[row + 1, col] + share[row, col - 1] + share[row, col + 1]
      + (IF ((TO_INT(index MOD 251) + tick) AND 1023) = 0 THEN 1 ELSE 0)
  share: {grid: [size, size], from: "pile[row, col] / 4"}
  carried: {type: DELAY, INIT: UDINT#0, IN: checksum}
outputs:
  checksum: carried * 31 + TO_UDINT(SUM(pile))
