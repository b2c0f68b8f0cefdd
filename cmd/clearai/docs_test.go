package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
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

func TestTheManualAndTheStarterNameEverySetting(t *testing.T) {
	page, err := os.ReadFile("../../docs/configuration.md")
	must(err)
	starter, err := os.ReadFile("../../templates/init/clearai.yaml")
	must(err)
	// The type is internal to package site, so its source is read.
	source, err := os.ReadFile("../../site/internal/config/config.go")
	must(err)
	for _, match := range regexp.MustCompile(`yaml:"(\w+)"`).FindAllSubmatch(source, -1) {
		key := string(match[1])
		if !regexp.MustCompile(`\b` + key + "[`:.]").Match(page) {
			t.Errorf("docs/configuration.md does not name %s", key)
		}
		if !bytes.Contains(starter, []byte(key+":")) {
			t.Errorf("the clearai.yaml that init writes has no example of %s", key)
		}
	}
}

func TestTheManualHasNoDeadLink(t *testing.T) {
	pages, err := filepath.Glob("../../docs/*.md")
	must(err)
	readme, err := os.ReadFile("../../README.md")
	must(err)
	for _, page := range pages {
		if !bytes.Contains(readme, []byte("(docs/"+filepath.Base(page)+")")) {
			t.Errorf("the README does not list %s", page)
		}
	}
	code, link := regexp.MustCompile("(?s)```.*?```|`[^`]*`"), regexp.MustCompile(`\]\(([^):]+)\)`)
	for _, page := range append(pages, "../../README.md") {
		content, err := os.ReadFile(page)
		must(err)
		for _, match := range link.FindAllSubmatch(code.ReplaceAll(content, nil), -1) {
			file, anchor, _ := strings.Cut(string(match[1]), "#")
			target := filepath.Join(filepath.Dir(page), cmp.Or(file, filepath.Base(page)))
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if anchor != "" && !slices.Contains(headingAnchors(target), anchor) {
				t.Errorf("%s: %s has no heading #%s", page, target, anchor)
			}
		}
	}
}

// headingAnchors returns the anchors that git hosts give to the headings of a page.
func headingAnchors(page string) []string {
	content, err := os.ReadFile(page)
	must(err)
	punctuation := regexp.MustCompile(`[^\w -]`)
	var anchors []string
	for _, match := range regexp.MustCompile(`(?m)^#+ (.+)`).FindAllStringSubmatch(string(content), -1) {
		words := punctuation.ReplaceAllString(strings.ToLower(match[1]), "")
		anchors = append(anchors, strings.ReplaceAll(words, " ", "-"))
	}
	return anchors
}
