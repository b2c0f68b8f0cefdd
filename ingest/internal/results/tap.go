package results

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml"

	"clearai/ingest/event"
)

var (
	tapPoint     = regexp.MustCompile(`^(not )?ok(?:\s+(\d+)\b)?(?:\s+[-–—])?(?:\s+(.*))?$`)
	tapPlan      = regexp.MustCompile(`^1\.\.(\d{1,9})\s*(#.*)?$`)
	tapDirective = regexp.MustCompile(`(?i)(^|\s)#\s*(skip\S*|todo\b|time=)`)
	tapEscapes   = strings.NewReplacer(`\#`, "#", `\\`, `\`)
	tapPosition  = regexp.MustCompile(`(:\d+)+$`)
)

// subtestIndent is how much further sub-tests are indented.
const subtestIndent = 4

// tapLevel is the tests at one indentation: those of the file, or the
// sub-tests of the test point that follows them.
type tapLevel struct {
	indent int
	tests  []event.Test
	// planned adds up the plans, since runs may have been joined in one file.
	points, planned int
	planAt          int // the line of the last plan; 0 without one
}

// tapRun follows one file. Its levels are the open ones, outermost first.
type tapRun struct {
	levels []*tapLevel
}

func parseTAP(lines []line, _ int) ([]event.Test, error) {
	top := &tapLevel{}
	run := tapRun{levels: []*tapLevel{top}}
	last, margin := lines[len(lines)-1].number, math.MaxInt
	for _, l := range lines {
		if text := strings.TrimSpace(l.text); tapPlan.MatchString(text) || tapPoint.MatchString(text) {
			margin = min(margin, indentOf(l.text))
		}
	}
	for len(lines) > 0 {
		l := lines[0]
		lines = lines[1:]
		text := strings.TrimSpace(l.text)
		indent := max(0, indentOf(l.text)-margin)
		if strings.HasPrefix(text, "Bail out!") {
			return append(run.all(), event.Test{Name: "Bail out!", Outcome: event.TestFailed, Message: text, Line: l.number}), nil
		}
		if indent%subtestIndent != 0 {
			continue // Mocha indents the text of a failure, which may look like anything
		}
		if plan := tapPlan.FindStringSubmatch(text); plan != nil {
			n, _ := strconv.Atoi(plan[1]) // the pattern admits only a number
			level := run.level(indent)
			level.planned, level.planAt = level.planned+n, l.number
		} else if point := tapPoint.FindStringSubmatch(text); point != nil {
			var notes tapNotes
			notes, lines = cutNotes(lines)
			run.point(point, notes, indent, l.number)
		}
	}
	switch {
	case top.planAt == 0:
		return nil, cutShort(last, "it has no plan, such as 1..3")
	case top.points > top.planned:
		return nil, fmt.Errorf("line %d: %d tests were planned, but %d are reported", top.planAt, top.planned, top.points)
	}
	return run.all(), nil
}

func indentOf(text string) int { return len(text) - len(strings.TrimLeft(text, " \t")) }

// level returns the level of an indentation, which it opens if need be.
func (r *tapRun) level(indent int) *tapLevel {
	i, found := slices.BinarySearchFunc(r.levels, indent, func(l *tapLevel, indent int) int { return l.indent - indent })
	if !found {
		r.levels = slices.Insert(r.levels, i, &tapLevel{indent: indent})
	}
	return r.levels[i]
}

// closeBelow returns the tests of the levels that are indented further, and closes those.
func (r *tapRun) closeBelow(indent int) []event.Test {
	var tests []event.Test
	for len(r.levels) > 0 && r.levels[len(r.levels)-1].indent > indent {
		level := r.levels[len(r.levels)-1]
		r.levels = r.levels[:len(r.levels)-1]
		tests = append(level.tests, tests...)
		if level.points < level.planned {
			message := fmt.Sprintf("%d tests were planned, but only %d ran", level.planned, level.points)
			tests = append(tests, event.Test{Name: "1.." + strconv.Itoa(level.planned), Outcome: event.TestFailed, Message: message, Line: level.planAt})
		}
	}
	return tests
}

func (r *tapRun) all() []event.Test { return r.closeBelow(-1) }

// point takes a line "ok" or "not ok". One with sub-tests is no test itself,
// or a suite of skipped tests would pass; but a failure of its own counts.
func (r *tapRun) point(match []string, notes tapNotes, indent, at int) {
	t := event.Test{Name: match[3], File: notes.file(), Outcome: event.TestPassed, Line: at}
	failed, directive := match[1] != "", ""
	if found := tapDirective.FindStringSubmatchIndex(t.Name); found != nil {
		t.Name, directive = t.Name[:found[0]], strings.ToLower(t.Name[found[4]:found[5]])
	}
	level := r.level(indent)
	t.Name = cmp.Or(tapEscapes.Replace(t.Name), match[2], strconv.Itoa(level.points+1))
	excused := directive == "todo" || strings.HasPrefix(directive, "skip")
	if excused {
		t.Outcome = event.TestSkipped
	} else if failed {
		t.Outcome = event.TestFailed
		t.Message = notes.message()
	}
	tests := r.closeBelow(indent)
	for i := range tests {
		sub := &tests[i]
		sub.Suite = strings.TrimSuffix(t.Name+" > "+sub.Suite, " > ")
		if excused {
			sub.Outcome, sub.Message = event.TestSkipped, ""
		}
	}
	isGroup := len(tests) > 0 || notes["type"] == "suite"
	explained := slices.ContainsFunc(tests, func(sub event.Test) bool { return sub.Outcome == event.TestFailed })
	if !isGroup || t.Outcome != event.TestPassed && !explained && (failed || len(tests) == 0) {
		tests = append(tests, t)
	}
	level.tests = append(level.tests, tests...)
	level.points++
}

// tapNotes is the YAML block after a test point.
type tapNotes map[string]any

// cutNotes returns the block that the lines begin with, if any, and the lines after it.
func cutNotes(lines []line) (tapNotes, []line) {
	if len(lines) == 0 || strings.TrimSpace(lines[0].text) != "---" {
		return nil, lines
	}
	indent := indentOf(lines[0].text)
	var block strings.Builder
	for lines = lines[1:]; len(lines) > 0; lines = lines[1:] {
		text := strings.TrimRight(lines[0].text, " \t")
		if text != "" && (indentOf(text) < indent || text[indent:] == "...") {
			break
		}
		block.WriteString(text[min(indent, len(text)):] + "\n")
	}
	var notes tapNotes
	_ = yaml.Unmarshal([]byte(block.String()), &notes) // many runners write only something like YAML
	return notes, lines
}

func (n tapNotes) text(key string) string {
	text, _ := n[key].(string)
	return strings.TrimSpace(text)
}

func (n tapNotes) message() string { return cmp.Or(n.text("message"), n.text("error")) }

func (n tapNotes) file() string { return tapPosition.ReplaceAllString(n.text("location"), "") }
