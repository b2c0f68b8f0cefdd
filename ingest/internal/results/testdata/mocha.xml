<testsuite name="Mocha Tests" tests="3" failures="0" errors="1" skipped="1" timestamp="Fri, 01 Jan 2027 21:37:31 GMT" time="0.002">
<testcase classname="kiln" name="ramps" file="/kiln/k.js" time="0"/>
<testcase classname="kiln" name="soaks" file="/kiln/k.js" time="0.001"><failure>Expected values to be strictly equal:

9 !== 10


      + expected - actual

      -9
      +10
      
AssertionError [ERR_ASSERTION]: Expected values to be strictly equal:

9 !== 10

    at Context.&#x3C;anonymous&#x3E; (k.js:2:74)
    at process.processImmediate (node:internal/timers:483:21)</failure></testcase>
<testcase classname="kiln" name="cools" file="/kiln/k.js" time="0"><skipped/></testcase>
</testsuite>
