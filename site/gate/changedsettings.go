package gate

import (
	"cmp"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"clearai/fold"
	"clearai/fold/ledger"
	"clearai/ingest"
	"clearai/site/internal/config"
	"clearai/site/internal/savedfolder"
	"clearai/site/settings"
)

// gateSettings are the files by which a project tells the gate how to judge it.
type gateSettings struct {
	*config.Config
	forgotten []string
}

// gateSettingsAt reads them at a revision, or in the working tree when that is
// empty. A revision whose settings cannot be read has the defaults, so that
// the change which mends them can be judged.
func gateSettingsAt(set *settings.Settings, revision string) gateSettings {
	if revision == "" {
		return gateSettings{set.Config, forgottenLines(os.DirFS(set.Project))}
	}
	files, err := ingest.FilesAt(set.Project, revision)
	if err != nil {
		return gateSettings{Config: &config.Config{}}
	}
	c, err := config.LoadFS(files, settings.RuleNames())
	if err != nil {
		c = &config.Config{}
	}
	return gateSettings{c, forgottenLines(files)}
}

func forgottenLines(files fs.FS) []string {
	data, _ := fs.ReadFile(files, savedfolder.ForgottenFile) // most projects have none
	return strings.Fields(string(data))
}

// settingName names one entry of a setting, and settingValue is what it holds.
type (
	settingName  struct{ setting, subject string }
	settingValue struct{ value, reason string }
)

// entries lists all that bears on which findings there are and which count.
func (s gateSettings) entries() map[settingName]settingValue {
	all := map[settingName]settingValue{}
	for setting, list := range map[string][]string{
		"inputs": s.Inputs, "truthTables": s.TruthTables, "forgotten": s.forgotten,
		"exclude.sessions": s.Exclude.Sessions, "exclude.paths": s.Exclude.Paths, "notSource": s.NotSource,
		"folders": s.Folders, "redact.patterns": s.Redact.Patterns,
	} {
		for _, entry := range list {
			all[settingName{setting, entry}] = settingValue{}
		}
	}
	for _, rule := range fold.Rules() {
		all[settingName{"rules", rule.Name}] = settingValue{value: cmp.Or(s.Rules[rule.Name], rule.Severity)}
	}
	for _, w := range s.Waivers {
		all[settingName{"waivers", w.Finding}] = settingValue{w.Expires, w.Reason}
	}
	for _, removal := range s.Removed {
		all[settingName{"removed", removal.ID}] = settingValue{reason: removal.Reason}
	}
	for _, rename := range s.Renamed {
		all[settingName{"renamed", rename.From}] = settingValue{rename.To, rename.Reason}
	}
	for _, check := range s.Checks {
		all[settingName{"checks", check.Command}] = settingValue{value: check.Grade}
	}
	for _, group := range s.SameEntities {
		all[settingName{"sameEntities", strings.Join(group, ", ")}] = settingValue{}
	}
	if s.After != "" {
		all[settingName{setting: "after"}] = settingValue{value: s.After}
	}
	if s.Tolerance != 0 {
		all[settingName{setting: "tolerance"}] = settingValue{value: strconv.FormatFloat(s.Tolerance, 'g', -1, 64)}
	}
	return all
}

// changedSettings lists how two states of the settings differ. The severities
// in force are those by which the change itself is judged.
func changedSettings(before, after gateSettings, inForce map[string]string) []ledger.SettingChange {
	was, is := before.entries(), after.entries()
	either := maps.Clone(was)
	maps.Copy(either, is)
	var changes []ledger.SettingChange
	for name := range either {
		old, existed := was[name]
		now, exists := is[name]
		change := ledger.SettingChange{Setting: name.setting, Subject: name.subject, Old: old.value, New: now.value, Reason: now.reason}
		switch {
		case !existed:
			change.Change = "added"
		case !exists:
			change.Change = "removed"
		case old.value != now.value:
			change.Change = "changed"
		default:
			continue
		}
		change.Deferred = name.setting == "rules" && inForce[name.subject] != after.Rules[name.subject]
		changes = append(changes, change)
	}
	slices.SortFunc(changes, func(a, b ledger.SettingChange) int {
		return cmp.Or(cmp.Compare(a.Setting, b.Setting), cmp.Compare(a.Subject, b.Subject))
	})
	return changes
}
