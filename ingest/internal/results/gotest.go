package results

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"clearai/ingest/event"
)

// goEvent is a line of `go test -json`; see `go doc cmd/test2json`.
type goEvent struct {
	Action, Package, Test, Output string
	// ImportPath names what a build event is about, and FailedBuild the build
	// that made a package fail.
	ImportPath, FailedBuild string
}

var goOutcomes = map[string]string{"pass": event.TestPassed, "fail": event.TestFailed, "skip": event.TestSkipped}

// goPackage is a package whose tests are under way.
type goPackage struct {
	// running holds the output of each test that has no outcome yet.
	running map[string][]string
	output  []string
	failed  bool // one of its tests did
}

// goRun follows the packages of one file, whose events interleave.
type goRun struct {
	tests  []event.Test
	open   map[string]*goPackage
	builds map[string][]string // the compiler's output, by import path
	// broken holds the line of each failed build that no package has answered for.
	broken map[string]int
}

func parseGoTest(lines []line, _ int) ([]event.Test, error) {
	run := goRun{open: map[string]*goPackage{}, builds: map[string][]string{}, broken: map[string]int{}}
	for _, l := range lines {
		text := strings.TrimSpace(l.text)
		var e goEvent
		switch {
		case strings.HasPrefix(text, "{"):
			if err := json.Unmarshal([]byte(text), &e); err != nil {
				return nil, fmt.Errorf("line %d: it is cut short, or is no event of `go test -json`: %w", l.number, err)
			}
			run.take(e, l.number)
		case strings.HasPrefix(text, "FAIL\t"): // before Go 1.24, a failed build is plain text
			run.add(strings.Fields(text)[1], "", event.TestFailed, []string{text}, l.number)
		}
	}
	if unfinished := slices.Sorted(maps.Keys(run.open)); len(unfinished) > 0 {
		return nil, cutShort(lines[len(lines)-1].number, "the package "+unfinished[0]+" has no outcome")
	}
	for _, path := range slices.Sorted(maps.Keys(run.broken)) {
		run.add(path, "", event.TestFailed, run.builds[path], run.broken[path])
	}
	return run.tests, nil
}

func (r *goRun) take(e goEvent, at int) {
	switch e.Action {
	case "":
		return // another program's JSON
	case "build-output":
		r.builds[e.ImportPath] = append(r.builds[e.ImportPath], e.Output)
		return
	case "build-fail":
		r.broken[e.ImportPath] = at
		return
	}
	if r.open[e.Package] == nil {
		r.open[e.Package] = &goPackage{running: map[string][]string{}}
	}
	p, outcome := r.open[e.Package], goOutcomes[e.Action]
	switch {
	case e.Test == "" && outcome == "":
		p.output = append(p.output, e.Output)
	case e.Test == "":
		r.end(e, p, at)
	case outcome != "":
		r.add(e.Package, e.Test, outcome, p.running[e.Test], at)
		p.failed = p.failed || outcome == event.TestFailed
		delete(p.running, e.Test)
	case e.Action == "run":
		p.running[e.Test] = nil
	default:
		if output, running := p.running[e.Test]; running {
			p.running[e.Test] = append(output, e.Output)
		}
	}
}

// end closes a package. If it failed, so did the tests that a panic or a
// timeout left running, and with no failed test the failure is its own.
func (r *goRun) end(e goEvent, p *goPackage, at int) {
	delete(r.open, e.Package)
	delete(r.broken, e.FailedBuild)
	if e.Action != "fail" {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(p.running)) {
		r.add(e.Package, name, event.TestFailed, p.running[name], at)
	}
	if !p.failed && len(p.running) == 0 {
		r.add(e.Package, "", event.TestFailed, slices.Concat(r.builds[e.FailedBuild], p.output), at)
	}
}

func (r *goRun) add(pkg, name, outcome string, output []string, at int) {
	t := event.Test{Name: cmp.Or(name, pkg), Suite: pkg, Outcome: outcome, Line: at}
	if outcome == event.TestFailed {
		said := slices.DeleteFunc(output, isGoFraming)
		t.Message = strings.TrimSpace(plain(strings.Join(said, "")))
	}
	r.tests = append(r.tests, t)
}

// isGoFraming reports whether a line of output only restates the events.
func isGoFraming(output string) bool {
	output = strings.TrimSpace(output)
	return strings.HasPrefix(output, "=== ") || strings.HasPrefix(output, "--- FAIL") || strings.HasPrefix(output, "# ")
}
