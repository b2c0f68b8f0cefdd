package table

import (
	"cmp"
	"strings"

	"clearai/ingest/event"
)

// role is what a key or a column is for.
type role string

const (
	roleOther       role = ""
	roleID          role = "id"
	roleOrdinal     role = "ordinal" // a row's number, which changes as rows are added
	roleNone        role = "none"    // a cell that is no value of its row
	roleTitle       role = "title"
	roleQualifier   role = "qualifier" // it completes the title, as a sub-feature does
	roleDescribing  role = "describing"
	roleGroup       role = "group"
	roleStatus      role = "status"
	roleCode        role = kindCode
	roleTest        role = kindTest
	roleDoc         role = kindDoc
	roleEvidence    role = kindEvidence
	roleMismatch    role = "mismatch"
	roleEnforcement role = "enforcement"
	roleBlocks      role = "blocks"
	roleClaim       role = "claim"
	roleFact        role = "fact"
	roleCheck       role = "check"
)

// keyRole gives the role of a key of a JSON or YAML row, or of a label in a
// generated page. The key is in lower case, with underscores between words.
func keyRole(key string) role {
	switch strings.TrimPrefix(key, "source.") {
	case "id":
		return roleID
	case "title", "name", "name_en", "feature", "promise":
		return roleTitle
	case "group", "layer", "area", "category", "层":
		return roleGroup
	case "status", "state", "状态":
		return roleStatus
	case "code", "anchor", "anchors", "source", "代码":
		return roleCode
	case "test", "tests", "测试":
		return roleTest
	case "doc", "docs", "文档":
		return roleDoc
	case "mismatch", "known_mismatch", "已知不符":
		return roleMismatch
	case "enforcement", "hardness", "strength", "强度":
		return roleEnforcement
	case "blocks", "blocks_execution", "阻断执行":
		return roleBlocks
	case "claim", "claims":
		return roleClaim
	case "fact", "facts":
		return roleFact
	case "check", "checks":
		return roleCheck
	}
	return roleOther
}

// keyOf spells a key one way, whatever its case and spacing.
func keyOf(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(canonical(s), " ", "_"), "-", "_")
}

// cell is one value of a row.
type cell struct {
	name string
	role role
	text string
	// code is text with its backticks and the targets of its links, for a
	// hand-written cell.
	code string
	// markdown is a hand-written cell as it was typed.
	markdown string
	line     int // 0 if it is not known
}

// newRow builds a row from its values. It reports false for an empty one.
func newRow(line int, cells []cell, l legend) (event.Row, bool) {
	row := event.Row{Line: line, Status: event.RowUnknown}
	filled := false
	for _, c := range cells {
		filled = filled || c.text != ""
		switch c.role {
		case roleOrdinal, roleNone:
		case roleID:
			row.ID = c.text
		case roleStatus:
			row.RawStatus = c.text
			row.Status = l.status(c.text)
		default:
			row.Fields = append(row.Fields, event.Field{Name: c.name, Value: c.text, Role: apply(&row, c)})
		}
	}
	row.Title = cmp.Or(row.Title, row.ID)
	for _, c := range cells {
		if c.role == roleQualifier && strings.Trim(c.text, "-—–/") != "" {
			row.Feature = cmp.Or(row.Feature, row.Title)
			row.Title += " " + c.text
		}
	}
	return row, filled
}

// apply gives a row the meaning of one value, and returns its role as a field.
func apply(row *event.Row, c cell) string {
	switch c.role {
	case roleTitle:
		if row.Title == "" || c.name == "name_en" && c.text != "" {
			row.Title = c.text
		}
		return event.FieldTitle
	case roleQualifier:
		return event.FieldQualifier
	case roleDescribing:
		return event.FieldDescribing
	case roleGroup:
		row.Group = cmp.Or(row.Group, c.text)
		return event.FieldGroup
	case roleCode, roleTest, roleDoc, roleEvidence:
		anchors := parseAnchors(string(c.role), cmp.Or(c.code, c.text), c.code != "")
		row.Anchors = append(row.Anchors, withLinks(anchors, cmp.Or(c.markdown, c.text))...)
		return event.FieldAnchor
	case roleMismatch:
		if !isNothing(c.text) {
			row.Mismatch = c.text
		}
		return event.FieldMismatch
	case roleEnforcement:
		row.Enforcement = enforcementOf(c.text)
		return event.FieldEnforcement
	case roleBlocks:
		row.Blocks = yesOrNo(c.text)
		return event.FieldEnforcement
	case roleClaim, roleFact, roleCheck:
		for text := range strings.Lines(c.text) {
			if !isNothing(text) {
				row.Cites = append(row.Cites, event.Cite{Kind: string(c.role), Text: strings.TrimSpace(text)})
			}
		}
		return event.FieldCite
	default:
		return ""
	}
}
