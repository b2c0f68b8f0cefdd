package site

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"clearai/fold/ledger"
	"clearai/site/settings"
)

// foldClearAI folds paths from an empty project, away from any agent's home.
func foldClearAI(t *testing.T, paths ...string) (*ledger.Ledger, []byte) {
	t.Helper()
	for _, name := range []string{"HOME", "USERPROFILE", "DSH_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME"} {
		t.Setenv(name, t.TempDir())
	}
	var out bytes.Buffer
	if _, err := Fold(t.Context(), settings.Options{Project: t.TempDir(), Paths: paths, NoCache: true}, &out); err != nil {
		t.Fatal(err)
	}
	var l ledger.Ledger
	if err := json.Unmarshal(out.Bytes(), &l); err != nil {
		t.Fatal(err)
	}
	return &l, out.Bytes()
}

// writeClearAILog writes a DSH log whose mutations, JSON with single quotes,
// travel by each of the plugin's carriers in turn.
func writeClearAILog(t *testing.T, dir, id, cwd string, start int64, mutations ...string) string {
	t.Helper()
	lines := []string{fmt.Sprintf(`{"type":"session","version":4,"id":%q,"cwd":%q,"createdAt":%d}`, id, cwd, start)}
	for i, m := range mutations {
		m = strings.ReplaceAll(m, "'", `"`)
		section, _ := json.Marshal(`{"mutations":[` + m + `]}`)
		message := `{"role":"user","content":[],"source":{"kind":"plugin:clearai","sections":[{"name":"clearai/mutations","text":` + string(section) + `}]}}`
		carrier := [][2]string{
			{"tool/result", `{"callId":"c","meta":{"kind":"clearai","v":1,"mutations":[` + m + `]}}`},
			{"user/message", message},
			{"hook/result", `{"point":"ClearAIFact","handlerId":"clearai-fact-1","notice":` + message + `}`},
			{"clearai/facts", message},
		}[i%4]
		lines = append(lines, fmt.Sprintf(`{"type":%q,"seq":%d,"time":%d,"data":%s}`, carrier[0], i, start+int64(i), carrier[1]))
	}
	file := filepath.Join(dir, id+".jsonl")
	if err := os.WriteFile(file, []byte(strings.Join(lines, "\n")+"\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	return file
}

const (
	pumpTerm      = `{'t':'ontology/term_added','id':'pump','label':'泵','gloss':'moves water'}`
	massPredicate = `{'t':'ontology/predicate_added','id':'mass','label':'mass','range':{'form':'quantity'},'functional':true}`
)

func massFact(id, subject, object string) string {
	return fmt.Sprintf(`{'t':'fact/promoted','id':'%s','text':'fact %[1]s','level':'L3','assertions':[{'subject':{'id':'%s','type':'pump'},'predicate':'mass','object':%s}]}`, id, subject, object)
}

func kilograms(n int) string { return fmt.Sprintf(`{'kind':'quantity','value':%d,'unit':'kg'}`, n) }

// randomMutations makes a session whose ids and subjects collide with others'.
func randomMutations(r *rand.Rand) []string {
	mutations := []string{pumpTerm, massPredicate}
	for range 12 {
		n := r.IntN(4)
		mutations = append(mutations, []string{
			fmt.Sprintf(`{'t':'goal/set','id':'g%d','claim':'goal','revision':%d,'hypotheses':[{'id':'h%[1]d','claim':'guess'}]}`, n, r.IntN(3)),
			fmt.Sprintf(`{'t':'evidence/recorded','id':'e%d','step':'goal:g%[1]d','hypothesis':'h%[1]d','verdict':'%s','level':'L2'}`, n, []string{"support", "refute"}[r.IntN(2)]),
			massFact(fmt.Sprint("f", r.IntN(12)), fmt.Sprint("p", n%2), kilograms(12+n)),
			massFact(fmt.Sprint("f", r.IntN(12)), "p0", kilograms(12+n)),
			fmt.Sprintf(`{'t':'fact/reviewed','fact':'f%d','decision':'%s'}`, r.IntN(12), []string{"kept", "retracted"}[r.IntN(2)]),
			fmt.Sprintf(`{'t':'ontology/term_revised','id':'pump','gloss':'wording %d'}`, n),
			fmt.Sprintf(`{'t':'entity/registered','id':'p%d','type':'pump','label':'Pump %d'}`, n, r.IntN(9)),
			fmt.Sprintf(`{'t':'audit/dispatched','id':'a%d','step':'goal:g%[1]d'}`, n),
			fmt.Sprintf(`{'t':'workspace/synced','changes':[{'path':'clear/knowledge/lessons/l.json','data':{'id':'l','text':'lesson %d'}}]}`, n),
		}[r.IntN(9)])
	}
	return mutations
}

func TestOrderOfFilesDoesNotChangeTheLedger(t *testing.T) {
	conflicts := 0
	for seed := range uint64(8) {
		r, dir := rand.New(rand.NewPCG(seed, 1)), t.TempDir()
		var files []string
		for i := range 7 {
			// Several sessions start in the same millisecond, so that time cannot order them.
			start := 1790000000000 + 5*r.Int64N(3)
			files = append(files, writeClearAILog(t, dir, fmt.Sprint("s", i), fmt.Sprint("/ws/", r.IntN(2)), start, randomMutations(r)...))
		}
		l, want := foldClearAI(t, files...)
		conflicts += len(l.Conflicts)
		for range 4 {
			r.Shuffle(len(files), func(i, j int) { files[i], files[j] = files[j], files[i] })
			if _, got := foldClearAI(t, files...); !bytes.Equal(got, want) {
				t.Fatalf("seed %d: the order %v gives another ledger", seed, files)
			}
		}
	}
	if conflicts == 0 {
		t.Error("no seed joined facts across sessions")
	}
}

func TestAConflictAcrossLogsAndItsRetraction(t *testing.T) {
	dir := t.TempDir()
	first := writeClearAILog(t, dir, "a", "/ws", 1790000000000, pumpTerm, massPredicate, massFact("f1", "p1", kilograms(12)))
	second := writeClearAILog(t, dir, "b", "/ws", 1790000100000, massFact("f2", "p1", kilograms(14)))
	unrelated := writeClearAILog(t, dir, "c", "/elsewhere", 1790000200000, pumpTerm, massPredicate, massFact("f3", "p1", kilograms(16)))
	if l, _ := foldClearAI(t, first, second, unrelated); len(l.Conflicts) != 1 || len(l.Conflicts[0].Claims) != 2 {
		t.Errorf("conflicts: %+v", l.Conflicts)
	}
	gate, _ := json.Marshal(`[clearai·人门] {"action":"retract_fact","value":"f1"}`)
	third := filepath.Join(dir, "d.jsonl")
	content := `{"type":"session","version":4,"id":"d","cwd":"/ws"}` + "\n" +
		`{"type":"user/message","seq":0,"time":1790000300000,"data":{"role":"user","source":{"kind":"user"},"content":[{"type":"text","text":` + string(gate) + "}]}}\n"
	if err := os.WriteFile(third, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	l, _ := foldClearAI(t, first, second, third)
	if i := slices.IndexFunc(l.Claims, func(c ledger.Claim) bool { return c.ID == "f1" }); len(l.Conflicts) != 0 || l.Claims[i].Standing != ledger.Withdrawn {
		t.Errorf("after the retraction: %+v\n%+v", l.Conflicts, l.Claims)
	}
}

func TestRedactionChangesNoClearAIJudgement(t *testing.T) {
	owner := func(name string) string { return `{'kind':'statement','value':'` + name + `@kiln-works.net'}` }
	dir := t.TempDir()
	values := writeClearAILog(t, dir, "a", "/a", 1790000000000, pumpTerm, massPredicate,
		massFact("f1", "p1", owner("ana")), massFact("f2", "p1", owner("bob")),
		massFact("f3", "ana@kiln-works.net", kilograms(1)), massFact("f4", "bob@kiln-works.net", kilograms(2)))
	// The fingerprint is that of the gloss as it was written.
	gloss := writeClearAILog(t, dir, "b", "/b", 1790000000000,
		`{'t':'fact/promoted','id':'f5','text':'x','level':'L3','definitions':{'kiln':'fnv:0e63690e'}}`,
		`{'t':'workspace/synced','changes':[{'path':'clear/ontology/concepts/kiln.json','data':{'label':'Kiln','gloss':'ask ana@kiln-works.net'}}]}`)
	l, data := foldClearAI(t, values, gloss)
	if bytes.Contains(data, []byte("ana@")) {
		t.Fatal("the address was not redacted, so this test shows nothing")
	}
	for _, c := range l.Claims {
		want := ledger.Supported
		if c.ID == "f1" || c.ID == "f2" {
			want = ledger.Contested
		}
		if c.Standing != want {
			t.Errorf("%s is %s: %s", c.ID, c.Standing, c.Reason)
		}
	}
}
