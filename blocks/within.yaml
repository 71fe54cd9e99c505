name: WITHIN
macros:
  WITHIN:
    about: >
      Bounded response: each demand must be answered within PT. Put OK under `always`. It reads NOW, so time spent
      with EN FALSE counts.
    inputs:
      DEMAND: {type: BOOL, required: true, about: "Opens a demand, if none is open."}
      RESPONSE: {type: BOOL, required: true, about: "Closes the demand, even in the scan that opens it."}
      PT: {type: TIME, required: true, about: How old a demand may get.}
    blocks:
      was_open: {type: DELAY, IN: open AND NOT RESPONSE}
      mark: {type: DELAY, INIT: T#0s, IN: start, EN: open, about: When the demand opened.}
      open: was_open OR DEMAND
      start: IF was_open THEN mark ELSE NOW
    outputs:
      OK:
        type: BOOL
        from: NOT (open AND NOW - start > PT)
        about: FALSE while a demand is more than PT old, the scan that closes it included.
tests:
  a response at PT is in time, and one scan later is not:
    block: WITHIN
    steps:
      - set: {PT: 20ms}
      - each: {DEMAND: [TRUE, FALSE, FALSE, FALSE], RESPONSE: [FALSE, FALSE, TRUE, FALSE]}
        expect: OK
      - each: {DEMAND: [TRUE, TRUE, TRUE, FALSE, FALSE], RESPONSE: [FALSE, FALSE, FALSE, TRUE, FALSE]}
        expect: {OK: [TRUE, TRUE, TRUE, FALSE, TRUE]}
  a demand in a closing scan is closed with it:
    block: WITHIN
    steps:
      - {set: {PT: 0s, DEMAND: TRUE, RESPONSE: TRUE}, hold: {expect: OK, for: 3}}
      - {set: {DEMAND: FALSE, RESPONSE: FALSE}, hold: {expect: OK, for: 3}}
