// Package review writes the report on one change: for a terminal, a pull
// request, a program, a browser and the site. Every format but JSON is written
// from one sheet, so they all say the same.
package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"clearai/fold/ledger"
	"clearai/render/internal/htmltext"
	"clearai/render/internal/markdown"
	"clearai/render/internal/view"
)

// sheet is a report in words. Its strings are plain text, with code in
// backticks. An address is one in the site.
type sheet struct {
	*view.View
	Review  *ledger.Review
	Heading string
	// Facts say what was compared.
	Facts    []string
	Needs    []item
	Files    []file
	Requests []request
	// Promises are the changes that need nobody, and Notes the findings that do not.
	Promises, Notes []item
	Sessions        []item
	Tokens          []string
}

// item is one line of a list.
type item struct {
	// Status is the word that gives Label its mark and colour.
	Status, Label string
	Text          string
	// Details are short additions, such as a place or a finding's key.
	Details []string
	Address string
}

type file struct {
	*ledger.ReviewFile
	Name string
	// Lines says how many lines changed, and Unrecorded how many no recorded edit wrote.
	Lines, Unrecorded string
	// Requests are the numbers of those that wrote it.
	Requests []int
	// Check says what ran after its last edit, and Command is that run's.
	Check, Command string
}

type request struct {
	*ledger.Task
	Number  int
	Address string
	// Where names its session and its time.
	Where  string
	Claims []item
}

func newSheet(v *view.View, r *ledger.Report) *sheet {
	s := &sheet{View: v, Review: &r.Review, Heading: v.ReviewTitle(&r.Review)}
	s.Facts = s.facts(r)
	s.Requests = s.requests()
	for i := range r.Files {
		s.Files = append(s.Files, s.file(&r.Files[i]))
	}
	slices.SortStableFunc(s.Files, func(a, b file) int { return cmp.Compare(urgency(a.ReviewFile), urgency(b.ReviewFile)) })
	s.sortOut(r)
	for _, session := range r.Sessions {
		s.Sessions = append(s.Sessions, s.session(session))
	}
	for _, t := range r.Tokens {
		model := cmp.Or(t.Model, s.T("review.no-model"))
		s.Tokens = append(s.Tokens, s.T("review.tokens-of", model, t.InputTokens, t.OutputTokens, t.CacheReadTokens, t.CacheWriteTokens))
	}
	return s
}

func code(text string) string {
	return "`" + strings.ReplaceAll(markdown.OneLine(text), "`", "'") + "`"
}

func (s *sheet) facts(r *ledger.Report) []string {
	base, head := code(view.ShortHash(r.Base)), code(view.ShortHash(r.Head))
	if r.BaseName != "" && !strings.HasPrefix(r.Base, r.BaseName) {
		base = s.T("review.aside", code(r.BaseName), base)
	}
	if r.Head == "" {
		head = s.T("review.working-tree")
	}
	return []string{s.T("review.range", base, head), s.T("review.commits", len(r.Commits)), s.T("count.files", len(r.Files)+r.Unlisted)}
}

// urgency puts first the files that a reviewer should look at first.
func urgency(f *ledger.ReviewFile) int {
	order := []ledger.LastCheck{ledger.CheckFailed, ledger.CheckOutdated, ledger.CheckNone, ledger.CheckUnknown, ledger.CheckPassed}
	if !f.Source {
		return len(order)
	}
	return slices.Index(order, f.LastCheck)
}

