<?xml version="1.0" encoding="utf-8"?><testsuites><testsuite name="pytest" errors="1" failures="1" skipped="2" tests="6" time="0.016" timestamp="2027-01-01T21:37:30.917895"><testcase classname="test_kiln" name="test_ramp" time="0.000" /><testcase classname="test_kiln" name="test_soak[6]" time="0.000" /><testcase classname="test_kiln" name="test_soak[10]" time="0.000"><failure message="AssertionError: 温度太高&#10;assert 10 &lt; 10">cone = 10

    @pytest.mark.parametrize("cone", [6, 10])
&gt;   def test_soak(cone): assert cone &lt; 10, "温度太高"
E   AssertionError: 温度太高
E   assert 10 &lt; 10

test_kiln.py:4: AssertionError</failure></testcase><testcase classname="test_kiln" name="test_vent" time="0.000"><skipped type="pytest.xfail" message="" /></testcase><testcase classname="test_kiln" name="test_cool" time="0.000"><skipped type="pytest.skip" message="needs a sensor">/kiln/test_kiln.py:7: needs a sensor</skipped></testcase><testcase classname="test_kiln.TestLoad" name="test_shelf" time="0.000"><error message="failed on setup with &quot;OSError: no shelf&quot;">@pytest.fixture
&gt;   def shelf(): raise OSError("no shelf")
E   OSError: no shelf

test_kiln.py:10: OSError</error></testcase></testsuite></testsuites>