format: 2
inputs:
  start: BOOL
  stop: BOOL
blocks:
  latch: {type: RS, S: start, R1: stop}
outputs:
  motor: latch
goal: {until: motor}
tests:
  it starts:
    steps: [{set: {start: true}, run: 1, expect: motor}]
  the rewrite changed nothing:
    same_as: rung.yaml
  only stop stops it:
    steps: [{set: {start: true}, run: 1}]
    prove: {always: motor, assume: NOT stop}
  stop alone does not start it:
    solve: {using: stop, impossible: true}
