format: 2
inputs: {start: BOOL, stop: BOOL}
blocks:
  held: {type: DELAY, IN: motor}
outputs:
  motor: (start OR held) AND NOT stop
