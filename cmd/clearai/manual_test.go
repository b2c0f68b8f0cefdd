package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/invopop/jsonschema"
	validator "github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/sebdah/goldie/v2"
	"github.com/spf13/pflag"

	"clearai/fold"
	"clearai/fold/ledger"
	"clearai/ingest/event"
)

// expectDoc compares a generated page of the manual; -update rewrites it.
func expectDoc(t *testing.T, name string, content []byte) {
	t.Helper()
	goldie.New(t, goldie.WithFixtureDir("../../docs"), goldie.WithNameSuffix("")).Assert(t, name, content)
}

func TestTheManualListsEveryRule(t *testing.T) {
	page := bytes.NewBufferString(`# Rules

A finding is something about the work that needs a person. Each comes from one of
these rules. [Checking](checking.md) says how to change a rule's severity and how
to waive one finding.
`)
	for _, r := range fold.Rules() {
		if r.Summary == "" || r.Advice == "" {
			t.Errorf("the rule %s does not say what it means and what to do", r.Name)
		}
		fmt.Fprintf(page, "\n## %s\n\nDefault severity: %s. %s\n\n**What to do:** %s\n", r.Name, r.Severity, r.Summary, r.Advice)
	}
	expectDoc(t, "rules.md", page.Bytes())
}

func TestTheSchemaDescribesTheLedger(t *testing.T) {
	reflector := jsonschema.Reflector{
		Anonymous:                 true,
		ExpandedStruct:            true,
		AllowAdditionalProperties: true,
		Mapper: func(t reflect.Type) *jsonschema.Schema {
			if t == reflect.TypeFor[event.Int]() {
				return &jsonschema.Schema{Type: "integer"}
			}
			return nil
		},
	}
	t.Run("comments", func(t *testing.T) {
		t.Chdir("../..")
		must(reflector.AddGoComments("clearai", "./fold/ledger"))
	})
	schema := reflector.Reflect(&ledger.Ledger{})
	schema.Title = "ledger.json"
	data, err := json.MarshalIndent(schema, "", "  ")
	must(err)
	expectDoc(t, "ledger.schema.json", append(data, '\n'))

	compiled, err := validator.NewCompiler().Compile("../../docs/ledger.schema.json")
	must(err)
	p := demoProject(t)
	p.commit("Start")
	instance, err := validator.UnmarshalJSON(strings.NewReader(p.expect(0, "fold").stdout))
	p.check(err)
	p.check(compiled.Validate(instance))
}

func TestTheManualNamesEveryCommandAndFlag(t *testing.T) {
	page, err := os.ReadFile("../../docs/commands.md")
	must(err)
	for _, cmd := range newApp(nil, nil, nil).rootCommand().Commands() {
		names := []string{"clearai " + cmd.Name()}
		cmd.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, "--"+f.Name) })
		for _, name := range names {
			if !bytes.Contains(page, []byte(name)) {
				t.Errorf("docs/commands.md does not name %s", name)
			}
		}
	}
}

func TestTheManualHasNoDeadLink(t *testing.T) {
	pages, err := filepath.Glob("../../docs/*.md")
	must(err)
	readme, err := os.ReadFile("../../README.md")
	must(err)
	code, link := regexp.MustCompile("(?s)```.*?```|`[^`]*`"), regexp.MustCompile(`\]\(([^):#]+)[)#]`)
	for _, page := range append(pages, "../../README.md") {
		if name, isDoc := strings.CutPrefix(filepath.ToSlash(page), "../../docs/"); isDoc && !bytes.Contains(readme, []byte("(docs/"+name+")")) {
			t.Errorf("the README does not list %s", name)
		}
		content, err := os.ReadFile(page)
		must(err)
		for _, match := range link.FindAllSubmatch(code.ReplaceAll(content, nil), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), string(match[1]))); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
}
