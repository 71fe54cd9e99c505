# Imported by scanloop, in the dialect beremiz.
format: 2
name: Gate
# No task gives an interval, so the cycle is the default, 10ms.
inputs:
  drop: BOOL
  chosen: {type: INT, init: 1}
  spare.full: BOOL
blocks:
  bins_count_before: {type: DELAY, grid: 2, IN: bins.count, INIT: INT#0}
  bins_count_step1:
    type: INT
    grid: 2
    from: >-
      IF drop AND index = INT_TO_DINT(chosen) - 1 THEN bins_count_before[INT_TO_DINT(chosen)
      - 1] + 1
      ELSE bins_count_before[index]
  bins[1..2].count: bins_count_step1
  bins[1..2].full: bins_full_step1
  i: INT#3
  spare.count: bins_count_step1[0] + bins_count_step1[1]
  bins_full_step1:
    type: BOOL
    grid: 2
    from: ["(bins_count_step1[0] >= 2)", "(bins_count_step1[1] >= 2)"]
  bins_index: IF drop THEN INT_TO_DINT(chosen) ELSE 1
  bins_index_2: IF NOT spare.full THEN INT_TO_DINT(chosen) ELSE 1
outputs:
  shut: bins_full_step1[INT_TO_DINT(chosen) - 1] OR spare.full
always:
  "gate.st:8: the index of bins is within 1..2": bins_index >= 1 AND bins_index <= 2
  "gate.st:14: the index of bins is within 1..2": bins_index_2 >= 1 AND bins_index_2 <= 2
parts: [spare.count, spare.full]
