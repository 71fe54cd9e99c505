name: A queue
about: The library's FIFO, pushed and popped at random.
params: {count: 1000}
blocks:
  noise: {type: DELAY, INIT: UDINT#1, IN: noise * 1664525 + 1013904223}
  queue: {type: FIFO, N: count, of: DINT, PUSH: "SHR(noise, 28) < 8", POP: "(SHR(noise, 24) AND 15) < 7", IN: "TO_DINT(SHR(noise, 12))"}
  carried: {type: DELAY, INIT: UDINT#0, IN: checksum}
outputs:
  checksum: carried * 31 + TO_UDINT(queue.OUT + queue.COUNT)
