package site

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"clearai/fold/ledger"
	"clearai/ingest"
	"clearai/ingest/event"
)

// TestClearAICorpus matches every figure of each recorded run, from its log
// alone and from its log together with its clear/ folder.
func TestClearAICorpus(t *testing.T) {
	corpus := os.Getenv("CLEARAI_CORPUS")
	if corpus == "" {
		t.Skip("CLEARAI_CORPUS is not set")
	}
	runs, _ := filepath.Glob(filepath.Join(corpus, "clearai", "logs", "*", "expected.json"))
	if len(runs) == 0 {
		t.Fatal("the corpus has no ClearAI run")
	}
	for _, file := range runs {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		expected, dir := gjson.ParseBytes(data), filepath.Dir(file)
		log := filepath.Join(dir, expected.Get("log").Str)
		for _, path := range []string{log, dir} {
			l, _ := foldClearAI(t, path)
			got := clearAIFigures(l)
			got.addStream(t, log)
			for name, figure := range expected.Map() {
				if name != "log" {
					got.match(t, filepath.Base(path), name, figure.Get("value"))
				}
			}
			for _, f := range l.Findings {
				if f.Severity != ledger.Note {
					t.Errorf("%s: unexpected %s: %s", path, f.Rule, f.Message)
				}
			}
		}
	}
}

// figures holds lists of ids, and single values under "list/id/field" or "group/name".
type figures struct {
	lists  map[string][]string
	values map[string]string
	counts map[string]int
}

func detailOf(details []ledger.Detail, name string) string {
	if i := slices.IndexFunc(details, func(d ledger.Detail) bool { return d.Name == name }); i >= 0 {
		return details[i].Value
	}
	return ""
}

func (f figures) add(list, id string, fields ...string) {
	f.lists[list] = append(f.lists[list], id)
	for i := 0; i < len(fields); i += 2 {
		f.values[list+"/"+id+"/"+fields[i]] = fields[i+1]
	}
}

func clearAIFigures(l *ledger.Ledger) figures {
	f := figures{map[string][]string{}, map[string]string{}, map[string]int{"evidence_count": len(l.Evidence), "entities": len(l.Ontology.Entities)}}
	for _, task := range l.Tasks {
		if task.Kind != ledger.TaskGoal {
			continue
		}
		f.add("goals", task.ID, "status", task.Status, "revision", detailOf(task.Details, "revision"))
		for _, s := range task.Steps {
			f.counts["plan_steps"]++
			f.counts[s.Status+"_steps"]++
		}
	}
	hypothesisOf := f.addClaims(l)
	for _, e := range l.Evidence {
		f.add("evidence", e.ID, "verdict", e.Verdict, "level", e.Level, "hypothesis", hypothesisOf[e.Key],
			"step", detailOf(e.Details, "step"), "evaluator", detailOf(e.Details, "evaluator"))
	}
	for _, item := range l.Items {
		f.addItem(item)
	}
	for _, c := range l.Ontology.Concepts {
		f.add("concepts", c.ID)
	}
	for _, p := range l.Ontology.Predicates {
		f.add("predicates", p.ID)
	}
	for _, e := range l.Ontology.Entities {
		f.counts["entity_relations"] += len(e.Assertions)
	}
	for _, c := range l.Conflicts {
		f.add("conflicts", c.Key)
	}
	return f
}

func (f figures) addClaims(l *ledger.Ledger) (hypothesisOf map[string]string) {
	hypothesisOf = map[string]string{}
	groups := map[string]string{"credible": "已验证 (verified)", "refuted": "已推翻 (refuted)"}
	for _, c := range l.Claims {
		switch c.Kind {
		case ledger.ClaimHypothesis:
			f.add("hypotheses", c.ID, "status", c.Status, "supported_level", c.Level,
				"card_group", groups[detailOf(c.Details, "trust")], "retests", detailOf(c.Details, "retests"))
			f.counts["hypothesis_assertions/"+c.ID] = len(c.Assertions)
			for _, key := range c.Evidence {
				hypothesisOf[key] = c.ID
			}
		case ledger.ClaimFact:
			for list, in := range map[string]bool{
				"facts_all": true, "facts_promoted": c.Task != "", "facts_from_earlier_session": c.Task == "",
				"facts_retracted": c.Standing == ledger.Withdrawn, "facts_with_assertions": len(c.Assertions) > 0,
			} {
				if in {
					f.add(list, c.ID)
				}
			}
		}
	}
	return hypothesisOf
}

func (f figures) addItem(item ledger.Item) {
	switch {
	case item.Kind == "lesson":
		f.add("lessons", item.ID)
	case item.Kind == "anomaly":
		f.counts["anomalies/"+item.Status]++
		if detailOf(item.Details, "raised-by") == "evaluator" {
			f.counts["anomalies/raised_by_audit"]++
		}
	case item.Kind == "audit" && item.Status == "reused":
		f.counts["audits/reused"]++
	case item.Kind == "audit":
		f.counts["audits/dispatched"]++
		if item.Status != "pending" {
			f.counts["audits/settled"]++
		}
	default:
		f.counts[item.Kind+"s"]++
	}
}

// addStream counts the log's lines, and its mutations by their carrier.
func (f figures) addStream(t *testing.T, log string) {
	t.Helper()
	inputs, err := ingest.Discover(t.Context(), ingest.Options{Project: t.TempDir(), Paths: []string{log}, Getenv: os.Getenv})
	if err != nil {
		t.Fatal(err)
	}
	defer inputs.Close()
	groups := map[string]string{event.CarrierResult: "mutations_in_tool_results/", event.CarrierMessage: "mutations_in_message_sections/"}
	i := slices.IndexFunc(inputs.Sources, func(s *ingest.Source) bool { return s.Header.Content == event.ContentSession })
	_, err = inputs.Sources[i].Read(t.Context(), ingest.Want{}, func(e *event.Event) error {
		f.counts["lines"] = max(f.counts["lines"], e.Line)
		if e.Record != nil {
			for _, m := range gjson.ParseBytes(e.Record.Data).Array() {
				f.counts[groups[e.Record.Carrier]+m.Get("t").Str]++
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func (f figures) match(t *testing.T, run, name string, want gjson.Result) {
	t.Helper()
	same := func(what, got, want string) {
		if got != want {
			t.Errorf("%s: %s is %s, want %s", run, what, got, want)
		}
	}
	switch {
	case want.IsArray():
		var ids []string
		for _, item := range want.Array() {
			if !item.IsObject() {
				ids = append(ids, item.Str)
			}
			for field, value := range item.Map() {
				if key := name + "/" + item.Get("id").Str + "/" + field; field == "id" {
					ids = append(ids, value.Str)
				} else {
					same(key, f.values[key], value.String())
				}
			}
		}
		same(name, fmt.Sprint(slices.Sorted(slices.Values(f.lists[name]))), fmt.Sprint(slices.Sorted(slices.Values(ids))))
	case want.IsObject():
		for field, value := range want.Map() {
			f.match(t, run, name+"/"+field, value)
		}
		for key, count := range f.counts {
			if field, ok := strings.CutPrefix(key, name+"/"); ok && !want.Map()[field].Exists() {
				same(key, strconv.Itoa(count), "0")
			}
		}
	default:
		same(name, strconv.Itoa(f.counts[name]), want.Raw)
	}
}
