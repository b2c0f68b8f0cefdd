//go:build linux

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"clearai/fixtures"
)

// notRun are the manual's commands that a test cannot run, each with the reason.
var notRun = map[string]string{
	"go install ./cmd/clearai": "the test's own program stands in for the installed one",
	"go test ./...":            "it is the command that runs this test",
}

// example is a command that a page shows.
type example struct {
	command string
	// exitCode comes from a comment such as "# exits 1".
	exitCode int
	// output is what the page shows of it. Nil means that it shows no output.
	output *regexp.Regexp
}

var (
	codeBlock   = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```")
	prompt      = regexp.MustCompile(`(?m)^\$ `)
	exitComment = regexp.MustCompile(`^exits (\d+)`)
)

// examples returns the commands of a page. An sh block has one on each line. In a
// console block, each follows "$ " and is followed by its output.
func examples(t *testing.T, page string) []example {
	var found []example
	for _, block := range codeBlock.FindAllStringSubmatch(page, -1) {
		switch language, body := block[1], block[2]; language {
		case "sh":
			for line := range strings.Lines(body) {
				found = append(found, parseExample(line))
			}
		case "console":
			for _, shown := range prompt.Split(body, -1)[1:] {
				line, output, _ := strings.Cut(shown, "\n")
				e := parseExample(line)
				e.output = outputPattern(output)
				found = append(found, e)
			}
		default:
			t.Errorf("this block is neither sh nor console, so nothing checks it:\n%s", body)
		}
	}
	return found
}

func parseExample(line string) example {
	command, comment, _ := strings.Cut(line, " # ")
	e := example{command: strings.TrimSpace(command)}
	if match := exitComment.FindStringSubmatch(comment); match != nil {
		e.exitCode, _ = strconv.Atoi(match[1]) // the pattern admits only digits
	}
	return e
}

// outputPattern matches the whole output. A line that is only "…" stands for any
// number of lines, and a "…" within a line for any text on that line.
func outputPattern(shown string) *regexp.Regexp {
	var pattern strings.Builder
	for line := range strings.Lines(shown) {
		if line == "…\n" {
			pattern.WriteString(`(?:.*\n)*`)
		} else {
			pattern.WriteString(strings.ReplaceAll(regexp.QuoteMeta(line), "…", ".*"))
		}
	}
	return regexp.MustCompile("^" + pattern.String() + "$")
}

func TestTheReadmeAndTheGuidesShowWhatTheirCommandsDo(t *testing.T) {
	guides, err := filepath.Glob("../../docs/guide-*.md")
	must(err)
	if len(guides) == 0 {
		t.Fatal("there is no guide")
	}
	for _, name := range append(guides, "../../README.md") {
		t.Run(filepath.Base(name), func(t *testing.T) {
			page, err := os.ReadFile(name)
			must(err)
			shell := newReadersShell(t)
			for _, e := range examples(t, strings.ReplaceAll(string(page), "/tmp/", t.TempDir()+"/")) {
				shell.follow(e)
			}
		})
	}
}

// newReadersShell returns a shell in which clearai is installed.
func newReadersShell(t *testing.T) *ciShell {
	archive, _ := ciArchive(t)
	s := newCIShell(t)
	s.run(fmt.Sprintf(`tar -xzf '%s' -C "$HOME" --strip-components=1`, archive))
	s.env["PATH"] = s.env["HOME"] + ":" + s.env["PATH"]
	return s
}

// follow does what the reader of a page would, and compares the outcome with the page.
func (s *ciShell) follow(e example) {
	if reason, skipped := notRun[e.command]; skipped {
		s.t.Logf("%s is not run: %s", e.command, reason)
		return
	}
	if dir, ok := strings.CutPrefix(e.command, "cd "); ok {
		s.dir = dir
		return
	}
	// That program is this one call, which needs no compiler.
	if dir, ok := strings.CutPrefix(e.command, "go run ./fixtures/repository "); ok {
		must(fixtures.WriteRepository(dir))
		return
	}
	if _, err := exec.LookPath("python3"); err != nil && strings.Contains(e.command, "python3") {
		s.t.Skipf("%s needs python3", e.command)
	}
	output, exitedAsShown := s.try(fmt.Sprintf("set +e; %s; test $? = %d", e.command, e.exitCode))
	if !exitedAsShown {
		s.t.Fatalf("%s did not exit %d:\n%s", e.command, e.exitCode, output)
	}
	if e.output != nil && !e.output.MatchString(output) {
		s.t.Errorf("%s printed something else than the page shows:\n%s", e.command, output)
	}
}
