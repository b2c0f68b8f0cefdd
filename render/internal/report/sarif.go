package report

import (
	"cmp"
	"net/url"
	"path"
	"strings"

	"clearai/fold/ledger"
)

// The parts of SARIF 2.1.0 that the report uses.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver struct {
				Name  string      `json:"name"`
				Rules []sarifRule `json:"rules"`
			} `json:"driver"`
		} `json:"tool"`
		Results []sarifResult `json:"results"`
	}
	sarifRule struct {
		ID      string    `json:"id"`
		Short   sarifText `json:"shortDescription,omitzero"`
		Help    sarifText `json:"help,omitzero"`
		Default struct {
			Level string `json:"level"`
		} `json:"defaultConfiguration"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifResult struct {
		RuleID       string            `json:"ruleId"`
		RuleIndex    int               `json:"ruleIndex"`
		Level        string            `json:"level"`
		Message      sarifText         `json:"message"`
		Locations    []sarifLocation   `json:"locations"`
		Fingerprints map[string]string `json:"partialFingerprints"`
		Occurrences  int               `json:"occurrenceCount"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				StartLine int `json:"startLine"`
			} `json:"region"`
		} `json:"physicalLocation"`
	}
)

// sarifEscapes keeps a message from holding a placeholder or an embedded link.
var sarifEscapes = strings.NewReplacer("{", "{{", "}", "}}", "[", `\[`, "]", `\]`)

// sarif leaves out waived findings. SARIF can mark a result as suppressed, but
// GitHub's code scanning ignores the mark and opens an alert.
func (r report) sarif(folder string) sarifLog {
	run := sarifRun{Results: []sarifResult{}}
	driver := &run.Tool.Driver
	driver.Name, driver.Rules = "clearai", []sarifRule{}
	index := map[string]int{}
	declare := func(rule ledger.Rule) {
		if _, known := index[rule.Name]; !known {
			described := sarifRule{ID: rule.Name, Short: sarifText{rule.Summary}, Help: sarifText{rule.Advice}}
			described.Default.Level = cmp.Or(rule.Severity, ledger.Note)
			index[rule.Name] = len(driver.Rules)
			driver.Rules = append(driver.Rules, described)
		}
	}
	for _, rule := range r.Rules {
		declare(rule)
	}
	for _, f := range r.Findings {
		if f.Waiver != nil {
			continue
		}
		declare(ledger.Rule{Name: f.Rule, Severity: f.Severity})
		result := sarifResult{
			RuleID: f.Rule, RuleIndex: index[f.Rule], Level: f.Severity,
			Message:      sarifText{sarifEscapes.Replace(r.message(f))},
			Locations:    []sarifLocation{locate(folder, f.At)},
			Fingerprints: map[string]string{"clearaiKey/v1": f.Key},
			Occurrences:  max(f.Count, 1),
		}
		run.Results = append(run.Results, result)
	}
	return sarifLog{"https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json", "2.1.0", []sarifRun{run}}
}

// locate gives every result a place, because code scanning refuses one without.
// It resolves paths from the top of the repository, not the project's folder.
func locate(folder string, at ledger.Ref) (l sarifLocation) {
	source := at.Source
	if !strings.HasPrefix(source, "$") { // a log in an agent's home
		source = path.Join(folder, source)
	}
	parts := strings.Split(source, "/")
	for i, part := range parts {
		parts[i] = strings.ReplaceAll(url.PathEscape(part), ":", "%3A")
	}
	l.Physical.Artifact.URI = strings.Join(parts, "/")
	l.Physical.Region.StartLine = max(at.Line, 1)
	return l
}
