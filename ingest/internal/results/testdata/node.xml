<?xml version="1.0" encoding="utf-8"?>
<testsuites>
	<testcase name="ramps up" time="0.000772" classname="test"/>
	<testsuite name="soak" time="0.001284" disabled="0" errors="0" tests="3" failures="1" skipped="1">
		<testcase name="holds #1" time="0.000105" classname="test"/>
		<testcase name="holds long" time="0.000801" classname="test" failure="held 9 minutes,ok 1 - want 109 !== 10">
			<failure type="testCodeFailure" message="held 9 minutes,ok 1 - want 109 !== 10">
Error [ERR_TEST_FAILURE]: held 9 minutes,
ok 1 - want 10

9 !== 10

    at async Promise.all (index 0) {
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: AssertionError [ERR_ASSERTION]: held 9 minutes,
  ok 1 - want 10
  
  9 !== 10
  
      at TestContext.&lt;anonymous> (/kiln/kiln.test.js:5:33)
      at Test.runInAsyncScope (node:async_hooks:206:9)
      at Test.run (node:internal/test_runner/test:796:25)
      at Suite.processPendingSubtests (node:internal/test_runner/test:526:18)
      at Test.postRun (node:internal/test_runner/test:889:19)
      at Test.run (node:internal/test_runner/test:835:12)
      at async Promise.all (index 0)
      at async Suite.run (node:internal/test_runner/test:1135:7)
      at async Test.processPendingSubtests (node:internal/test_runner/test:526:7) {
    generatedMessage: false,
    code: 'ERR_ASSERTION',
    actual: 9,
    expected: 10,
    operator: 'strictEqual'
  }
}
			</failure>
		</testcase>
		<testcase name="holds overnight" time="0.000072" classname="test">
			<skipped type="skipped" message="true"/>
		</testcase>
	</testsuite>
	<testsuite name="cooling" time="0.000128" disabled="0" errors="0" tests="1" failures="0" skipped="1">
		<testcase name="cools" time="0.000067" classname="test">
			<skipped type="skipped" message="true"/>
		</testcase>
	</testsuite>
	<testcase name="vents" time="0.000056" classname="test" failure="later">
		<skipped type="todo" message="true"/>
		<failure type="testCodeFailure" message="later">
[Error [ERR_TEST_FAILURE]: later] {
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: Error: later
      at TestContext.&lt;anonymous> (/kiln/kiln.test.js:9:43)
      at Test.runInAsyncScope (node:async_hooks:206:9)
      at Test.run (node:internal/test_runner/test:796:25)
      at Test.processPendingSubtests (node:internal/test_runner/test:526:18)
      at Suite.postRun (node:internal/test_runner/test:889:19)
      at Suite.run (node:internal/test_runner/test:1150:10)
      at async Test.processPendingSubtests (node:internal/test_runner/test:526:7)
}
		</failure>
	</testcase>
	<!-- tests 6 -->
	<!-- suites 2 -->
	<!-- pass 2 -->
	<!-- fail 1 -->
	<!-- cancelled 0 -->
	<!-- skipped 2 -->
	<!-- todo 1 -->
	<!-- duration_ms 73.605552 -->
</testsuites>
