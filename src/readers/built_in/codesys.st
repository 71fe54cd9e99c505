(* Blocks of the Util library of CODESYS, from its manual. *)

(* A square wave that starts with its high part. Without ENABLE the output stays as it is. *)
FUNCTION_BLOCK BLINK
  VAR_INPUT ENABLE : BOOL; TIMELOW, TIMEHIGH : TIME; END_VAR
  VAR_OUTPUT OUT : BOOL; END_VAR
  VAR running : BOOL; since : TIME; END_VAR
  IF ENABLE AND (NOT running OR TIME() - since >= SEL(OUT, TIMELOW, TIMEHIGH)) THEN
    OUT := NOT OUT;
    since := TIME();
  END_IF;
  running := ENABLE;
END_FUNCTION_BLOCK

(* Scales in a straight line. ERROR says that IN is outside its range, or that the range is empty. *)
FUNCTION_BLOCK LIN_TRAFO
  VAR_INPUT IN, IN_MIN, IN_MAX, OUT_MIN, OUT_MAX : REAL; END_VAR
  VAR_OUTPUT OUT : REAL; ERROR : BOOL; END_VAR
  ERROR := IN_MIN = IN_MAX OR IN < MIN(IN_MIN, IN_MAX) OR IN > MAX(IN_MIN, IN_MAX);
  IF NOT ERROR THEN
    OUT := OUT_MIN + (IN - IN_MIN) * (OUT_MAX - OUT_MIN) / (IN_MAX - IN_MIN);
  END_IF;
END_FUNCTION_BLOCK

(* TRUE from when IN falls below LOW until it rises above HIGH. *)
FUNCTION_BLOCK HYSTERESIS
  VAR_INPUT IN, HIGH, LOW : INT; END_VAR
  VAR_OUTPUT OUT : BOOL; END_VAR
  OUT := IN < LOW OR (OUT AND IN <= HIGH);
END_FUNCTION_BLOCK

(* Whether IN is over, under or in its limits. *)
FUNCTION_BLOCK LIMITALARM
  VAR_INPUT IN, HIGH, LOW : INT; END_VAR
  VAR_OUTPUT O, U, IL : BOOL; END_VAR
  O := IN > HIGH;
  U := IN < LOW;
  IL := NOT (O OR U);
END_FUNCTION_BLOCK

(* Bit N of X. *)
FUNCTION EXTRACT : BOOL
  VAR_INPUT X : DWORD; N : BYTE; END_VAR
  EXTRACT := (SHR(X, N) AND 1) = 1;
END_FUNCTION

(* X with bit N set to B. *)
FUNCTION PUTBIT : DWORD
  VAR_INPUT X : DWORD; N : BYTE; B : BOOL; END_VAR
  PUTBIT := SEL(B, X AND NOT SHL(DWORD#1, N), X OR SHL(DWORD#1, N));
END_FUNCTION

FUNCTION PACK : BYTE
  VAR_INPUT B0, B1, B2, B3, B4, B5, B6, B7 : BOOL; END_VAR
  VAR bits : BYTE; END_VAR
  bits.0 := B0; bits.1 := B1; bits.2 := B2; bits.3 := B3; bits.4 := B4; bits.5 := B5; bits.6 := B6; bits.7 := B7;
  PACK := bits;
END_FUNCTION

FUNCTION_BLOCK UNPACK
  VAR_INPUT B : BYTE; END_VAR
  VAR_OUTPUT B0, B1, B2, B3, B4, B5, B6, B7 : BOOL; END_VAR
  B0 := B.0; B1 := B.1; B2 := B.2; B3 := B.3; B4 := B.4; B5 := B.5; B6 := B.6; B7 := B.7;
END_FUNCTION_BLOCK
