package save

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"clearai/fold"
	"clearai/fold/ledger"
	"clearai/ingest"
	"clearai/ingest/event"
	"clearai/site/internal/cache"
	"clearai/site/internal/config"
	"clearai/site/internal/input"
	"clearai/site/internal/savedfolder"
	"clearai/site/pipeline"
	"clearai/site/settings"
)

// savedLog is all that is at hand of one session, ledger or run.
type savedLog struct {
	stem   string
	header event.Header // with a redacted id
	// originals are the logs to save from. Copies are the last parts of what is
	// saved, one for each branch that saved it.
	originals, copies []*input.Input
}

// savedLogs groups the inputs by the log that they belong to, in the order of their files.
func savedLogs(p *pipeline.Project) ([]*savedLog, error) {
	byStem := map[string]*savedLog{}
	gate := p.Settings.Rules.NewGate()
	logOf := func(in *input.Input) *savedLog {
		h := in.Source.Header
		h.ID = gate.ID(h.ID)
		stem := savedfolder.Stem(h)
		if byStem[stem] == nil {
			byStem[stem] = &savedLog{stem: stem, header: h}
		}
		return byStem[stem]
	}
	var newer []string
	for _, account := range p.Ledger.Inputs {
		in := p.Input(account.Source)
		isFolded := account.State == ledger.InputRead || account.State == ledger.InputPartial
		switch {
		case in.Source.IsNewerSaved() && savedfolder.Holds(in.Source):
			newer = append(newer, in.Name)
		case !savedfolder.Takes(in.Source.Header.Content) || in.Source.Skipped != "":
		case in.Source.IsSaved() && savedfolder.Holds(in.Source):
			l := logOf(in)
			l.copies = append(l.copies, in)
		case isFolded && !in.NeedsNoSave:
			l := logOf(in)
			l.originals = append(l.originals, in)
		}
	}
	// This clearai cannot tell what a later one saved, or withheld.
	for _, name := range newer {
		if stem := savedName.FindString(name); byStem[stem] != nil && len(byStem[stem].originals) > 0 {
			return nil, fmt.Errorf("refusing to add to %s: %s", name, p.Input(name).Skipped)
		}
	}
	return slices.SortedFunc(maps.Values(byStem), func(a, b *savedLog) int { return cmp.Compare(a.stem, b.stem) }), nil
}

// savedName matches the stem of a saved file's name.
var savedName = regexp.MustCompile(`^.*?-[0-9a-f]{16}`)

// saver writes the files of .clearai/.
type saver struct {
	settings *settings.Settings
	cache    *cache.Cache
	dryRun   bool
	by       string
	// limit is the most that copies may hold, if a flag or a setting says.
	limit    string
	titles   map[string]string        // by session id
	trimmers map[string]*fold.Trimmer // by the setting of --transcripts
	ignores  *ingest.Ignores
}

func newSaver(p *pipeline.Project, dryRun bool) *saver {
	v := &saver{
		settings: p.Settings, cache: p.Cache, dryRun: dryRun, by: ingest.UserName(p.Settings.Project),
		titles: map[string]string{}, trimmers: map[string]*fold.Trimmer{}, ignores: ingest.NewIgnores(p.Settings.Project),
	}
	if p.Settings.Flags.Transcripts != "" || p.Settings.Config.Save.Transcripts != "" {
		v.limit = p.Settings.Transcripts
	}
	for _, session := range p.Ledger.Sessions {
		v.titles[session.ID] = session.Title
	}
	for _, transcripts := range config.Transcripts {
		o := p.Settings.FoldOptions()
		o.Transcripts = transcripts
		v.trimmers[transcripts] = fold.NewTrimmer(p.Ledger, o)
		v.trimmers[transcripts].KeepOpenTurns(p.Ledger)
	}
	return v
}

// saveAll brings each log up to date, several at a time.
func (v *saver) saveAll(ctx context.Context, logs []*savedLog) ([]Log, error) {
	reports := make([]Log, len(logs))
	g, ctx := errgroup.WithContext(ctx)
	g.SetLimit(v.settings.Jobs)
	for i, l := range logs {
		g.Go(func() (err error) {
			reports[i], err = v.save(ctx, l)
			return cmp.Or(err, ctx.Err())
		})
	}
	err := g.Wait()
	return slices.DeleteFunc(reports, func(r Log) bool { return r.Path == "" }), err
}

