package truth

import (
	"cmp"
	"slices"
	"strings"

	"clearai/fold/internal/checks"
	"clearai/fold/internal/completion"
	"clearai/fold/internal/producer"
	"clearai/fold/internal/sourcepath"
	"clearai/fold/ledger"
	"clearai/ingest/event"
	"clearai/ingest/projectinfo"
)

// runHistory holds the runs and the changes of one workspace, for the rows that name a check.
type runHistory struct {
	b *producer.Builder
	w *producer.Workspace
	// runs holds the latest run of each check in a log, and latest that of each
	// command that a row has named.
	runs   map[string]completion.Step
	latest map[string]completion.Step
	// edits holds each source file's recorded changes, in order.
	edits map[string][]completion.Step
	// lastUnseen holds each log's last start of a sub-agent whose log is absent.
	lastUnseen map[*producer.Log]int
	// changed indexes the files that a log or git shows to have changed, and
	// unseenBy those that a person's run did not see.
	changed  projectinfo.PathIndex
	unseenBy map[*ledger.ManualRun]*projectinfo.PathIndex
	sights   map[[2]string]sight // by command and place
}

func newRunHistory(b *producer.Builder, w *producer.Workspace) *runHistory {
	r := &runHistory{
		b: b, w: w, runs: map[string]completion.Step{}, latest: map[string]completion.Step{}, edits: map[string][]completion.Step{},
		unseenBy: map[*ledger.ManualRun]*projectinfo.PathIndex{}, sights: map[[2]string]sight{}, lastUnseen: map[*producer.Log]int{},
	}
	for _, l := range w.Logs {
		for _, s := range completion.Steps(l) {
			switch {
			case s.Log != l || !s.Own() || l.Unrelated:
			case s.Unseen:
				r.lastUnseen[l] = s.Call.Pos.N
			case s.Run != nil:
				r.runs[s.Run.Check] = later(r.runs[s.Run.Check], s)
			case s.Change != nil && sourcepath.Is(s.Change.Path, b.Options.NotSource):
				r.edits[s.Change.Path] = append(r.edits[s.Change.Path], s)
			}
		}
	}
	for file, steps := range r.edits {
		slices.SortStableFunc(steps, compareSteps)
		r.changed.Add(file)
	}
	for file := range w.Answers.Past.Revisions {
		if sourcepath.Is(file, b.Options.NotSource) {
			r.changed.Add(file)
		}
	}
	return r
}

// compareSteps orders steps by their place in a log, and across logs by time.
func compareSteps(a, b completion.Step) int {
	order := func(s completion.Step) int {
		if s.Run != nil {
			return s.Run.Step
		}
		return s.Change.Step
	}
	if a.Log == b.Log {
		return cmp.Or(cmp.Compare(a.Call.Pos.N, b.Call.Pos.N), cmp.Compare(order(a), order(b)))
	}
	return cmp.Or(cmp.Compare(a.Call.Pos.Time, b.Call.Pos.Time), cmp.Compare(a.Log.Source, b.Log.Source))
}

// later returns the later of two runs. One that never started is none.
func later(a, b completion.Step) completion.Step {
	if b.Run.Basis == event.BasisNotStarted || a.Run != nil && compareSteps(a, b) > 0 {
		return a
	}
	return b
}

// latestRun returns the last time that a session ran a command. It has no Run if none did.
func (r *runHistory) latestRun(command string) completion.Step {
	latest, known := r.latest[command]
	if known {
		return latest
	}
	isRun := checks.RunsOf(command)
	for check, s := range r.runs {
		if s.Run != nil && isRun(check) {
			latest = later(latest, s)
		}
	}
	if len(checks.Named(command, r.b.Options.Checks)) == 0 { // only the row says that it is a check
		for _, l := range r.w.Logs {
			for _, s := range completion.RunsOf(l, command) {
				if !l.Unrelated {
					latest = later(latest, s)
				}
			}
		}
	}
	r.latest[command] = latest
	return latest
}

// sighting is a run, and the first of a row's places that it did not see as it is now.
type sighting struct {
	run   *ledger.Run
	sight sight
	place string
}

// everywhere stands for the places of a row that has no anchored source. Only
// what logs and people's runs recorded is followed there, and not git.
const everywhere = "**"

