name: Wireworld
about: >
  Four states to a cell. An electron's head becomes its tail, the tail becomes copper, and copper becomes a head
  when one or two of its eight neighbours are. Half the board is copper, at random, so all of it stays busy.
params: {size: 256}
enums:
  State: [empty, copper, head, tail]
macros:
  LAYOUT:
    about: A state for each key, with no visible pattern.
    inputs: {key: UDINT}
    blocks:
      spread: (key + 1) * 2654435761
      mixed: (spread XOR SHR(spread, 15)) * 2246822519
      draw: SHR(mixed, 26)
    outputs:
      state: IF draw = 0 THEN State#head ELSIF draw < 32 THEN State#copper ELSE State#empty
  WIRE_CELL:
    inputs: {start: State, heads: USINT}
    blocks:
      state:
        type: DELAY
        INIT: start
        IN: >
          IF state = State#head THEN State#tail
          ELSIF state = State#tail THEN State#copper
          ELSIF state = State#copper AND (heads = 1 OR heads = 2) THEN State#head
          ELSE state
    outputs:
      head: TO_USINT(state = State#head)
blocks:
  layout:
    type: LAYOUT
    grid: [size, size]
    key: TO_UDINT(index)
  cell:
    type: WIRE_CELL
    grid: [size, size]
    start: layout[row, col]
    heads: >
      cell[row-1, col-1] + cell[row-1, col] + cell[row-1, col+1] + cell[row, col-1] +
      cell[row, col+1] + cell[row+1, col-1] + cell[row+1, col] + cell[row+1, col+1]
  carried: {type: DELAY, INIT: UDINT#0, IN: checksum}
outputs:
  checksum: carried * 31 + TO_UDINT(COUNT(cell.head = 1))
