(* The blocks that Beremiz and the OpenPLC Editor add to the standard ones. CYCLE counts in seconds. *)

(* Sums its input over time. *)
FUNCTION_BLOCK INTEGRAL
  VAR_INPUT RUN, R1 : BOOL; XIN, X0 : REAL; CYCLE : TIME; END_VAR
  VAR_OUTPUT Q : BOOL; XOUT : REAL; END_VAR
  XOUT := SEL(R1, SEL(RUN, XOUT, XOUT + XIN * {seconds}(CYCLE)), X0);
  Q := NOT R1;
END_FUNCTION_BLOCK

(* The slope of its input, by least squares over four samples. *)
FUNCTION_BLOCK DERIVATIVE
  VAR_INPUT RUN : BOOL; XIN : REAL; CYCLE : TIME; END_VAR
  VAR_OUTPUT XOUT : REAL; END_VAR
  VAR newer, middle, oldest : REAL; END_VAR
  XOUT := 0.0;
  IF RUN THEN
    XOUT := (3.0 * (XIN - oldest) + newer - middle) / (10.0 * {seconds}(CYCLE));
  END_IF;
  oldest := SEL(RUN, XIN, middle);
  middle := SEL(RUN, XIN, newer);
  newer := XIN;
END_FUNCTION_BLOCK

(* Acts on PV minus SP, so a KP below zero raises the output when PV is low. *)
FUNCTION_BLOCK PID
  VAR_INPUT AUTO : BOOL; PV, SP, X0, KP, TR, TD : REAL; CYCLE : TIME; END_VAR
  VAR_OUTPUT XOUT : REAL; END_VAR
  VAR deviation, area, slope, newer, middle, oldest : REAL; END_VAR
  deviation := PV - SP;
  IF AUTO THEN
    area := area + deviation * {seconds}(CYCLE);
    slope := (3.0 * (deviation - oldest) + newer - middle) / (10.0 * {seconds}(CYCLE));
  ELSE
    area := TR * (X0 - deviation);
    slope := 0.0;
  END_IF;
  oldest := SEL(AUTO, deviation, middle);
  middle := SEL(AUTO, deviation, newer);
  newer := deviation;
  XOUT := KP * (deviation + area / TR + slope * TD);
END_FUNCTION_BLOCK

(* Goes from X0 to X1 in the time TR, while RUN holds. *)
FUNCTION_BLOCK RAMP
  VAR_INPUT RUN : BOOL; X0, X1 : REAL; TR, CYCLE : TIME; END_VAR
  VAR_OUTPUT BUSY : BOOL; XOUT : REAL; END_VAR
  VAR origin : REAL; passed : TIME; END_VAR
  BUSY := RUN AND passed < TR;
  IF BUSY THEN
    XOUT := origin + (X1 - origin) * {seconds}(passed) / {seconds}(TR);
    passed := passed + CYCLE;
  ELSIF RUN THEN
    XOUT := X1;
  ELSE
    origin := X0;
    passed := T#0s;
    XOUT := origin;
  END_IF;
END_FUNCTION_BLOCK

(* Whether XIN1 is above XIN2, with a dead band of EPS on each side. *)
FUNCTION_BLOCK HYSTERESIS
  VAR_INPUT XIN1, XIN2, EPS : REAL; END_VAR
  VAR_OUTPUT Q : BOOL; END_VAR
  Q := SEL(Q, XIN1 > XIN2 + EPS, NOT (XIN1 < XIN2 - EPS));
END_FUNCTION_BLOCK

FUNCTION SECONDS_IN_TIME : REAL
  VAR_INPUT span : TIME; END_VAR
  SECONDS_IN_TIME := TIME_TO_REAL(span) / 1000.0;
END_FUNCTION
