PROGRAM Weigher
  VAR_INPUT feed, tare : BOOL; END_VAR
  VAR_OUTPUT kg : INT; END_VAR
  IF tare THEN
    kg := 0;
  ELSIF feed THEN
    kg := kg + 1;
  END_IF;
END_PROGRAM