// save brings one log up to date. Each step leaves files that read whole, and
// the only one that removes any comes last, so a kill loses nothing.
func (v *saver) save(ctx context.Context, l *savedLog) (Log, error) {
	report := v.describe(l)
	rewritten, err := v.removeRuledOut(ctx, l)
	if err != nil {
		return report, err
	}
	if rewritten {
		report.Change = "updated"
	}
	var written []string
	for _, original := range l.originals {
		part, needed := v.nextPart(l, original)
		if fold.Detail(part.Transcripts) < fold.Detail(v.settings.Transcripts) {
			report.Stricter = part.Transcripts
		}
		if !needed {
			continue
		}
		name, size, err := savedfolder.WritePart(v.settings.Project, l.stem, v.partEvents(ctx, original, part), v.dryRun)
		if errors.Is(err, errNothingNew) {
			continue
		}
		if err != nil {
			return report, err
		}
		written = append(written, name)
		report.Size += size
		report.Path, report.Change = name, "updated"
		if len(l.copies) == 0 {
			report.Change = "added"
		}
	}
	removed, err := v.removeDamaged(l, written)
	if removed {
		report.Change = "updated"
	}
	return report, err
}

func (v *saver) describe(l *savedLog) Log {
	var report Log
	if l.header.Content == event.ContentSession {
		report.Session, report.Title = l.header.ID, v.titles[l.header.ID]
	}
	for _, c := range l.copies {
		report.Path, report.Excluded = c.Source.Name, c.Skipped == input.Excluded
	}
	for _, file := range filesOf(l.copies) {
		report.Size += file.Size
	}
	return report
}

// filesOf lists the files of some copies once each, a part after those that it continues.
func filesOf(copies []*input.Input) []*ingest.Source {
	var files []*ingest.Source
	listed := map[*ingest.Source]bool{}
	for _, c := range copies {
		for _, part := range c.Source.Parts() {
			if !listed[part] {
				files = append(files, part)
				listed[part] = true
			}
		}
	}
	return files
}

// nextPart describes the file that an original adds to its copies, and reports
// whether one is needed. The part starts where a copy ends, so that nothing
// which the copy withheld comes back, unless a flag asks for more than it has.
func (v *saver) nextPart(l *savedLog, original *input.Input) (part event.Saved, needed bool) {
	seen := original.Seen
	part = event.Saved{
		Source: original.Name, SHA256: original.SHA256, Transcripts: v.settings.Transcripts,
		Lines: seen.LastLine, Events: seen.Events, Start: seen.Start, End: seen.End,
	}
	if from := seen.Header.Saved; from != nil { // a copy from elsewhere, given as a PATH
		part.Source, part.SHA256, part.Events, part.By = from.Source, from.SHA256, from.Events, from.By
		part.Transcripts = stricter(part.Transcripts, from.Transcripts)
	}
	asked := v.settings.Flags.Transcripts != "" || len(extras(v.settings.Flags)) > 0
	if !asked && len(l.copies) > 0 {
		most := slices.MaxFunc(l.copies, func(a, b *input.Input) int { return cmp.Compare(savedDetail(a.Source), savedDetail(b.Source)) })
		part.Transcripts = stricter(part.Transcripts, most.Source.Header.Saved.Transcripts)
	}
	if part.Transcripts == "full" {
		part.With = extras(v.settings.Options)
	}
	for _, c := range l.copies {
		if c.Seen == nil || c.Seen.Damaged() || asked && holdsLess(c.Seen.Header.Saved, &part) {
			continue
		}
		if fold.Reaches(c.Seen, seen) {
			return part, false
		}
		after, branches := fold.Continuation(seen, c.Seen)
		if after > part.After || after > 0 && after == part.After && !branches {
			part.Continues = path.Base(c.Source.Name)
			part.After = after
			part.Branches = branches
			part.By = c.Seen.Header.Saved.By
		}
	}
	// What the header says of the original and of the person is redacted as the log is.
	_, gate := original.Cleaner()
	own := &event.Saved{SHA256: part.SHA256, By: []string{v.by}}
	gate.Event(&event.Event{Kind: event.KindHeader, Header: &event.Header{Dir: original.Source.Header.Dir, Saved: own}})
	part.SHA256 = own.SHA256
	part.By = withName(part.By, own.By[0])
	return part, true
}

