(* Exported by scanloop for openplc, from imported.yaml. *)

(* Gate *)
PROGRAM PRG_gate
  VAR_INPUT
    drop : BOOL;
    chosen : INT := 1;
    spare_full : BOOL;
  END_VAR
  VAR_OUTPUT
    shut : BOOL;
  END_VAR
  VAR
    bins_count_before : ARRAY [0..1] OF INT;
    bins_count_step1 : ARRAY [0..1] OF INT;
    bins_count : ARRAY [0..1] OF INT;
    bins_full : ARRAY [0..1] OF BOOL;
    i : INT;
    spare_count : INT;
    bins_full_step1 : ARRAY [0..1] OF BOOL;
    bins_index : DINT;
    bins_index_2 : DINT;
    index : DINT;
    bins_count_before_at : INT;
    bins_full_step1_at : BOOL;
  END_VAR

  i := 3;
  IF drop THEN
    bins_index := INT_TO_DINT(chosen);
  ELSE
    bins_index := 1;
  END_IF;
  IF NOT spare_full THEN
    bins_index_2 := INT_TO_DINT(chosen);
  ELSE
    bins_index_2 := 1;
  END_IF;
  FOR index := 0 TO 1 DO
    IF drop AND index = INT_TO_DINT(chosen) - 1 THEN
      IF INT_TO_DINT(chosen) - 1 >= 0 AND INT_TO_DINT(chosen) - 1 < 2 THEN
        bins_count_before_at := bins_count_before[INT_TO_DINT(chosen) - 1];
      ELSE
        bins_count_before_at := 0;
      END_IF;
      bins_count_step1[index] := bins_count_before_at + 1;
    ELSE
      bins_count_step1[index] := bins_count_before[index];
    END_IF;
    bins_count[index] := bins_count_step1[index];
  END_FOR;
  spare_count := bins_count_step1[0] + bins_count_step1[1];
  FOR index := 0 TO 1 DO
    IF index >= 1 THEN
      IF index - 1 >= 0 THEN
        bins_full_step1[index] := bins_count_step1[1] >= 2;
      ELSE
        bins_full_step1[index] := FALSE;
      END_IF;
    ELSE
      IF index < 1 THEN
        bins_full_step1[index] := bins_count_step1[0] >= 2;
      ELSE
        bins_full_step1[index] := FALSE;
      END_IF;
    END_IF;
    bins_full[index] := bins_full_step1[index];
  END_FOR;
  IF INT_TO_DINT(chosen) - 1 >= 0 AND INT_TO_DINT(chosen) - 1 < 2 THEN
    bins_full_step1_at := bins_full_step1[INT_TO_DINT(chosen) - 1];
  ELSE
    bins_full_step1_at := FALSE;
  END_IF;
  shut := bins_full_step1_at OR spare_full;

  (* For the next scan. *)
  FOR index := 0 TO 1 DO
    bins_count_before[index] := bins_count[index];
  END_FOR;
END_PROGRAM

CONFIGURATION Config0
  RESOURCE Res0 ON PLC
    TASK task0(INTERVAL := T#10ms, PRIORITY := 0);
    PROGRAM instance0 WITH task0 : PRG_gate;
  END_RESOURCE
END_CONFIGURATION
