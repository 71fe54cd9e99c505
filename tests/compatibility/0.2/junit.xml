<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="scanloop" tests="4" failures="0" errors="0" time="0.002">
  <testsuite name="latch.yaml" tests="4" failures="0" errors="0" time="0.002">
    <testcase name="it starts" classname="latch.yaml" file="latch.yaml" line="11" time="0.000">
    </testcase>
    <testcase name="the rewrite changed nothing" classname="latch.yaml" file="latch.yaml" line="13" time="0.001">
    </testcase>
    <testcase name="only stop stops it" classname="latch.yaml" file="latch.yaml" line="15" time="0.001">
    </testcase>
    <testcase name="stop alone does not start it" classname="latch.yaml" file="latch.yaml" line="18" time="0.000">
    </testcase>
  </testsuite>
</testsuites>