func withName(names []string, name string) []string {
	if name == "" || slices.Contains(names, name) {
		return names
	}
	return append(slices.Clip(names), name)
}

func savedDetail(file *ingest.Source) int { return fold.Detail(file.Header.Saved.Transcripts) }

func stricter(a, b string) string {
	if fold.Detail(b) >= 0 && fold.Detail(b) < fold.Detail(a) {
		return b
	}
	return a
}

// extras names what a full copy holds only when it is asked to.
func extras(o settings.Options) []string {
	var names []string
	for name, wanted := range map[string]bool{"reasoning": o.Reasoning, "system-prompts": o.SystemPrompts, "images": o.Images} {
		if wanted {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func holdsLess(a, b *event.Saved) bool {
	return fold.Detail(a.Transcripts) < fold.Detail(b.Transcripts) || slices.ContainsFunc(b.With, func(name string) bool { return !slices.Contains(a.With, name) })
}

// errNothingNew abandons a part that would hold only its header.
var errNothingNew = errors.New("nothing is new")

// partEvents returns the events of a new part. A ledger that all projects
// share loses the records about sessions that are not this one's.
func (v *saver) partEvents(ctx context.Context, original *input.Input, part event.Saved) input.Events {
	shared := original.Seen.Header.Content == event.ContentJudge && strings.HasPrefix(original.Name, "$")
	trimmed := v.trimmers[part.Transcripts].Trim(part.Source, original.Replay(ctx, v.cache))
	return func(yield func(*event.Event, error) bool) {
		isEmpty := true
		for e, err := range ingest.After(part.After, fold.ReviseChanges(trimmed, original.Seen, v.withoutPrivateLines)) {
			switch {
			case err != nil:
			case e.Header != nil:
				e.Header.Saved = &part
				e.Time = 0 // a saved header has its times inside
			case shared && e.Record != nil && !v.isOurs(e.Name):
				continue
			default:
				isEmpty = false
			}
			if !yield(e, err) {
				return
			}
		}
		if isEmpty && part.Continues != "" {
			yield(nil, errNothingNew)
		}
	}
}

func (v *saver) isOurs(session string) bool {
	_, ours := v.titles[session]
	return ours
}

// withoutPrivateLines keeps what a change says of its lines only for a file
// that git would commit. A digest lets a reader confirm a guess at a line.
func (v *saver) withoutPrivateLines(change, observed event.Change) event.Change {
	if observed.Path != "" && !v.ignores.Has(observed.Path) {
		return change
	}
	change.Added = nil
	change.Tests = slices.Clone(change.Tests)
	for i := range change.Tests {
		// How many assertions went and came stays, since standings depend on it.
		t := &change.Tests[i]
		t.Old, t.New = "", ""
		t.Lost = make([]event.LineDigest, len(t.Lost))
		t.Gained = make([]event.LineDigest, len(t.Gained))
	}
	return change
}

// removeDamaged removes the damaged copies whose originals hold all of them,
// now that those are saved again. It spares the files that were just written,
// and those that another copy needs.
func (v *saver) removeDamaged(l *savedLog, written []string) (removed bool, err error) {
	var replaced, kept []*input.Input
	for _, c := range l.copies {
		replaces := func(original *input.Input) bool { return fold.Repairs(original.Seen, c.Seen) }
		if c.Seen != nil && c.Seen.Damaged() && slices.ContainsFunc(l.originals, replaces) {
			replaced = append(replaced, c)
		} else {
			kept = append(kept, c)
		}
	}
	needed := filesOf(kept)
	for _, file := range slices.Backward(filesOf(replaced)) {
		if !v.dryRun && !slices.Contains(needed, file) && !slices.Contains(written, file.Name) {
			err = errors.Join(err, os.Remove(file.File))
		}
	}
	return len(replaced) > 0, err
}
