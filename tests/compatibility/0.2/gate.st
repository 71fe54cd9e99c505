TYPE Bin : STRUCT count : INT; full : BOOL; END_STRUCT END_TYPE

PROGRAM Gate
  VAR_INPUT drop : BOOL; chosen : INT := 1; END_VAR
  VAR_OUTPUT shut : BOOL; END_VAR
  VAR bins : ARRAY[1..2] OF Bin; spare : Bin; i : INT; END_VAR
  IF drop THEN
    bins[chosen].count := bins[chosen].count + 1;
  END_IF;
  FOR i := 1 TO 2 DO
    bins[i].full := bins[i].count >= 2;
  END_FOR;
  spare.count := bins[1].count + bins[2].count;
  shut := bins[chosen].full OR spare.full;
END_PROGRAM
