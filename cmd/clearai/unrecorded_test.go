package main

import "testing"

func TestAPassDoesNotBackLinesThatNoEditRemoved(t *testing.T) {
	p := newPullRequest(t)
	p.agent("s1", "Add a soak time, and raise the limit of the ramp.", func(a agent) {
		a.write("soak.go", soakCode)
		a.replace("ramp.go", "\treturn min(rate, 150)", "\treturn min(rate, 175)")
		a.test(true)
	})
	p.expect(0, "save")
	p.home = t.TempDir()
	p.replace("ramp.go", "\treturn int(degrees + 0.5)\n}", "\treturn int(degrees + 0.5)\n  }")
	p.expectFiles("", "ramp.go 1/2 passed s1", "soak.go 4/4 passed s1")

	p.replace("ramp.go", "\treturn int(degrees + 0.5)\n", "")
	p.replace("soak.go", "\treturn cone * minutesPerCone\n", "")
	p.expectFiles("", "ramp.go 1/2 unknown s1", "soak.go 3/3 unknown s1")
}
