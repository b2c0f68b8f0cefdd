package page

import (
	"html/template"
	"slices"

	"clearai/fold/ledger"
	"clearai/render/internal/htmltext"
	"clearai/render/internal/view"
)

// finding is a finding with what its rule advises.
type finding struct {
	*ledger.Finding
	Advice string
}

func (s *site) advised(findings []*ledger.Finding) []finding {
	var all []finding
	for _, f := range findings {
		all = append(all, finding{f, s.rule(f.Rule).Advice})
	}
	return all
}

func (s *site) rule(name string) ledger.Rule {
	if i := slices.IndexFunc(s.Rules, func(r ledger.Rule) bool { return r.Name == name }); i >= 0 {
		return s.Rules[i]
	}
	return ledger.Rule{Name: name}
}

// pressing reports whether a person should act on a finding now.
func pressing(f *ledger.Finding) bool { return f.Waiver == nil && f.Severity != ledger.Note }

func (s *site) findingCounts() []count {
	order := []string{ledger.Error, ledger.Warning, ledger.Note, "waived"}
	return tally("severity", order, pointers(s.Findings), func(f *ledger.Finding) string {
		if f.Waiver != nil {
			return "waived"
		}
		return f.Severity
	})
}

// ruleGroup is the findings of one rule and severity.
type ruleGroup struct {
	ledger.Rule
	Findings []*ledger.Finding
}

func (s *site) findingList() []page {
	data := struct {
		Counts []count
		Groups []*ruleGroup
		Waived []*ledger.Finding
	}{Counts: s.findingCounts()}
	groups := map[[2]string]*ruleGroup{}
	for _, f := range pointers(s.Findings) {
		if f.Waiver != nil {
			data.Waived = append(data.Waived, f)
			continue
		}
		key := [2]string{f.Rule, f.Severity}
		if groups[key] == nil {
			groups[key] = &ruleGroup{Rule: s.rule(f.Rule)}
			groups[key].Severity = f.Severity
			data.Groups = append(data.Groups, groups[key])
		}
		groups[key].Findings = append(groups[key].Findings, f)
	}
	return s.section("findings", data)
}

// diagnosed is what could not be read in one input.
type diagnosed struct {
	Source   string
	Problems []problem
}

type problem struct {
	At      ledger.Ref
	Message string
}

func (s *site) inputs() []page {
	order := []string{ledger.InputRead, ledger.InputPartial, ledger.InputSuperseded, ledger.InputSkipped}
	data := struct {
		Counts      []count
		Rows        template.HTML
		Diagnostics []diagnosed
		Workspaces  []ledger.Workspace
		Saved       *ledger.Saved
	}{Counts: tally("input", order, s.Inputs, func(in ledger.Input) string { return in.State }), Workspaces: s.Workspaces, Saved: s.Saved}
	for i, d := range s.Diagnostics {
		if i == 0 || d.Source != s.Diagnostics[i-1].Source {
			data.Diagnostics = append(data.Diagnostics, diagnosed{Source: d.Source})
		}
		last := &data.Diagnostics[len(data.Diagnostics)-1]
		last.Problems = append(last.Problems, problem{ledger.Ref{Source: d.Source, Line: d.Line}, d.Message})
	}
	var b htmltext.Buffer
	for _, in := range s.Inputs {
		linker{site: s}.inputRow(&b, in)
	}
	data.Rows = trusted(b.B)
	return s.section("inputs", data)
}

func (l linker) inputRow(b *htmltext.Buffer, in ledger.Input) {
	b.Raw("<tr><td>").Badge(in.State, l.T("input."+in.State)).Raw(`</td><td class="main"><span class="path source">`).Text(in.Source).Raw("</span>")
	if in.Reason != "" {
		b.Raw("<small>").Text(in.Reason).Raw("</small>")
	}
	if in.Original != "" {
		b.Raw("<small>").Text(l.T("inputs.copy", in.Original)).Raw("</small>")
	}
	if in.Session != "" {
		l.session(b.Raw("<small>"), in.Session)
		b.Raw("</small>")
	}
	b.Raw(`</td><td class="wraps">`).Text(in.Format)
	b.Raw(`</td><td><span class="hash" title="`).Attr(in.SHA256).Raw(`">`).Text(view.ShortHash(in.SHA256)).Raw("</span></td></tr>\n")
}
