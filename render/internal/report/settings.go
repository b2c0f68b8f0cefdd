package report

import (
	"cmp"
	"strings"

	"clearai/fold/ledger"
	"clearai/render/internal/markdown"
	"clearai/render/internal/view"
)

// Setting says on one line of plain text what a change alters of the gate.
func Setting(v *view.View, c ledger.SettingChange) string {
	name := c.Setting
	if c.Subject != "" {
		name += ": " + c.Subject
	}
	var parts []string
	switch {
	case c.Change == "changed":
		parts = append(parts, v.T("check.setting-changed", name, cmp.Or(c.Old, "—"), cmp.Or(c.New, "—")))
	case c.Change == "removed":
		parts = append(parts, v.T("check.setting-removed", name))
	case c.New != "":
		parts = append(parts, v.T("check.setting-added-as", name, c.New))
	default:
		parts = append(parts, v.T("check.setting-added", name))
	}
	if c.Deferred {
		parts = append(parts, v.T("check.setting-deferred"))
	}
	if c.Reason != "" {
		parts = append(parts, v.T("check.setting-reason", c.Reason))
	}
	return markdown.OneLine(strings.Join(parts, " "))
}