// check applies the rule of lastCheck to a row's command. The changes that count
// are those at the row's places.
func (r *runHistory) check(command string, places []string, base string) (completion.Verdict, sighting) {
	var runs []sighting
	step := r.latestRun(command)
	if step.Run != nil {
		runs = append(runs, firstUnseen(step.Run, places, func(place string) sight { return r.logSight(command, step, place) }))
	}
	for _, run := range r.manualRuns(command, base) {
		runs = append(runs, firstUnseen(&run.Run, places, func(place string) sight { return r.manualSight(run, place) }))
	}
	// What a run saw places it, and only then its time: one that saw the present files came after every change.
	slices.SortStableFunc(runs, func(a, b sighting) int {
		return cmp.Or(cmp.Compare(b.sight, a.sight), cmp.Compare(a.run.At.Time, b.run.At.Time))
	})
	var trail completion.Trail
	if len(runs) == 0 {
		return trail.Verdict(), sighting{}
	}
	last := runs[len(runs)-1]
	trail.Run(last.run)
	if last.run == step.Run && r.lastUnseen[step.Log] > step.Call.Pos.N {
		trail.Unseen()
	}
	if last.sight == unseen {
		trail.Change()
	}
	verdict := trail.Verdict()
	if last.sight == unsure && verdict.LastCheck == ledger.CheckPassed {
		verdict.LastCheck = ledger.CheckUnknown
	}
	return verdict, last
}

func firstUnseen(run *ledger.Run, places []string, sightAt func(place string) sight) sighting {
	worst := sighting{run: run}
	for _, place := range places {
		if s := sightAt(place); s > worst.sight {
			worst.sight, worst.place = s, place
		}
	}
	return worst
}

func (r *runHistory) logSight(command string, run completion.Step, place string) sight {
	worst, known := r.sights[[2]string{command, place}]
	if known {
		return worst
	}
	if place != everywhere && r.w.Answers.Past.Horizon > run.At.Time {
		worst = unsure
	}
	for _, file := range r.changed.Files(place) {
		steps := r.edits[file]
		next := slices.IndexFunc(steps, func(s completion.Step) bool { return compareSteps(s, run) > 0 })
		if next >= 0 && slices.ContainsFunc(steps[next:], func(s completion.Step) bool { return s.Change.How != event.ChangeRestored }) {
			worst = unseen
			break
		}
		if place == everywhere {
			continue
		}
		var edits []edit
		for _, s := range steps {
			if compareSteps(s, run) < 0 {
				edits = append(edits, edit{s.Change, s.At.Time})
			}
		}
		worst = max(worst, sightOf(&r.w.Answers.Past, file, run.At.Time, edits))
	}
	r.sights[[2]string{command, place}] = worst
	return worst
}

// manualRuns returns the latest times that a person ran a command, at the
// project's top or in the folder that the table's paths start from.
func (r *runHistory) manualRuns(command, base string) (runs []*ledger.ManualRun) {
	const most = 10
	isRun := checks.RunsOf(command)
	for i := len(r.b.Runs) - 1; i >= 0 && len(runs) < most && r.w.IsProject(); i-- {
		run := &r.b.Runs[i]
		if (run.Dir == "." || run.Dir == base) && isRun(cmp.Or(run.Run.Check, run.Run.Command)) {
			runs = append(runs, run)
		}
	}
	slices.Reverse(runs)
	return runs
}

func (r *runHistory) manualSight(run *ledger.ManualRun, place string) sight {
	if r.unseenBy[run] == nil {
		r.unseenBy[run] = &projectinfo.PathIndex{}
		for _, file := range slices.Concat(run.Unseen(), run.Changed) {
			if sourcepath.Is(file, r.b.Options.NotSource) {
				r.unseenBy[run].Add(file)
			}
		}
	}
	isGone := !strings.Contains(place, "*") && !run.Saw(place) && !run.Lacked(place)
	if isGone || place == everywhere && !run.Current || len(r.unseenBy[run].Files(place)) > 0 {
		return unseen
	}
	return seen
}

// describe says why a command has its lastCheck.
func describe(lang producer.Lang, command string, v completion.Verdict, s sighting) string {
	if v.Run == nil {
		return lang.Say("No run of `{0}` is on record.", command)
	}
	changed := "`" + strings.TrimPrefix(s.place, "**/") + "`"
	if s.place == everywhere {
		changed = lang.Say("the source")
	}
	switch outcome := lang.Word(v.Run.Outcome); {
	case v.Run.Outcome == event.RunUnknown:
		return lang.Say("The record does not show how the last run of `{0}` ended.", command)
	case v.Run.Outcome == event.RunFailed && v.LastCheck == ledger.CheckUnknown:
		return lang.Say("{0} failed, but a sub-agent whose log is absent ran after it.", "`"+command+"`")
	case s.sight == unseen:
		return lang.Say("`{0}` {1}, but it did not see {2} as it is now.", command, outcome, changed)
	case s.sight == unsure:
		return lang.Say("`{0}` {1}, but the record does not show whether it saw {2} as it is now.", command, outcome, changed)
	default:
		return lang.Say("`{0}` {1}, and the row's files have not changed since.", command, outcome)
	}
}
