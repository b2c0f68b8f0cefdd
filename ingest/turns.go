package ingest

import (
	"slices"

	"clearai/ingest/event"
	"clearai/ingest/internal/format"
	"clearai/ingest/internal/workdir"
)

// turnFilter drops the turns of a session that ran outside the project. A turn
// stays if any of it ran in the project or edited one of its files, so events
// are held back until that is known.
type turnFilter struct {
	scope *scope
	entry string // the session's first directory in the project
	emit  format.Emit

	dir, shown string // the working directory, and the last one that was passed on
	held       []heldEvent
	keeping    bool   // the current turn is known to stay
	kept       []bool // for each turn that was not rolled back
	dropped    bool   // some turn ran elsewhere
	title      *event.Event
	lastLine   int
}

type heldEvent struct {
	*event.Event
	dir string
}

func (f *turnFilter) take(e *event.Event) error {
	switch {
	case e.Header != nil:
		f.dir = workdir.Clean(e.Header.Dir)
		if !f.scope.has(f.dir) {
			e.Header.Dir, e.Header.Branch, e.Header.Commit = f.entry, "", ""
		}
		f.shown = workdir.Clean(e.Header.Dir)
		return f.emit(e)
	case e.Kind == event.KindProblem:
		return f.emit(e)
	case e.Kind == event.KindSetting && e.Name == event.SettingDir:
		f.dir = workdir.Resolve(f.dir, e.Text)
		return nil
	case e.Kind == event.KindSetting && e.Name == event.SettingTitle:
		f.title = e // it may sum up a turn that is dropped
		return nil
	case e.Kind == event.KindRollback:
		return f.rollBack(e)
	case e.Kind == event.KindTurnStart:
		if err := f.endTurn(); err != nil {
			return err
		}
		f.kept = append(f.kept, false)
	}
	f.held = append(f.held, heldEvent{e, f.dir})
	if f.keeping || f.isInside(e) {
		if err := f.release(); err != nil {
			return err
		}
	}
	if e.Kind == event.KindTurnEnd || e.Turn == 0 && f.keeping {
		return f.endTurn()
	}
	return nil
}

// isInside reports whether an event shows that its turn is the project's. Some
// agents record a new directory only after the start of the turn.
func (f *turnFilter) isInside(e *event.Event) bool {
	if e.Kind == event.KindTurnStart || e.Kind == event.KindSetting {
		return false
	}
	isOurs := func(file string) bool { return f.scope.has(workdir.Resolve(f.dir, file)) }
	return f.scope.has(f.dir) || e.Call != nil && e.Call.Action == event.ActionEdit && slices.ContainsFunc(e.Call.Paths, isOurs)
}

// release passes on what was held of a turn that stays.
func (f *turnFilter) release() error {
	f.keeping = true
	for _, h := range f.held {
		if h.Kind == event.KindTurnStart {
			f.kept[len(f.kept)-1] = true
		}
		isSummary := h.Kind == event.KindCompaction || h.Kind == event.KindContext && h.Name == event.CompactionSummary
		if isSummary && f.dropped {
			h.Text = "" // it retells the turns that were dropped
		}
		if h.Call != nil && h.dir != f.shown {
			f.shown = h.dir
			if err := f.emit(settingAt(h.Event, event.SettingDir, h.dir)); err != nil {
				return err
			}
		}
		f.lastLine = h.Line
		if err := f.emit(h.Event); err != nil {
			return err
		}
	}
	f.held = f.held[:0]
	return nil
}

// endTurn drops what is still held, except for the settings, which outlast a turn.
func (f *turnFilter) endTurn() error {
	held := f.held
	f.held, f.keeping = nil, false
	for _, h := range held {
		if h.Kind != event.KindSetting {
			f.dropped = true
			continue
		}
		h.Time = 0
		h.Turn = 0
		f.lastLine = h.Line
		if err := f.emit(h.Event); err != nil {
			return err
		}
	}
	return nil
}

// rollBack withdraws only those of the turns that were passed on.
func (f *turnFilter) rollBack(e *event.Event) error {
	from := max(0, len(f.kept)-max(0, e.Count))
	withdrawn := slices.DeleteFunc(f.kept[from:], func(kept bool) bool { return !kept })
	f.kept = f.kept[:from]
	e.Count = len(withdrawn)
	if err := f.endTurn(); err != nil || e.Count == 0 {
		return err
	}
	return f.emit(e)
}

func (f *turnFilter) finish() error {
	if err := f.endTurn(); err != nil || f.title == nil || f.dropped {
		return err
	}
	return f.emit(settingAt(&event.Event{Line: f.lastLine}, event.SettingTitle, f.title.Text))
}
