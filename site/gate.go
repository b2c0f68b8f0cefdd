package site

import (
	"context"
	"fmt"
	"slices"
	"time"

	"clearai/fold"
	"clearai/fold/ledger"
	"clearai/ingest"
	"clearai/site/internal/config"
)

// baseline is what a change is judged against.
type baseline struct {
	// run has the settings by which the change is judged.
	run *run
	// known is the ledger of the revision that was named, and base that of the
	// commit at which the change parted from it. They are often the same.
	known, base *ledger.Ledger
	// unfiltered is the change's end as the base's exclusions leave it. It is nil
	// when the change excludes nothing new.
	unfiltered *ledger.Ledger
	settings   []ledger.SettingChange
	// judged holds the hashes of the change's commits.
	judged map[string]bool
}

// baselineAt prepares to judge the change from the revision since to the
// revision head, or to the working tree when head is empty. With no since,
// everything is new.
func (r *run) baselineAt(ctx context.Context, since, head string) (baseline, error) {
	if since == "" {
		return baseline{run: r}, nil
	}
	named, err := ingest.Resolve(r.Project, since)
	if err != nil {
		return baseline{}, err
	}
	// What the named revision gained after the two parted is not lost by this change.
	parted, err := ingest.Resolve(r.Project, named+"..."+head)
	if err != nil {
		parted = named // the histories are unrelated, or the clone is shallow
	}
	before, after := r.gateSettingsAt(parted), r.gateSettingsAt(head)
	strict := *r.config
	strict.Rules = fold.StricterSeverities(before.Rules, after.Rules)
	b := baseline{settings: changedSettings(before, after, strict.Rules)}
	r.rules.NewGate().Value(&b.settings)
	if b.run, err = newRunWith(r.flags, &strict); err != nil {
		return baseline{}, err
	}
	b.run.base = parted
	if b.judged, err = r.commitsBetween(ctx, named, head); err != nil {
		return baseline{}, err
	}
	wide := widened(strict, before.Config, after.Config)
	earlier, err := newRunWith(r.flags, wide)
	if err != nil {
		return baseline{}, err
	}
	if excludesMore(&strict, wide) {
		if b.unfiltered, err = earlier.ledgerAt(ctx, head); err != nil {
			return baseline{}, err
		}
	}
	// What the change excludes must not return to the cache.
	earlier.NoCache = r.NoCache || digest(earlier.config.Exclude) != digest(r.config.Exclude)
	if b.base, err = earlier.ledgerAt(ctx, parted); err != nil {
		return baseline{}, err
	}
	if b.known = b.base; named != parted {
		b.known, err = earlier.ledgerAt(ctx, named)
	}
	return b, err
}

func (r *run) commitsBetween(ctx context.Context, base, head string) (map[string]bool, error) {
	repo, err := ingest.OpenRepository(r.Project)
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

// verdict judges the ledger that b.run folded. Waivers expire by now.
func (b baseline) verdict(l *ledger.Ledger, failOn string, now time.Time) ledger.Verdict {
	gate := fold.Gate{FailOn: failOn, Today: now.In(b.run.zone).Format(time.DateOnly), Known: b.known, Base: b.base, Unfiltered: b.unfiltered, Judged: b.judged}
	if len(b.run.Paths) > 0 {
		gate.Base = nil // the paths stand in for the project's own inputs
	}
	verdict := fold.Judge(l, gate, b.run.foldOptions())
	verdict.Settings = b.settings
	return verdict
}

func parseFailOn(typed string) (string, error) {
	failOn, err := config.Word(typed, ledger.Error, ledger.Warning, "never")
	if err != nil {
		return "", fmt.Errorf("--fail-on: %w", err)
	}
	return failOn, nil
}
