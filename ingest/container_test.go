package ingest

import (
	"archive/zip"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func TestExport(t *testing.T) {
	image := `{"type":"user/message","data":{"content":[{"type":"image","attachment":{"attachmentId":"sha256:` + sum("png") + `"}}]}}`
	child := dshLog("kid", "/w", `,"origin":"subagent","parentSession":"s"`) + image
	export := files{
		"session.jsonl": dshLog("s", "/w", "", "a"), "subagents/kid/session.jsonl": child,
		"media/sha256:" + sum("png") + ".png": "png", "inner.zip": files{"log": child}.zip(t),
	}.zip(t)
	in := discover(t, Options{Paths: under(files{"EXPORT": export}.write(t), "EXPORT")})
	expect(t, listing(in), "EXPORT!session.jsonl", "EXPORT!subagents/kid/session.jsonl")
	if got := readAll(t, in.Sources[1])[1].Images[0].Data; string(got) != "png" {
		t.Errorf("the image is %q", got)
	}
	if digest, _ := in.Sources[1].Digest(); digest != sum(child) {
		t.Error("the digest is not the member's")
	}
	expect(t, prompts(readAll(t, piped(t, export)[0])), "a")
}

func TestArchiveMadeOnWindows(t *testing.T) {
	export := files{`subagents\`: "", `subagents\kid\session.jsonl`: dshLog("kid", "/w", "", "a")}.zip(t)
	in := discover(t, Options{Paths: under(files{"x.zip": export}.write(t), "x.zip")})
	expect(t, listing(in), "x.zip!subagents/kid/session.jsonl")
}

func TestArchivesThatAreRefused(t *testing.T) {
	var bomb strings.Builder
	w := zip.NewWriter(&bomb)
	if _, err := w.CreateRaw(&zip.FileHeader{Name: "session.jsonl", Method: zip.Deflate, UncompressedSize64: 1 << 31}); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	export := files{"session.jsonl": dshLog("s", "/w", "")}.zip(t)
	for content, want := range map[string]string{
		bomb.String(): "limit on expansion", export[:60]: "cut short", files{"a": "b"}.zip(t): "no log",
	} {
		if s := piped(t, content)[0]; !s.Faulty || !strings.Contains(s.Skipped, want) {
			t.Errorf("want %q: %s", want, s.Skipped)
		}
	}
}

const firstStore = `PRAGMA application_id = 0x44534850; PRAGMA user_version = %d;
	CREATE TABLE sessions(id, version, created_at, cwd, parent_session, seed_length, origin, agent_preset);
	CREATE TABLE events(session_id, seq, type, time, data, source_event_seqs, surface_op, ignorable);
	INSERT INTO sessions VALUES ('s', 0, 1, '/w', NULL, NULL, NULL, NULL), ('fork', 0, 2, '/w', 's', 1, NULL, NULL);`

// database makes a database in WAL mode, and leaves it open.
func database(t *testing.T, file, schema string) *sql.DB {
	t.Helper()
	files{filepath.Base(file): ""}.writeTo(t, filepath.Dir(file))
	db, err := sql.Open("sqlite", file)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	execute(t, db, "PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;"+schema)
	return db
}

func execute(t *testing.T, db *sql.DB, statement string, args ...any) {
	t.Helper()
	if _, err := db.ExecContext(t.Context(), statement, args...); err != nil {
		t.Fatal(err)
	}
}

func contents(t *testing.T, dir string) files {
	t.Helper()
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	found := files{}
	for _, entry := range entries {
		data, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
		found[entry.Name()] = string(data)
	}
	return found
}

func TestFirstStore(t *testing.T) {
	for _, c := range []struct {
		schema int
		open   bool
	}{{15, false}, {17, false}, {17, true}} {
		dir := filepath.Join(t.TempDir(), "a ?#% 店")
		db := database(t, filepath.Join(filepath.Dir(dir), "made", "store"), fmt.Sprintf(firstStore, c.schema))
		const insert = `INSERT INTO events VALUES (?, ?, ?, 2, ?, NULL, ?, ?)`
		execute(t, db, insert, "s", 0, "user/message", promptData("a"), `"append"`, nil)
		execute(t, db, insert, "s", 1, "user/message", promptData("summary"), `{"op":"replace"}`, nil)
		execute(t, db, insert, "fork", 0, "user/message", promptData("a"), nil, nil)
		var data any = promptData("b")
		if c.schema == 17 {
			data = []byte(framed(promptData("b")))
			execute(t, db, insert, "s", 2, "reasoning-chunks", `{"texts":["x","y","z"]}`, nil, 0)
			execute(t, db, insert, "s", 5, "step/end", `{}`, nil, 1)
		}
		execute(t, db, insert, "fork", 1, "user/message", data, nil, nil)
		if !c.open {
			_ = db.Close()
		}
		if err := os.Rename(filepath.Join(filepath.Dir(dir), "made"), dir); err != nil {
			t.Skip(err)
		}
		before := contents(t, dir)
		in := discover(t, Options{Project: dir, Paths: []string{dir}})
		expect(t, listing(in), "store!fork", "store!s")
		for i, want := range []string{"b", "a"} {
			events := readAll(t, in.Sources[i])
			expect(t, append(prompts(events), problems(events)...), want)
		}
		if after := contents(t, dir); !reflect.DeepEqual(before, after) || (len(after) > 1) != c.open {
			t.Errorf("%+v: the folder has changed", c)
		}
	}
}

func TestDatabasesThatAreRefused(t *testing.T) {
	for schema, want := range map[string]string{fmt.Sprintf(firstStore, 18): "schema 18", "CREATE TABLE t(x)": "holds no DSH sessions"} {
		file := filepath.Join(t.TempDir(), "x.db")
		_ = database(t, file, schema).Close()
		if s := discover(t, Options{Paths: []string{file}}).Sources[0]; !s.Faulty || !strings.Contains(s.Skipped, want) {
			t.Errorf("want %q: %s", want, s.Skipped)
		}
	}
}

func TestSecondStore(t *testing.T) {
	project := resolve(t.TempDir())
	home := files{"sessions/p/s/session.jsonl": dshLog("s", project, "", "a")}.write(t)
	db := database(t, filepath.Join(home, "sessions/.segments/sessions.sqlite"), `
		CREATE TABLE sessions(session_id, header, inherited_count);
		CREATE TABLE session_events(session_id, seq, type, time, surface_op, codec, data);`)
	execute(t, db, `INSERT INTO sessions VALUES ('s', ?, 1), ('other', '{"cwd":"/w"}', 0)`, fmt.Sprintf(`{"version":4,"isSeeded":true,"cwd":%q}`, project))
	for seq, row := range []struct {
		codec int
		data  any
	}{{0, promptData("inherited")}, {1, []byte(framed(promptData("a")))}, {254, nil}, {0, promptData("b")}} {
		execute(t, db, `INSERT INTO session_events VALUES ('s', ?, 'user/message', 2, 'append', ?, ?)`, seq, row.codec, row.data)
	}
	in := discover(t, Options{Project: project, Getenv: func(name string) string { return map[string]string{"DSH_HOME": home}[name] }})
	const store = "$DSH_HOME/sessions/.segments/sessions.sqlite"
	expect(t, listing(in), store+" faulty", store+"!s", "$DSH_HOME/sessions/p/s/session.jsonl")
	if why := in.Sources[0].Skipped; !strings.Contains(why, "may be behind") {
		t.Error(why)
	}
	events := readAll(t, in.Sources[1])
	expect(t, append(prompts(events), problems(events)...), "a", "b", "the event with seq 2 is skipped: DSH has moved it to an archive outside the database")
	if digest, err := in.Sources[1].Digest(); digest == "" {
		t.Error(err)
	}
}

func TestSecondStoreThatCannotBeRead(t *testing.T) {
	for _, content := range []string{"", "damaged"} {
		home := files{"sessions/p/s/session.jsonl": dshLog("s", "/w", "", "a"), "sessions/.segments/sessions.sqlite": content}.write(t)
		if s := discover(t, Options{Paths: []string{home}}).Sources[0]; !s.Faulty || !strings.Contains(s.Skipped, "may be behind") {
			t.Errorf("%q: %s: %s", content, s.Name, s.Skipped)
		}
	}
}
