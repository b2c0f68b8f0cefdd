// Package manualrun folds the commands that people ran with `clearai run`.
package manualrun

import (
	"cmp"
	"encoding/gob"
	"slices"
	"strconv"
	"strings"

	"clearai/fold/internal/producer"
	"clearai/fold/internal/sourcepath"
	"clearai/fold/ledger"
	"clearai/ingest/event"
	"clearai/ingest/projectinfo"
)

// namedFiles is how many changed files a run names.
const namedFiles = 10

// Producer folds a person's runs.
var Producer = producer.Producer{
	Name:     "manual",
	Observer: func(*producer.Options) producer.Observer { return &observer{} },
	Ask:      ask,
	Join:     join,
}

func init() { gob.Register(&part{}) }

// part is the one command of a run's log.
type part struct {
	Command, Dir, Output string
	Result               event.Result
	End                  producer.Pos
}

type observer struct {
	isRun bool
	part  part
}

func (o *observer) Observe(e *event.Event, pos producer.Pos) {
	switch {
	case e.Header != nil:
		o.isRun = e.Header.Content == event.ContentRun && e.Header.Machine != nil && e.Header.Saved != nil
	case !o.isRun:
	case e.Call != nil:
		o.part.Command, o.part.Dir = e.Call.Command, e.Call.Dir
	case e.Result != nil:
		o.part.Result, o.part.Output, o.part.End = *e.Result, e.Text, pos
	}
}

func (o *observer) Part() any {
	if !o.isRun {
		return nil
	}
	return &o.part
}

func ask(project *producer.Workspace, q *projectinfo.Questions) {
	q.States = q.States || slices.ContainsFunc(project.Logs, func(l *producer.Log) bool { return producer.PartOf[part](l) != nil })
}

func join(b *producer.Builder) {
	for _, w := range b.Spaces {
		var sources []string
		for path := range w.Answers.States {
			isResults := slices.ContainsFunc(b.Results, func(r ledger.Results) bool { return r.Source == path })
			if sourcepath.Is(path, b.Options.NotSource) && !isResults {
				sources = append(sources, path)
			}
		}
		slices.Sort(sources)
		for _, l := range w.Logs {
			if p := producer.PartOf[part](l); p != nil {
				b.Runs = append(b.Runs, describe(b, l, p, sources))
			}
		}
	}
	slices.SortStableFunc(b.Runs, func(a, b ledger.ManualRun) int { return cmp.Compare(a.Run.At.Time, b.Run.At.Time) })
}

func describe(b *producer.Builder, l *producer.Log, p *part, sources []string) ledger.ManualRun {
	h := l.Header
	at := l.Ref(p.End)
	at.Session = ""
	run := ledger.ManualRun{
		Key: b.Key(l.Workspace, "run", h.ID), Run: ledger.NewRun(p.Command, outcome(p.Result, l.Damaged()), at),
		By: strings.Join(h.Saved.By, ", "), System: h.Machine.System, Dir: cmp.Or(p.Dir, "."), Branch: h.Branch, Commit: h.Commit,
		Then: h.Machine.Files, Now: l.Workspace.Answers.States,
	}
	if p.Result.Exit.Set {
		run.Run.Exit = strconv.FormatInt(p.Result.Exit.N, 10)
	}
	if b.Options.Transcripts != producer.TranscriptsNone {
		run.Run.Output = p.Output
	}
	for _, path := range sources {
		if !run.Then.Has(run.Now[path]) && !run.Then.Has(run.Now[path].WithoutContent()) {
			run.Changed = append(run.Changed, path)
		}
		if len(run.Changed) == namedFiles {
			break
		}
	}
	run.Current = run.Now != nil && len(run.Changed) == 0 && run.Then.AllExistIn(run.Now)
	return run
}

// outcome returns the most telling check of the command. The exit status is
// the command's own, so a failing one counts whatever the output says.
func outcome(r event.Result, damaged bool) event.Run {
	run := event.Run{Outcome: event.RunPassed, Basis: event.BasisExit}
	if len(r.Runs) > 0 {
		weight := func(r event.Run) []int {
			return []int{slices.Index([]string{event.RunUnknown, event.RunFailed}, r.Outcome), slices.Index([]event.CheckKind{event.CheckTest}, r.Kind)}
		}
		run = slices.MaxFunc(r.Runs, func(a, b event.Run) int { return slices.Compare(weight(a), weight(b)) })
	}
	switch {
	case r.Outcome == event.Failed && run.Outcome != event.RunFailed:
		run.Outcome, run.Basis = event.RunFailed, event.BasisExit
	case r.Outcome != event.Failed && (r.Outcome != event.Succeeded || damaged):
		run.Outcome, run.Basis = event.RunUnknown, event.BasisUnfinished
	}
	return run
}
