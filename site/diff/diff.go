// Package diff compares two states of a project: revisions, built sites, ledgers or tables.
package diff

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
	"clearai/ingest/plaintext"
	"clearai/render"
	"clearai/site/internal/config"
	"clearai/site/internal/ledgerjson"
	"clearai/site/pipeline"
	"clearai/site/settings"
)

// Options name two states. Each is a git revision, a built site, a
// ledger.json or a truth table; an empty New is the working tree.
type Options struct {
	settings.Options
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
func Diff(ctx context.Context, o Options, w io.Writer) (Compared, error) {
	format, err := config.Word(cmp.Or(o.Format, "text"), "text", "json", "markdown", "html")
	if err != nil {
		return Compared{}, fmt.Errorf("--format: %w", err)
	}
	set, err := settings.Load(o.Options)
	if err != nil {
		return Compared{}, err
	}
	if o.Old == "" {
		return Compared{}, errors.New("OLD is empty; give a revision, a built site, a ledger or a truth table")
	}
	if o.New == "" {
		o.Old, o.New = splitRange(set, o.Old)
	}
	before, err := readSide(ctx, set, o.Old)
	if err != nil {
		return Compared{}, err
	}
	var after side
	switch {
	case o.New != "" && set.Typed(o.New) != set.Project && set.Typed(o.New) != set.Start:
		after, err = readSide(ctx, set, o.New)
	case before.kind == ledgerSide: // a built ledger holds the live sessions too
		after, err = fromProject(ctx, "the working tree", pipeline.WorkingTree(set))
	default: // a revision holds only saved ones
		after, err = fromProject(ctx, "the working tree", pipeline.OwnFiles(set))
	}
	if err != nil {
		return Compared{}, err
	}
	before, after = before.against(after), after.against(before)
	if !fold.HasComparable(before.Ledger) && !fold.HasComparable(after.Ledger) {
		return Compared{}, fmt.Errorf("nothing to compare: neither %s nor %s has a truth table, a lasting claim or a vocabulary\n%s\n"+
			"To compare claims, run `clearai save` and commit .clearai/", before.name, after.name, pipeline.TableAdvice(ctx, set.Project))
	}
	c := Compared{Diff: fold.Diff(before.Ledger, after.Ledger, set.FoldOptions()), Diagnostics: slices.Compact(slices.Concat(before.Diagnostics, after.Diagnostics))}
	c.Old, c.New = before.name, after.name
	set.Rules.NewGate().Value(&c.Diff) // a ledger may have been built under fewer rules
	return c, render.Diff(w, format, set.Lang, c.Diff)
}

// splitRange returns the two ends of a range. A path or a single revision is OLD alone.
func splitRange(set *settings.Settings, arg string) (before, after string) {
	before, after, isRange := ingest.SplitRange(arg)
	_, err := os.Stat(set.Typed(arg))
	if !isRange || err == nil || plaintext.ContainsAny(arg, "/..", "../", `\`) {
		return arg, ""
	}
	return before, after
}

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

// readSide reads the state that an argument names. A file comes before a revision
// of the same name; a folder does only if it is a built site.
func readSide(ctx context.Context, set *settings.Settings, arg string) (side, error) {
	file := set.Typed(arg)
	info, statErr := os.Stat(file)
	if statErr == nil && info.IsDir() {
		file = filepath.Join(file, ledgerjson.FileName)
	}
	name := filepath.ToSlash(arg)
	if filepath.IsAbs(arg) {
		name = filepath.Base(arg)
	}
	if _, err := os.Stat(file); err == nil || arg == "-" {
		return fromFile(ctx, set, name, arg, file)
	}
	commit, err := ingest.Resolve(set.Project, arg)
	switch ext := strings.ToLower(filepath.Ext(arg)); {
	case err == nil:
		return fromProject(ctx, arg, pipeline.At(set, commit))
	case statErr == nil:
		return side{}, fmt.Errorf("the folder %s is no built site: it has no %s", arg, ledgerjson.FileName)
	case slices.Contains([]string{".json", ".yaml", ".yml", ".md", ".csv", ".tsv"}, ext), filepath.IsAbs(arg), strings.HasPrefix(arg, "."):
		return side{}, fmt.Errorf("%s does not exist", arg)
	case errors.Is(err, ingest.ErrNoRepository):
		return side{}, fmt.Errorf("%s is no file or folder, and no revision either: the project is %w", arg, err)
	}
	return side{}, err
}

func fromProject(ctx context.Context, name string, stages *pipeline.Pipeline) (side, error) {
	p, err := stages.Run(ctx)
	if err != nil {
		return side{}, err
	}
	defer p.Close()
	if in := p.UnreadTable(); in != nil {
		return side{}, fmt.Errorf("%s in %s: %s", in.Name, name, in.Skipped)
	}
	return side{p.Ledger, name, projectSide}, nil
}

// fromFile reads a ledger or a truth table. A table by itself is a state with
// no source tree, so its anchors are unchecked.
func fromFile(ctx context.Context, set *settings.Settings, name, arg, file string) (side, error) {
	var data []byte
	var err error
	if arg == "-" {
		data, err = io.ReadAll(set.Stdin)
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
	alone := *set
	alone.Paths = []string{file}
	if arg == "-" || settings.IsReadableOnce(file) {
		alone.Paths = []string{"-"}
		alone.Stdin = bytes.NewReader(data)
	}
	p, err := pipeline.OwnFiles(&alone).Run(ctx)
	if err != nil {
		return side{}, err
	}
	defer p.Close()
	if len(p.Ledger.TruthTables) == 0 {
		reason := "it is no truth table and no " + ledgerjson.FileName
		if len(p.Inputs) > 0 {
			reason = cmp.Or(p.Inputs[0].Skipped, reason+"; `clearai fold` makes one from logs")
		}
		return side{}, fmt.Errorf("%s: %s", arg, reason)
	}
	uncheck(p.Ledger.TruthTables)
	return side{p.Ledger, name, tableSide}, nil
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
	part := &ledger.Ledger{Diagnostics: s.Diagnostics}
	most := -1
	for i, t := range s.TruthTables {
		shared := 0
		for _, row := range t.Rows {
			if ids[row.ID] {
				shared++
			}
		}
		if shared > most {
			part.TruthTables = s.TruthTables[i : i+1]
			most = shared
		}
	}
	s.Ledger = part
	return s
}
