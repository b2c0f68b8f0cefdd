// Package report writes findings for a terminal and for CI, and the badge.
package report

import (
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"clearai/fold/ledger"
	"clearai/render/internal/markdown"
	"clearai/render/internal/view"
)

// report is a list of findings, gravest first, with the means to describe them.
type report struct {
	markdown.Words
	settings []ledger.SettingChange
}

// Write writes a verdict as text, json, markdown, junit or sarif. folder is the
// project's path from the top of its repository.
func Write(w io.Writer, format string, v ledger.Verdict, folder string, o view.Options) error {
	r := report{markdown.Words{View: view.New(&ledger.Ledger{Findings: v.Findings}, o)}, v.Settings}
	switch format {
	case "text":
		_, err := io.WriteString(w, r.text())
		return err
	case "markdown":
		_, err := w.Write(r.markdown())
		return err
	case "json":
		return WriteJSON(w, struct {
			Schema   int                    `json:"schema"`
			Counts   counts                 `json:"counts"`
			Findings []ledger.Finding       `json:"findings"`
			Settings []ledger.SettingChange `json:"settings,omitempty"`
		}{ledger.Schema, count(v.Findings), append([]ledger.Finding{}, v.Findings...), v.Settings})
	case "junit":
		return r.junit(w, v.FailOn)
	case "sarif":
		return WriteJSON(w, r.sarif(folder))
	}
	return fmt.Errorf("unknown format %q: use text, json, markdown, junit or sarif", format)
}

// WriteJSON writes a value as indented JSON that is safe to print.
func WriteJSON(w io.Writer, v any) error {
	data, err := json.MarshalIndent(v, "", "  ")
	if err != nil {
		return err
	}
	// JSON lets some characters stand that a terminal would act on.
	var out []byte
	for _, r := range string(data) {
		if r > '~' && markdown.IsControl(r) {
			out = fmt.Appendf(out, `\u%04x`, r)
		} else {
			out = utf8.AppendRune(out, r)
		}
	}
	_, err = w.Write(append(out, '\n'))
	return err
}

// counts counts findings. A waived one counts only as waived.
type counts struct {
	Errors   int `json:"errors"`
	Warnings int `json:"warnings"`
	Notes    int `json:"notes"`
	Waived   int `json:"waived"`
}

func count(findings []ledger.Finding) (c counts) {
	for _, f := range findings {
		switch {
		case f.Waiver != nil:
			c.Waived++
		case f.Severity == ledger.Error:
			c.Errors++
		case f.Severity == ledger.Warning:
			c.Warnings++
		default:
			c.Notes++
		}
	}
	return c
}

func (r report) summary() string {
	if len(r.Findings) == 0 {
		return r.T("check.none")
	}
	c := count(r.Findings)
	if c.Waived > 0 {
		return r.T("check.counts-waived", c.Errors, c.Warnings, c.Notes, c.Waived)
	}
	return r.T("check.counts", c.Errors, c.Warnings, c.Notes)
}

// message returns a finding's message on one line, with how often it occurred.
func (r report) message(f ledger.Finding) string {
	if f.Count > 1 {
		return r.T("check.repeated", markdown.OneLine(f.Message), f.Count)
	}
	return markdown.OneLine(f.Message)
}

func (r report) waiver(w *ledger.Waiver) string {
	if w.Expires != "" {
		return markdown.OneLine(r.T("check.waived-until", w.Reason, w.Expires))
	}
	return markdown.OneLine(r.T("check.waived", w.Reason))
}

// place is a reference in the form that editors and terminals recognise.
func place(at ledger.Ref) string {
	if at.Line == 0 {
		return markdown.OneLine(at.Source)
	}
	return markdown.OneLine(at.Source) + ":" + strconv.Itoa(at.Line)
}

// advised returns the rules that have a finding which is not waived.
func (r report) advised() (rules []ledger.Rule) {
	open := map[string]bool{}
	for _, f := range r.Findings {
		open[f.Rule] = open[f.Rule] || f.Waiver == nil
	}
	for _, rule := range r.Rules {
		if open[rule.Name] && rule.Advice != "" {
			rules = append(rules, rule)
		}
	}
	return rules
}

func (r report) text() string {
	var b strings.Builder
	for _, f := range r.Findings {
		severity := f.Severity
		if f.Waiver != nil {
			severity = "waived " + severity
		}
		fmt.Fprintf(&b, "%s: %s [%s]\n", severity, r.message(f), f.Rule)
		if f.At.Source != "" {
			fmt.Fprintf(&b, "  at  %s\n", place(f.At))
		}
		fmt.Fprintf(&b, "  key %s\n", f.Key)
		if f.Waiver != nil {
			fmt.Fprintf(&b, "  %s\n", r.waiver(f.Waiver))
		}
		b.WriteByte('\n')
	}
	if len(r.settings) > 0 {
		b.WriteString(r.T("check.settings") + "\n")
		for _, change := range r.settings {
			fmt.Fprintf(&b, "  %s\n", Setting(r.View, change))
		}
		b.WriteByte('\n')
	}
	if rules := r.advised(); len(rules) > 0 {
		b.WriteString(r.T("check.advice") + "\n")
		for _, rule := range rules {
			fmt.Fprintf(&b, "  %s: %s\n", rule.Name, rule.Advice)
		}
		b.WriteByte('\n')
	}
	return b.String() + r.summary() + "\n"
}

// maxRows keeps each table within what a job summary or a comment can hold.
const maxRows = 50

func (r report) markdown() []byte {
	var d markdown.Doc
	d.Heading(2, "clearai check")
	d.Para(markdown.Bold(markdown.Text(r.summary())))
	groups := map[string][][]markdown.Inline{}
	for _, f := range r.Findings {
		group, waiver := f.Severity, ""
		if f.Waiver != nil {
			group = "waived"
			waiver = r.waiver(f.Waiver)
		}
		groups[group] = append(groups[group], []markdown.Inline{
			markdown.Code(f.Rule), markdown.Text(markdown.Cut(r.message(f), 400)), markdown.Code(place(f.At)), markdown.Code(f.Key), markdown.Text(waiver),
		})
	}
	for _, group := range []string{ledger.Error, ledger.Warning, ledger.Note, "waived"} {
		rows := groups[group]
		d.Section(3, r.Say("check.group-"+group))
		d.Table(r.Head("rule", "finding", "where", "key", "waiver"), rows[:min(len(rows), maxRows)])
		if len(rows) > maxRows {
			d.Para(r.Say("check.more", len(rows)-maxRows))
		}
	}
	d.Section(3, r.Say("check.settings"))
	d.List(view.Map(r.settings, func(change ledger.SettingChange) markdown.Inline { return markdown.Text(Setting(r.View, change)) })...)
	d.Section(3, r.Say("check.advice"))
	d.List(view.Map(r.advised(), func(rule ledger.Rule) markdown.Inline {
		return r.Field(markdown.Code(rule.Name), markdown.Text(rule.Advice))
	})...)
	return d.Bytes()
}
