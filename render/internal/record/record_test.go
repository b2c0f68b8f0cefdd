package record

import (
	"fmt"
	"testing"

	"github.com/sebdah/goldie/v2"

	"clearai/fold/ledger"
	"clearai/render/internal/sample"
	"clearai/render/internal/view"
)

func TestRecords(t *testing.T) {
	goldie.New(t).Assert(t, "records", sample.Render(t, view.New(sample.Ledger(""), sample.Options()), "", Write).Archive())
}

func TestAForkHasARecordOfItsOwn(t *testing.T) {
	l := sample.Ledger("")
	for origin, want := range map[string]int{"subagent": 4, "fork": 3} {
		l.Sessions[1].Origin = origin
		if got := len(ForSession(view.New(l, sample.Options()), &l.Sessions[0]).Claims); got != want {
			t.Errorf("with a %s the parent's record has %d claims, want %d", origin, got, want)
		}
	}
}

func TestTheProjectKeepsKnowledgeAndTheLatestResults(t *testing.T) {
	l := sample.Ledger("")
	for i := range maxSections + 10 {
		c := l.Claims[0]
		c.Key, c.At.Line = fmt.Sprint("claim-", i), 100+i
		l.Claims = append(l.Claims, c)
	}
	v := view.New(l, sample.Options())
	r := ForProject(v)
	requests, goal := r.Matrix[0].Rows, r.Matrix[1].Rows
	if len(r.Sections) != maxSections || r.Omitted != 12 || requests[0].Section != nil || requests[len(requests)-1].Section == nil || goal[0].Section == nil {
		t.Errorf("%d sections, %d omitted", len(r.Sections), r.Omitted)
	}
	if omitted := ForSession(v, &l.Sessions[0]).Omitted; omitted != 0 {
		t.Errorf("the session's record omits %d", omitted)
	}
}

func TestTheProjectsMarkdownDoesNotGrowWithHistory(t *testing.T) {
	size := func(sessions int) int {
		l := sample.Ledger("")
		for i := range sessions {
			s, task, c := l.Sessions[0], l.Tasks[0], l.Claims[0]
			s.ID = fmt.Sprint(1000 + i)
			s.Key, s.Source, task.Key, c.Key, c.Task, c.Session = s.ID, s.ID, s.ID, s.ID, s.ID, s.ID
			c.At = ledger.Ref{Source: s.ID, Session: s.ID, Line: 9}
			l.Sessions, l.Tasks, l.Claims = append(l.Sessions, s), append(l.Tasks, task), append(l.Claims, c)
		}
		return len(sample.Render(t, view.New(l, sample.Options()), "", Write).Files[ProjectFile])
	}
	if small, large := size(300), size(600); large > small+100 {
		t.Errorf("the record grew from %d to %d bytes", small, large)
	}
}

func TestHypothesesThatAreNoGap(t *testing.T) {
	l := sample.Ledger("")
	restated := l.Claims[1]
	restated.Key, restated.Kind = "hypothesis", ledger.ClaimHypothesis
	l.Claims[3].Standing = ledger.Refuted
	l.Claims = append(l.Claims, restated)
	for _, g := range ForProject(view.New(l, sample.Options())).Gaps {
		for _, item := range g.Items {
			if item.Key == restated.Key || item.Key == l.Claims[3].Key {
				t.Errorf("%s is listed under %s", item.Key, g.Title)
			}
		}
	}
}

func TestAConflictWithOneSideLeftIsNotOpen(t *testing.T) {
	l := sample.Ledger("")
	l.Claims[1].Standing = ledger.Withdrawn
	for _, g := range ForProject(view.New(l, sample.Options())).Gaps {
		if g.Title == "Open conflicts" {
			t.Errorf("listed as open: %+v", g.Items)
		}
	}
}
