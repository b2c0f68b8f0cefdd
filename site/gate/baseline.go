package gate

import (
	"context"
	"slices"
	"time"

	"clearai/fold"
	"clearai/fold/ledger"
	"clearai/ingest"
	"clearai/site/internal/config"
	"clearai/site/internal/digest"
	"clearai/site/pipeline"
	"clearai/site/settings"
)

// Baseline is what a change is judged against.
type Baseline struct {
	// Settings are those by which the change is judged.
	Settings *settings.Settings
	// Base is the ledger of the commit at which the change parted from the
	// revision that was named, and known that revision's. They are often the same.
	Base, known *ledger.Ledger
	// unfiltered is the change's end as the base's exclusions leave it. It is nil
	// when the change excludes nothing new.
	unfiltered      *ledger.Ledger
	changedSettings []ledger.SettingChange
	// judged holds the hashes of the change's commits.
	judged map[string]bool
}

// BaselineAt prepares to judge the change from the revision since to the
// revision head, or to the working tree when head is empty. With no since,
// everything is new.
func BaselineAt(ctx context.Context, set *settings.Settings, since, head string) (Baseline, error) {
	if since == "" {
		return Baseline{Settings: set}, nil
	}
	named, err := ingest.Resolve(set.Project, since)
	if err != nil {
		return Baseline{}, err
	}
	// What the named revision gained after the two parted is not lost by this change.
	parted, err := ingest.Resolve(set.Project, named+"..."+head)
	if err != nil {
		parted = named // the histories are unrelated, or the clone is shallow
	}
	before, after := gateSettingsAt(set, parted), gateSettingsAt(set, head)
	strict := *set.Config
	strict.Rules = fold.StricterSeverities(before.Rules, after.Rules)
	b := Baseline{changedSettings: changedSettings(before, after, strict.Rules)}
	set.Rules.NewGate().Value(&b.changedSettings)
	b.Settings, err = set.With(&strict)
	if err != nil {
		return Baseline{}, err
	}
	b.Settings.Base = parted
	b.judged, err = commitsBetween(ctx, set.Project, named, head)
	if err != nil {
		return Baseline{}, err
	}
	wide := widened(strict, before.Config, after.Config)
	earlier, err := set.With(wide)
	if err != nil {
		return Baseline{}, err
	}
	if excludesMore(&strict, wide) {
		b.unfiltered, err = pipeline.LedgerAt(ctx, earlier, head)
		if err != nil {
			return Baseline{}, err
		}
	}
	// What the change excludes must not return to the cache.
	earlier.NoCache = set.NoCache || digest.Of(earlier.Config.Exclude) != digest.Of(set.Config.Exclude)
	b.Base, err = pipeline.LedgerAt(ctx, earlier, parted)
	if err != nil {
		return Baseline{}, err
	}
	b.known = b.Base
	if named != parted {
		b.known, err = pipeline.LedgerAt(ctx, earlier, named)
	}
	return b, err
}

func commitsBetween(ctx context.Context, project, base, head string) (map[string]bool, error) {
	repo, err := ingest.OpenRepository(project)
	if err != nil {
		return nil, err
	}
	between, err := repo.Range(ctx, base, head)
	hashes := map[string]bool{}
	for _, c := range between.Commits {
		hashes[c.Hash] = true
	}
	return hashes, err
}

// widened returns the settings with which the base is read. They take in what
// the change leaves out, so that its absence is noticed.
func widened(c config.Config, before, after *config.Config) *config.Config {
	c.Inputs = slices.Concat(c.Inputs, before.Inputs)
	c.TruthTables = slices.Concat(c.TruthTables, before.TruthTables)
	c.Exclude.Sessions = without(c.Exclude.Sessions, without(after.Exclude.Sessions, before.Exclude.Sessions))
	c.Exclude.Paths = without(c.Exclude.Paths, without(after.Exclude.Paths, before.Exclude.Paths))
	if after.After > before.After {
		c.After = before.After
	}
	return &c
}

// excludesMore reports whether some settings leave out what their widened form takes in.
func excludesMore(c, wide *config.Config) bool {
	return len(c.Exclude.Sessions) > len(wide.Exclude.Sessions) || len(c.Exclude.Paths) > len(wide.Exclude.Paths) || c.After != wide.After
}

func without(list, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(list), func(entry string) bool { return slices.Contains(unwanted, entry) })
}

// Verdict judges a ledger that was folded with the baseline's settings. Waivers expire by now.
func (b Baseline) Verdict(l *ledger.Ledger, failOn string, now time.Time) ledger.Verdict {
	gate := fold.Gate{FailOn: failOn, Today: b.Settings.Today(now), Known: b.known, Base: b.Base, Unfiltered: b.unfiltered, Judged: b.judged}
	if len(b.Settings.Paths) > 0 {
		gate.Base = nil // the paths stand in for the project's own inputs
	}
	verdict := fold.Judge(l, gate, b.Settings.FoldOptions())
	verdict.Settings = b.changedSettings
	return verdict
}
