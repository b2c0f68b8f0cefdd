package keptwiki

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

const (
	turn     = "raw/transcripts/turn.md"
	task     = "queries/fire-aa.md"
	conflict = "comparisons/conflict-bb.md"
)

func generated() files {
	return files{
		".gitattributes": "raw/** -text\n",
		"SCHEMA.md":      "## Tag Taxonomy\n- All: clay, request\n",
		"log.md":         "# Wiki Log\n\n## [2026-02-01] ingest | 2 new pages\n",
		"index.md": "# Wiki Index\n\n> Last updated: 2026-02-01 | Total pages: 2\n\n## Entities\n\n## Concepts\n\n" +
			"## Comparisons\n\n- [[conflict-bb|C]] — Open.\n\n## Queries\n\n- [[fire-aa|Fire]] — Active, for acme.\n",
		turn:     rawFile("generator: clearai\n", "Fire it for acme.\n"),
		task:     strings.Replace(pageFile("query", "clearai_key: \"task-1\"\n", "For acme.\n"), "[clay]", "[request, clay]", 1),
		conflict: pageFile("comparison", "clearai_claims: [\"claim-1\"]\nclearai_key: \"conflict-1\"\n", "Two sides.\n"),
	}
}

// vault is a wiki on disk, and the build that updates it.
type vault struct {
	*testing.T
	dir    string
	fresh  files
	secret string
	claim  string
}

func newVault(t *testing.T, own files) *vault {
	v := &vault{T: t, dir: filepath.Join(t.TempDir(), "wiki"), fresh: generated(), secret: "\x00"}
	v.check(os.CopyFS(v.dir, own.fs()))
	return v
}

func (v *vault) check(err error) {
	v.Helper()
	if err != nil {
		v.Fatal(err)
	}
}

func (v *vault) source() Source {
	return Source{
		Files:  v.fresh.fs(),
		Redact: func(s string) string { return strings.ReplaceAll(s, v.secret, "REDACTED_CUSTOM") },
		Knows:  func(key string) bool { return key == v.claim },
	}
}

// update runs twice, and wants the second run to change nothing.
func (v *vault) update() (Changes, files) {
	v.Helper()
	changes, err := Update(v.Context(), v.dir, v.source())
	v.check(err)
	once := v.read()
	again, err := Update(v.Context(), v.dir, v.source())
	v.check(err)
	if !maps.Equal(v.read(), once) || !reflect.DeepEqual(again, Changes{Kept: changes.Kept, Tags: changes.Tags}) {
		v.Errorf("a second update changed something: %+v", again)
	}
	return changes, once
}

func (v *vault) read() files {
	all := files{}
	v.check(fs.WalkDir(os.DirFS(v.dir), ".", func(name string, d fs.DirEntry, _ error) error {
		data, _ := os.ReadFile(filepath.Join(v.dir, name))
		if !d.IsDir() {
			all[name] = string(data)
		}
		return nil
	}))
	return all
}

func (v *vault) edit(name, old, replacement string) string {
	text := strings.ReplaceAll(v.read()[name], old, replacement)
	v.check(os.WriteFile(filepath.Join(v.dir, name), []byte(text), 0o666))
	return text
}

func (v *vault) regenerate(old, replacement string) {
	for name, text := range v.fresh {
		v.fresh[name] = strings.ReplaceAll(text, old, replacement)
	}
}

func (v *vault) expect(text string, parts ...string) {
	v.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			v.Errorf("%q is not in\n%s", part, text)
		}
	}
}

func TestANewWiki(t *testing.T) {
	v := newVault(t, nil)
	_, got := v.update()
	for _, name := range []string{"SCHEMA.md", "index.md", ".gitattributes", turn} {
		if got[name] != v.fresh[name] {
			t.Errorf("%s is\n%s", name, got[name])
		}
	}
	v.expect(got["log.md"], "# Wiki Log\n\n## [2026-02-01] ingest | ", "- `"+task+"`\n")
}

func TestWhatOthersWroteStays(t *testing.T) {
	own := soundWiki()
	own["index.md"] = "# Ours\r\n> Last updated: 2026-03-01 | Total pages: 2\r\n\r\n## Queries\r\n<!-- note -->\r\n- [[b]]\r\n- [[z]]\r\n\r\n## Entities\r\n- [[kiln]]\r\n"
	own["log.md"] += "- no last line end"
	v := newVault(t, own)
	v.secret = "Cones"
	changes, got := v.update()
	for name, text := range own {
		if name != "index.md" && name != "log.md" && got[name] != text {
			t.Errorf("%s became\n%s", name, got[name])
		}
	}
	if !strings.HasPrefix(got["log.md"], own["log.md"]+"\n\n## [") {
		t.Errorf("the log is\n%s", got["log.md"])
	}
	want := "# Ours\n> Last updated: 2026-03-01 | Total pages: 4\n\n## Queries\n<!-- note -->\n- [[b]]\n- [[fire-aa|Fire]] — Active, for acme.\n- [[z]]\n\n" +
		"## Entities\n- [[kiln]]\n\n## Comparisons\n\n- [[conflict-bb|C]] — Open.\n"
	if got["index.md"] != strings.ReplaceAll(want, "\n", "\r\n") {
		t.Errorf("the index is\n%s", got["index.md"])
	}
	v.expect(got[task], "tags: [clay]\n")
	if !slices.Equal(changes.Tags, []string{"request"}) {
		t.Errorf("missing tags: %v", changes.Tags)
	}
}

