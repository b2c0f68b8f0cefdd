package site

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"clearai/fold"
	"clearai/fold/ledger"
	"clearai/ingest"
	"clearai/ingest/event"
	"clearai/ingest/plaintext"
	"clearai/render"
	"clearai/site/internal/config"
	"clearai/site/internal/ledgerjson"
)

// DiffOptions name two states. Each is a git revision, a built site, a
// ledger.json or a truth table; an empty New is the working tree.
type DiffOptions struct {
	Options
	Old, New string
	// Format is text, json, markdown or html.
	Format string
}

// Compared is the result of Diff.
type Compared struct {
	ledger.Diff
	// Diagnostics are the places in either state that could not be read.
	Diagnostics []ledger.Diagnostic
}

// Diff compares two states of the project, and writes the changes to w.
func Diff(ctx context.Context, o DiffOptions, w io.Writer) (Compared, error) {
	format, err := config.Word(cmp.Or(o.Format, "text"), "text", "json", "markdown", "html")
	if err != nil {
		return Compared{}, fmt.Errorf("--format: %w", err)
	}
	r, err := newRun(o.Options)
	if err != nil {
		return Compared{}, err
	}
	if o.Old == "" {
		return Compared{}, errors.New("OLD is empty; give a revision, a built site, a ledger or a truth table")
	}
	if o.New == "" {
		o.Old, o.New = r.splitRange(o.Old)
	}
	before, err := r.side(ctx, o.Old)
	if err != nil {
		return Compared{}, err
	}
	var after side
	if o.New == "" || r.typed(o.New) == r.Project || r.typed(o.New) == r.start {
		// A revision holds only saved sessions, and a built ledger the live ones too.
		after, err = r.fromProject(ctx, "the working tree", request{own: before.kind != ledgerSide})
	} else {
		after, err = r.side(ctx, o.New)
	}
	if err != nil {
		return Compared{}, err
	}
	if before, after = before.against(after), after.against(before); isEmpty(before.Ledger) && isEmpty(after.Ledger) {
		return Compared{}, fmt.Errorf("nothing to compare: neither %s nor %s has a truth table, a lasting claim or a vocabulary\n%s\n"+
			"To compare claims, run `clearai save` and commit .clearai/", before.name, after.name, r.tableAdvice(ctx))
	}
	c := Compared{Diff: fold.Diff(before.Ledger, after.Ledger, r.foldOptions()), Diagnostics: slices.Concat(before.Diagnostics, after.Diagnostics)}
	c.Old, c.New, c.Diagnostics = before.name, after.name, slices.Compact(c.Diagnostics)
	r.rules.NewGate().Value(&c.Diff) // a ledger may have been built under fewer rules
	return c, render.Diff(w, format, r.Lang, c.Diff)
}

// tableAdvice tells a project with no truth table how to get one.
func (r *run) tableAdvice(ctx context.Context) string {
	likely := ingest.LikelyTables(ctx, r.Project)
	if len(likely) == 0 {
		return "Start a truth table with `clearai init --truth-table`, or list a file of your own under `truthTables` in clearai.yaml."
	}
	return fmt.Sprintf("These files look like truth tables: %s\nList those that are in clearai.yaml, as in `truthTables: [%s]`.", strings.Join(likely, ", "), likely[0])
}

