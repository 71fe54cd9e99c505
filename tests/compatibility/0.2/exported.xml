<?xml version="1.0" encoding="utf-8"?>
<project xmlns="http://www.plcopen.org/xml/tc6_0201" xmlns:xhtml="http://www.w3.org/1999/xhtml">
  <fileHeader companyName="" productName="CODESYS" productVersion="1" creationDateTime="2025-01-01T00:00:00"/>
  <contentHeader name="PRG_gate" modificationDateTime="2025-01-01T00:00:00">
    <Comment>Exported by scanloop for codesys, from imported.yaml.</Comment>
    <coordinateInfo>
      <fbd><scaling x="10" y="10"/></fbd>
      <ld><scaling x="10" y="10"/></ld>
      <sfc><scaling x="10" y="10"/></sfc>
    </coordinateInfo>
  </contentHeader>
  <types>
    <dataTypes>
    </dataTypes>
    <pous>
      <pou name="PRG_gate" pouType="program">
        <interface>
          <inputVars>
            <variable name="drop">
              <type>
                <BOOL/>
              </type>
            </variable>
            <variable name="chosen">
              <type>
                <INT/>
              </type>
              <initialValue>
                <simpleValue value="1"/>
              </initialValue>
            </variable>
            <variable name="spare_full">
              <type>
                <BOOL/>
              </type>
            </variable>
          </inputVars>
          <outputVars>
            <variable name="shut">
              <type>
                <BOOL/>
              </type>
            </variable>
          </outputVars>
          <localVars>
            <variable name="bins_count_before">
              <type>
                <array>
                  <dimension lower="0" upper="1"/>
                  <baseType>
                    <INT/>
                  </baseType>
                </array>
              </type>
            </variable>
            <variable name="bins_count_step1">
              <type>
                <array>
                  <dimension lower="0" upper="1"/>
                  <baseType>
                    <INT/>
                  </baseType>
                </array>
              </type>
            </variable>
            <variable name="bins_count">
              <type>
                <array>
                  <dimension lower="0" upper="1"/>
                  <baseType>
                    <INT/>
                  </baseType>
                </array>
              </type>
            </variable>
            <variable name="bins_full">
              <type>
                <array>
                  <dimension lower="0" upper="1"/>
                  <baseType>
                    <BOOL/>
                  </baseType>
                </array>
              </type>
            </variable>
            <variable name="i">
              <type>
                <INT/>
              </type>
            </variable>
            <variable name="spare_count">
              <type>
                <INT/>
              </type>
            </variable>
            <variable name="bins_full_step1">
              <type>
                <array>
                  <dimension lower="0" upper="1"/>
                  <baseType>
                    <BOOL/>
                  </baseType>
                </array>
              </type>
            </variable>
            <variable name="bins_index">
              <type>
                <DINT/>
              </type>
            </variable>
            <variable name="bins_index_2">
              <type>
                <DINT/>
              </type>
            </variable>
            <variable name="index">
              <type>
                <DINT/>
              </type>
            </variable>
            <variable name="bins_count_before_at">
              <type>
                <INT/>
              </type>
            </variable>
            <variable name="bins_full_step1_at">
              <type>
                <BOOL/>
              </type>
            </variable>
          </localVars>
        </interface>
        <body>
          <ST>
            <xhtml:p>i := 3;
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
    IF INT_TO_DINT(chosen) - 1 &gt;= 0 AND INT_TO_DINT(chosen) - 1 &lt; 2 THEN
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
  IF index &gt;= 1 THEN
    IF index - 1 &gt;= 0 THEN
      bins_full_step1[index] := bins_count_step1[1] &gt;= 2;
    ELSE
      bins_full_step1[index] := FALSE;
    END_IF;
  ELSE
    IF index &lt; 1 THEN
      bins_full_step1[index] := bins_count_step1[0] &gt;= 2;
    ELSE
      bins_full_step1[index] := FALSE;
    END_IF;
  END_IF;
  bins_full[index] := bins_full_step1[index];
END_FOR;
IF INT_TO_DINT(chosen) - 1 &gt;= 0 AND INT_TO_DINT(chosen) - 1 &lt; 2 THEN
  bins_full_step1_at := bins_full_step1[INT_TO_DINT(chosen) - 1];
ELSE
  bins_full_step1_at := FALSE;
END_IF;
shut := bins_full_step1_at OR spare_full;

(* For the next scan. *)
FOR index := 0 TO 1 DO
  bins_count_before[index] := bins_count[index];
END_FOR;</xhtml:p>
          </ST>
        </body>
        <documentation>
          <xhtml:p>Gate</xhtml:p>
        </documentation>
      </pou>
    </pous>
  </types>
  <instances>
    <configurations>
      <configuration name="Config0">
        <resource name="Res0">
          <task name="task0" priority="0" interval="T#10ms">
            <pouInstance name="instance0" typeName="PRG_gate"/>
          </task>
        </resource>
      </configuration>
    </configurations>
  </instances>
</project>
