package setup

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"clearai/site/internal/config"
)

// initIn runs Init in a new folder that holds the given files. It returns the
// folder, and the starting files by their path in it.
func initIn(t *testing.T, files map[string]string, o Options) (string, map[string]File) {
	t.Helper()
	dir, tree := t.TempDir(), fstest.MapFS{}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	if err := os.CopyFS(dir, tree); err != nil {
		t.Fatal(err)
	}
	o.Project = filepath.Join(dir, o.Project)
	list, err := Init(o)
	if err != nil {
		t.Fatal(err)
	}
	byPath := map[string]File{}
	for _, f := range list {
		byPath[filepath.ToSlash(f.Path[len(dir)+1:])] = f
	}
	return dir, byPath
}

func initText(t *testing.T, f File) string {
	t.Helper()
	text, err := os.ReadFile(f.Path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestInitSettingsHoldOnlyTheTitle(t *testing.T) {
	const name = "温室 #2 {it's}"
	_, files := initIn(t, map[string]string{name + "/main.py": ""}, Options{Project: name})
	c, err := config.Load(filepath.Dir(files[name+"/clearai.yaml"].Path), nil)
	if err != nil || !reflect.DeepEqual(c, &config.Config{Title: name}) {
		t.Errorf("settings = %+v, %v", c, err)
	}
}

func TestInitExamplesAreValidAndShowEveryKey(t *testing.T) {
	_, files := initIn(t, nil, Options{})
	_, examples, _ := strings.Cut(initText(t, files["clearai.yaml"]), "\n\n")
	examples = regexp.MustCompile(`(?m)^# `).ReplaceAllString(examples, "")
	c, err := config.Parse("clearai.yaml", []byte(examples), []string{"failed-check"})
	if err != nil {
		t.Fatal(err)
	}
	for field, value := range reflect.ValueOf(*c).Fields() {
		if value.IsZero() && value.Kind() != reflect.Bool {
			t.Errorf("there is no example of %s", field.Tag.Get("yaml"))
		}
	}
}

func TestInitKeepsWhatIsThere(t *testing.T) {
	mine := map[string]string{".git/HEAD": "", "ClearAI.yml": "not: [even yaml", "truth-table.json": "{}", ".gitlab-ci.yml": "test: {}"}
	_, files := initIn(t, mine, Options{CI: "GitLab", TruthTable: true})
	for _, name := range []string{"ClearAI.yml", "truth-table.json", ".gitlab-ci.yml"} {
		if f := files[name]; !f.Kept || initText(t, f) != mine[name] {
			t.Errorf("%s was not kept: %+v", name, files)
		}
	}
	if len(files) != 4 || files[gitlabJobs].Kept || !strings.Contains(files[".gitlab-ci.yml"].Todo, gitlabJobs) {
		t.Errorf("want the jobs written, and advice to include them: %+v", files)
	}
}

func TestInitTwiceWritesNothing(t *testing.T) {
	o := Options{CI: "gitlab", TruthTable: true}
	o.Project, _ = initIn(t, map[string]string{".git/HEAD": ""}, o)
	files, err := Init(o)
	if err != nil || len(files) != 4 {
		t.Fatalf("Init = %v, %v", files, err)
	}
	for _, f := range files {
		if !f.Kept || f.Todo != "" {
			t.Errorf("second run: %+v", f)
		}
	}
}

func TestInitPutsTheWorkflowAtTheTopOfTheRepository(t *testing.T) {
	_, files := initIn(t, map[string]string{".git": "gitdir: elsewhere", "apps/pump/main.py": ""}, Options{Project: "apps/pump", CI: "github"})
	if workflow := initText(t, files[".github/workflows/clearai.yml"]); !strings.Contains(workflow, `CLEARAI_PROJECT: "apps/pump"`) {
		t.Errorf("the workflow does not name the project:\n%s", workflow)
	}
	if files["apps/pump/clearai.yaml"].Path == "" {
		t.Errorf("no settings in the project: %+v", files)
	}
}

func TestInitRefusesAnUnknownHostBeforeWriting(t *testing.T) {
	dir := t.TempDir()
	_, err := Init(Options{Project: dir, CI: "jenkins"})
	if entries, _ := os.ReadDir(dir); err == nil || !strings.Contains(err.Error(), "github, gitlab") || len(entries) > 0 {
		t.Errorf("error %v, and %d files", err, len(entries))
	}
}

func TestInitFollowsNoLinkOutOfTheRepository(t *testing.T) {
	dir, _ := initIn(t, map[string]string{".git/HEAD": ""}, Options{})
	outside := t.TempDir()
	if err := os.Symlink(outside, filepath.Join(dir, ".github")); err != nil {
		t.Skip(err)
	}
	_, err := Init(Options{Project: dir, CI: "github"})
	if entries, _ := os.ReadDir(outside); err == nil || len(entries) > 0 {
		t.Errorf("error %v, and %d files outside", err, len(entries))
	}
}
