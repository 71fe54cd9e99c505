F_TRIG_QUIET:
  about: F_TRIG that does not fire in scan 1.
  inputs: {CLK: BOOL}
  blocks:
    was_low: {type: DELAY, IN: NOT CLK, INIT: TRUE}
  outputs:
    Q: NOT (CLK OR was_low)

CTU_LIMITED:
  about: CTU that stops at PV.
  params: {of: INT}
  inputs: {CU: BOOL, R: BOOL, PV: of}
  blocks:
    was_up: {type: DELAY, IN: CU}
    count: {type: DELAY, INIT: of#0, IN: CV}
  outputs:
    Q: CV >= PV
    CV: IF R THEN 0 ELSIF CU AND NOT was_up AND count < PV THEN count + 1 ELSE count

CTD_LIMITED:
  about: CTD that stops at 0.
  params: {of: INT}
  inputs: {CD: BOOL, LD: BOOL, PV: of}
  blocks:
    was_down: {type: DELAY, IN: CD}
    count: {type: DELAY, INIT: of#0, IN: CV}
  outputs:
    Q: CV <= 0
    CV: IF LD THEN PV ELSIF CD AND NOT was_down AND count > 0 THEN count - 1 ELSE count

CTUD_LIMITED:
  about: CTUD that stops at PV and at 0.
  params: {of: INT}
  inputs: {CU: BOOL, CD: BOOL, R: BOOL, LD: BOOL, PV: of}
  blocks:
    was_up: {type: DELAY, IN: CU}
    was_down: {type: DELAY, IN: CD}
    up: CU AND NOT was_up
    down: CD AND NOT was_down
    count: {type: DELAY, INIT: of#0, IN: CV}
    counted: IF up = down THEN count ELSIF up AND count < PV THEN count + 1 ELSIF down AND count > 0 THEN count - 1 ELSE count
  outputs:
    QU: CV >= PV
    QD: CV <= 0
    CV: IF R THEN 0 ELSIF LD THEN PV ELSE counted

TON_LATE:
  about: TON that takes a scan even when PT is zero.
  inputs: {IN: BOOL, PT: TIME}
  blocks:
    was_on: {type: DELAY, IN: IN}
    was_done: {type: DELAY, IN: Q}
    mark: {type: DELAY, INIT: T#0s, IN: next_mark}
    start: IF was_on THEN mark ELSE NOW
    elapsed: NOW - start
    expires: was_on AND elapsed >= PT AND NOT was_done
    next_mark: IF expires THEN PT ELSE start
  outputs:
    Q: IN AND (expires OR was_done)
    ET: IF Q THEN next_mark ELSIF IN THEN elapsed ELSE T#0s

TOF_LATE:
  about: TOF that holds for a scan even when PT is zero.
  inputs: {IN: BOOL, PT: TIME}
  blocks:
    was_on: {type: DELAY, IN: IN}
    was_active: {type: DELAY, IN: Q}
    mark: {type: DELAY, INIT: T#0s, IN: IF Q THEN start ELSE ET}
    start: IF was_on THEN NOW ELSE mark
    elapsed: NOW - start
  outputs:
    Q: IN OR was_on OR (was_active AND elapsed < PT)
    ET: IF IN THEN T#0s ELSIF Q THEN elapsed ELSIF was_active THEN PT ELSE mark

TP_LATE:
  about: TP that gives a pulse of one scan even when PT is zero.
  inputs: {IN: BOOL, PT: TIME}
  blocks:
    was_on: {type: DELAY, IN: IN}
    was_active: {type: DELAY, IN: Q}
    mark: {type: DELAY, INIT: T#0s, IN: IF Q THEN start ELSE ET}
    start: IF was_active THEN mark ELSE NOW
    elapsed: NOW - start
  outputs:
    Q: IF was_active THEN elapsed < PT ELSE IN AND NOT was_on
    ET: IF Q THEN elapsed ELSIF NOT IN THEN T#0s ELSIF was_active THEN PT ELSE mark
