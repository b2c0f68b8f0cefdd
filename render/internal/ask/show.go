package ask

import (
	"errors"
	"strconv"
	"strings"

	"clearai/fold/ledger"
	"clearai/render/internal/factsheet"
	"clearai/render/internal/view"
)

// Show tells of the one thing that a name stands for, with at most limit
// entries in each list. For a name of nothing, or of several things, the error
// says what to try.
func Show(v *view.View, name string, limit int, said Sayings) (string, error) {
	found := factsheet.Of(v).Find(name)
	if len(found) == 0 {
		var err error
		found, err = findSaying(v, name, said)
		if err != nil {
			return "", err
		}
	}
	if len(found) == 0 {
		return "", errors.New(v.T("ask.unknown", quote(name, maxNote)))
	}
	a := newAnswer(v)
	if len(found) == 1 {
		a.factSheet(found[0], limit)
		return a.String(), nil
	}
	shown := first(found, 20)
	for _, d := range shown {
		d.Notes = nil
		a.entry(d.Entry)
	}
	a.more(len(found) - len(shown))
	return "", errors.New(v.T("ask.several", quote(name, maxNote), len(found)) + "\n" + strings.TrimSpace(a.String()))
}

// findSaying returns the prompt, message or command that a key such as
// session-0123456789ab#L12 names.
func findSaying(v *view.View, name string, said Sayings) ([]factsheet.FactSheet, error) {
	sessionKey, number, _ := strings.Cut(name, "#L")
	for i := range v.Sessions {
		s := &v.Sessions[i]
		if s.Key != sessionKey {
			continue
		}
		sayings, err := said(s)
		var texts []string
		var d factsheet.FactSheet
		for _, saying := range sayings {
			if strconv.Itoa(saying.Line) == number {
				texts = append(texts, saying.Text)
				d.Entry = saying.entry(v, s)
			}
		}
		if len(texts) == 0 {
			return nil, err
		}
		d.Text = ""
		d.Result = strings.Join(texts, "\n")
		d.Fields = []factsheet.Field{{Label: v.T("session"), Value: v.SessionTitle(s), Key: s.Key}}
		return []factsheet.FactSheet{d}, err
	}
	return nil, nil
}

func (a *answer) factSheet(d factsheet.FactSheet, limit int) {
	length := maxBody
	if limit == 0 {
		length *= 100
	}
	a.line()
	a.line(a.statement(d.Entry, length), key(d.Key), a.place(d.At))
	if d.Body != "" {
		a.line(quote(d.Body, length))
	}
	if d.ID != "" && d.Type != "file" && d.Type != ledger.TaskRequest && d.Type != ledger.ClaimCompletion {
		a.line(pair(a.T("md.id"), quote(d.ID, maxNote)))
	}
	fields := a.fields(d.Fields, maxText)
	for _, line := range first(fields, 2*limit) {
		a.line(line)
	}
	a.more(len(fields) - len(first(fields, 2*limit)))
	if d.Result != "" {
		a.line(pair(a.T("factsheet.text"), quote(d.Result, length)))
	}
	for _, s := range d.Sections {
		a.line()
		a.line(s.Title + ":")
		entries, links := first(s.Entries, limit), first(s.Links, 3*limit)
		if s.Name == "evidence" { // the latest evidence decides, so the earliest is left out
			a.more(len(s.Entries) - len(entries))
			entries = s.Entries[len(s.Entries)-len(entries):]
			s.Entries = entries
		}
		for _, e := range entries {
			a.entry(e)
		}
		for _, line := range a.fields(links, maxNote) {
			a.line("-", line)
		}
		a.more(len(s.Entries) - len(entries) + len(s.Links) - len(links))
	}
}

// Findings lists at most limit findings, the gravest first, each with what to do.
func Findings(v *view.View, limit int) string {
	a := newAnswer(v)
	about := factsheet.Of(v)
	if len(v.Findings) == 0 {
		a.line(v.T("check.none"))
	}
	advised := map[string]bool{}
	shown := first(v.Findings, limit)
	for i := range shown {
		f := &shown[i]
		e := about.FindingEntry(f)
		e.Key = f.Key
		if !advised[f.Rule] {
			e.Notes = append(e.Notes, about.Advice(f.Rule)...)
			advised[f.Rule] = true
		}
		a.entry(e)
	}
	a.more(len(v.Findings) - len(shown))
	return a.String()
}
