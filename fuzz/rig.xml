<project xmlns="http://www.plcopen.org/xml/tc6_0201">
  <types>
    <pous>
      <pou name="main" pouType="program">
        <interface>
          <inputVars>
            <variable name="b"><type><BOOL/></type></variable>
            <variable name="i"><type><INT/></type></variable>
            <variable name="r"><type><REAL/></type></variable>
          </inputVars>
          <outputVars>
            <variable name="o"><type><BOOL/></type></variable>
            <variable name="n"><type><DINT/></type></variable>
          </outputVars>
          <localVars>
            <variable name="w"><type><WORD/></type></variable>
            <variable name="d"><type><TIME/></type></variable>
            <variable name="l"><type><LREAL/></type></variable>
            <variable name="t"><type><derived name="TON"/></type></variable>
            <variable name="a"><type><derived name="CTU"/></type></variable>
          </localVars>
        </interface>
        <body><ST><xhtml xmlns="http://www.w3.org/1999/xhtml">BODY</xhtml></ST></body>
      </pou>
    </pous>
  </types>
</project>