func TestGeneratedPagesAreUpdatedUnlessEdited(t *testing.T) {
	v := newVault(t, nil)
	v.update()
	v.edit(task, "\n", "\r\n") // a checkout on Windows is no edit
	edited := v.edit(conflict, "Two sides.", "I think the first.")
	v.regenerate("Active", "Done")
	v.regenerate("Open.", "Wide open.")
	v.regenerate("Two sides", "Three sides")
	changes, got := v.update()
	if !slices.Equal(changes.Updated, []string{task}) || !slices.Equal(changes.Kept, []string{conflict}) || got[conflict] != edited {
		t.Errorf("changes: %+v", changes)
	}
	v.expect(got["index.md"], "Fire]] — Done", "C]] — Open.")

	v.edit("index.md", "Done, for acme.", "My own summary.")
	v.regenerate("Done", "Reopened")
	v.check(os.Remove(filepath.Join(v.dir, conflict)))
	_, got = v.update()
	v.expect(got["index.md"], "Fire]] — My own summary.")
	v.expect(got[conflict], "Three sides")
}

func TestSomeoneElsesPageOfTheSameNameStays(t *testing.T) {
	changes, got := newVault(t, files{task: "mine"}).update()
	if got[task] != "mine" || !slices.Equal(changes.Kept, []string{task}) {
		t.Errorf("%q, %+v", got[task], changes)
	}
}

func TestRawFilesChangeOnlyToRedact(t *testing.T) {
	v := newVault(t, nil)
	_, before := v.update()
	v.fresh[turn] = rawFile("generator: clearai\n", "Other words.\n")
	if _, got := v.update(); got[turn] != before[turn] {
		t.Errorf("the raw file became\n%s", got[turn])
	}

	// The logs are gone, and a new rule applies all the same.
	delete(v.fresh, turn)
	delete(v.fresh, task)
	v.secret = "acme"
	_, got := v.update()
	if got[turn] != rawFile("generator: clearai\n", "Fire it for REDACTED_CUSTOM.\n") || !isUnedited(split(got[task])) {
		t.Errorf("got\n%s\n%s", got[turn], got[task])
	}
	v.expect(got[task]+got["index.md"], "For REDACTED_CUSTOM.", "Active, for REDACTED_CUSTOM.")
}

func TestAnEditedRawFileKeepsItsDrift(t *testing.T) {
	v := newVault(t, nil)
	v.update()
	edited := v.edit(turn, "Fire", "Cool")
	v.secret = "acme"
	if changes, got := v.update(); got[turn] != strings.Replace(edited, "acme", "REDACTED_CUSTOM", 1) || !slices.Equal(changes.Kept, []string{turn}) {
		t.Errorf("%+v\n%s", changes, got[turn])
	}
}

func TestAnEndedConflictIsArchivedAndARenamedPageRemoved(t *testing.T) {
	v := newVault(t, nil)
	v.update()
	delete(v.fresh, conflict)
	v.regenerate("- [[conflict-bb|C]] — Open.\n", "")
	if _, got := v.update(); got[conflict] == "" {
		t.Error("a conflict went whose logs were only absent")
	}
	v.claim = "claim-1"
	v.fresh["queries/glaze-aa.md"] = v.fresh[task]
	delete(v.fresh, task)
	v.regenerate("fire-aa", "glaze-aa")
	_, got := v.update()
	if got[conflict]+got[task] != "" || !slices.Equal(slices.Collect(maps.Keys(entries(got["index.md"]))), []string{"glaze-aa"}) {
		t.Errorf("left: %v\n%s", slices.Sorted(maps.Keys(got)), got["index.md"])
	}
	v.expect(got["_archive/"+conflict]+got["log.md"], "Two sides.", "] archive | ", "] delete | ")
}

func TestAPersonsLinkOutlivesARenamedPage(t *testing.T) {
	v := newVault(t, files{"concepts/notes.md": "See [[fire-aa|the firing]].\n"})
	v.update()
	v.fresh["queries/glaze-aa.md"] = v.fresh[task]
	delete(v.fresh, task)
	v.regenerate("fire-aa", "glaze-aa")
	_, got := v.update()
	target := newResolver(slices.Sorted(maps.Keys(got))).find("concepts/notes.md", "fire-aa")
	if got[task] != "" || !strings.Contains(got[target], "[[glaze-aa]]") {
		t.Errorf("the link leads to %q: %s", target, got[target])
	}
}

func TestNoLinkIsFollowedOutOfTheWiki(t *testing.T) {
	v, outside := newVault(t, nil), t.TempDir()
	if err := os.Symlink(outside, filepath.Join(v.dir, "queries")); err != nil {
		t.Skip(err)
	}
	_, err := Update(t.Context(), v.dir, v.source())
	if written, _ := os.ReadDir(outside); err == nil || len(written) > 0 {
		t.Errorf("error %v, written %v", err, written)
	}
}