// splitRange reads A..B and A...B as git diff does. Anything else is OLD alone.
func (r *run) splitRange(arg string) (before, after string) {
	from, to, isRange := strings.Cut(arg, "..")
	_, err := os.Stat(r.typed(arg))
	if !isRange || err == nil || strings.HasSuffix(from, "/") || strings.HasPrefix(to, "/") || strings.Contains(arg, `\`) {
		return arg, ""
	}
	if to, fromBase := strings.CutPrefix(to, "."); fromBase {
		return cmp.Or(from, "HEAD") + "..." + to, cmp.Or(to, "HEAD")
	}
	return cmp.Or(from, "HEAD"), cmp.Or(to, "HEAD")
}

func isEmpty(l *ledger.Ledger) bool { return len(l.TruthTables) == 0 && !fold.HasKnowledge(l) }

// The kinds of side.
const (
	projectSide = iota
	ledgerSide
	tableSide
)

// side is one of the states that are compared.
type side struct {
	*ledger.Ledger
	name string
	kind int
}

// side reads the state that an argument names. A file comes before a revision
// of the same name; a folder does only if it is a built site.
func (r *run) side(ctx context.Context, arg string) (side, error) {
	file := r.typed(arg)
	info, statErr := os.Stat(file)
	if statErr == nil && info.IsDir() {
		file = filepath.Join(file, ledgerjson.FileName)
	}
	name := filepath.ToSlash(arg)
	if filepath.IsAbs(arg) {
		name = filepath.Base(arg)
	}
	if _, err := os.Stat(file); err == nil || arg == "-" {
		return r.fromFile(ctx, name, arg, file)
	}
	commit, err := ingest.Resolve(r.Project, arg)
	switch ext := strings.ToLower(filepath.Ext(arg)); {
	case err == nil:
		return r.fromProject(ctx, arg, request{revision: commit})
	case statErr == nil:
		return side{}, fmt.Errorf("the folder %s is no built site: it has no %s", arg, ledgerjson.FileName)
	case slices.Contains([]string{".json", ".yaml", ".yml", ".md", ".csv", ".tsv"}, ext), filepath.IsAbs(arg), strings.HasPrefix(arg, "."):
		return side{}, fmt.Errorf("%s does not exist", arg)
	case errors.Is(err, ingest.ErrNoRepository):
		return side{}, fmt.Errorf("%s is no file or folder, and no revision either: the project is %w", arg, err)
	}
	return side{}, err
}

func (r *run) fromProject(ctx context.Context, name string, req request) (side, error) {
	s, err := r.load(ctx, req)
	if err != nil {
		return side{}, err
	}
	defer s.close()
	if in := s.unreadTable(); in != nil {
		return side{}, fmt.Errorf("%s in %s: %s", in.Name, name, in.Skipped)
	}
	return side{s.ledger, name, projectSide}, nil
}

// unreadTable returns a truth table that could not be read, or nil. Comparing
// without it would report that all its rows are gone.
func (s *state) unreadTable() *input {
	for _, in := range s.inputs {
		if in.Faulty && in.source.Header.Content == event.ContentTable {
			return in
		}
	}
	return nil
}

// fromFile reads a ledger or a truth table. A table by itself is a state with
// no source tree, so its anchors are unchecked.
func (r *run) fromFile(ctx context.Context, name, arg, file string) (side, error) {
	var data []byte
	var err error
	if arg == "-" {
		data, err = io.ReadAll(r.Stdin)
	} else {
		data, err = os.ReadFile(file)
	}
	if err != nil {
		return side{}, err
	}
	text := plaintext.Decode(data)
	if isLedger(file, text) {
		l, err := ledgerjson.Decode(arg, text)
		if err == nil {
			l.Diagnostics = nil // they were reported when it was built
		}
		return side{l, name, ledgerSide}, err
	}
	alone := *r
	if alone.Paths = []string{file}; !isRegular(file) { // a pipe can be read only once
		alone.Paths, alone.Stdin = []string{"-"}, bytes.NewReader(data)
	}
	s, err := alone.load(ctx, request{own: true})
	if err != nil {
		return side{}, err
	}
	defer s.close()
	if len(s.ledger.TruthTables) == 0 {
		reason := "it is no truth table and no " + ledgerjson.FileName
		if len(s.inputs) > 0 {
			reason = cmp.Or(s.inputs[0].Skipped, reason+"; `clearai fold` makes one from logs")
		}
		return side{}, fmt.Errorf("%s: %s", arg, reason)
	}
	uncheck(s.ledger.TruthTables)
	return side{s.ledger, name, tableSide}, nil
}

func isRegular(file string) bool {
	info, err := os.Stat(file)
	return err == nil && info.Mode().IsRegular()
}

func isLedger(file string, data []byte) bool {
	return filepath.Base(file) == ledgerjson.FileName || bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) &&
		gjson.GetBytes(data, "schema").Type == gjson.Number && (gjson.GetBytes(data, "sessions").Exists() || gjson.GetBytes(data, "truthTables").Exists())
}

func uncheck(tables []ledger.TruthTable) {
	for i := range tables {
		tables[i].Checked = false
		for _, row := range tables[i].Rows {
			for j := range row.Anchors {
				row.Anchors[j].State, row.Anchors[j].Missing = ledger.AnchorUnchecked, nil
			}
		}
	}
}

// against returns as much of a state as can be compared with another. For a
// lone table, that is the table which shares the most rows with it.
func (s side) against(other side) side {
	if other.kind != tableSide || s.kind == tableSide {
		return s
	}
	ids := map[string]bool{}
	for _, row := range other.TruthTables[0].Rows {
		ids[row.ID] = true
	}
	part, most := &ledger.Ledger{Diagnostics: s.Diagnostics}, -1
	for i, t := range s.TruthTables {
		shared := 0
		for _, row := range t.Rows {
			if ids[row.ID] {
				shared++
			}
		}
		if shared > most {
			part.TruthTables, most = s.TruthTables[i:i+1], shared
		}
	}
	s.Ledger = part
	return s
}