func (s *sheet) file(f *ledger.ReviewFile) file {
	row := file{ReviewFile: f, Name: f.Path, Requests: s.numbersOf(f.Tasks), Check: s.T("review.check-" + string(f.LastCheck))}
	if f.From != "" {
		row.Name = f.From + " → " + f.Path
	}
	switch {
	case f.Status == "deleted":
		row.Lines = s.T("review.deleted")
	case f.Uncounted:
		row.Lines = s.T("review.uncounted")
	default:
		row.Lines = s.T("review.lines", f.AddedLines, f.RemovedLines)
	}
	if n := f.AddedLines - f.AgentLines; n > 0 {
		row.Unrecorded = view.Number(int64(n))
	}
	switch {
	case !f.Source:
		row.Check = s.T("review.not-source")
	case f.Run != nil:
		row.Command = markdown.Cut(cmp.Or(f.Run.Check, f.Run.Command), 60)
		if f.PassedUnseen() {
			row.Check = s.T("review.check-unseen")
		} else if f.PassedSome() {
			row.Check = s.T("review.check-some")
		}
	case f.LastCheck != ledger.CheckNone:
		row.Check = s.T("review.aside", row.Check, s.T("review.by-results"))
	}
	return row
}

// numbersOf returns the numbers of some requests, in order.
func (s *sheet) numbersOf(tasks []string) []int {
	var numbers []int
	for _, r := range s.Requests {
		if slices.Contains(tasks, r.Key) {
			numbers = append(numbers, r.Number)
		}
	}
	return numbers
}

func (s *sheet) requests() []request {
	claims := map[string][]item{}
	for _, c := range s.claims() {
		if c.PromotedTo == "" { // else the fact says it again
			key := s.taskOf(c)
			claims[key] = append(claims[key], s.claim(c))
		}
	}
	var requests []request
	for _, key := range s.Review.Tasks {
		task := s.TaskOf[key]
		if task == nil {
			continue
		}
		r := request{Task: task, Number: len(requests) + 1, Address: s.Page(key), Claims: claims[key]}
		r.Where = strings.TrimSpace(s.T("review.in-session", markdown.Words{View: s.View}.ShortID(task.Session)) + " " + s.DateTime(task.At.Time))
		requests = append(requests, r)
	}
	return requests
}

// taskOf returns the key of the request in whose turn a claim was made.
func (s *sheet) taskOf(c *ledger.Claim) string {
	task := c.Task
	if session := s.SessionAt(c.At); session != nil {
		for _, turn := range session.History {
			if turn.At.Line <= c.At.Line {
				task = turn.Task
			}
		}
	}
	return task
}

func (s *sheet) claims() []*ledger.Claim {
	var claims []*ledger.Claim
	for _, key := range s.Review.Claims {
		if c := s.ClaimOf[key]; c != nil {
			claims = append(claims, c)
		}
	}
	return claims
}

func (s *sheet) claim(c *ledger.Claim) item {
	line := item{Status: string(c.Standing), Label: s.T("standing." + string(c.Standing)), Text: s.T("review.quote", markdown.Cut(c.Text, 160)), Address: s.Page(c.Key)}
	if c.Scope != "" {
		line.Details = append(line.Details, s.T("claim.scope", markdown.Cut(c.Scope, 160)))
	}
	if c.LastCheck != "" && c.Standing != ledger.Supported {
		line.Details = append(line.Details, s.T("last-check."+string(c.LastCheck)))
	}
	if c.FollowUp != nil {
		line.Details = append(line.Details, s.T("review.follow-up", markdown.Cut(c.FollowUp.Text, 120)))
	}
	return line
}

func (s *sheet) session(session ledger.ReviewSession) item {
	line := item{Text: session.ID}
	if known := s.Session(session.ID); known != nil {
		line = item{Text: htmltext.Clip(s.SessionTitle(known), 70), Address: view.SessionPage(known)}
		line.Details = []string{code(markdown.Words{View: s.View}.ShortID(session.ID)), s.T("agent." + known.Agent)}
	}
	saved := s.T("review.unsaved")
	if len(session.SavedBy) > 0 && session.Saved {
		saved = s.T("review.saved-by", s.Enumerate(session.SavedBy...))
	} else if session.Saved {
		saved = s.T("review.saved")
	}
	line.Details = append(line.Details, saved)
	return line
}

// numbers writes the numbers of some requests.
func numbers(list []int) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(list), "[]"), " ", ", ")
}
