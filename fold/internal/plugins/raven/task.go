package raven

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
)

// add puts the task and all that belongs to it into the ledger.
func (t *task) add() {
	s, first, last := t.state, t.calls[0], t.calls[len(t.calls)-1]
	result := ledger.Task{
		Key: t.key, ID: t.id, Kind: ledger.TaskResearch, Session: first.log.Header.ID, Workspace: t.w.Key,
		Title: cmp.Or(producer.Title(s.Request, 120), t.id), Text: s.Request, Status: s.Phase,
		At: first.at(), End: last.Pos.Time, Details: t.details(),
		Confidence: confidence(s.Phase),
		Properties: producer.Details("raven_task", t.id, "raven_outcome", s.Outcome, "raven_phase", s.Phase,
			"raven_artifact_sha256", s.FinalArtifactSha256),
	}
	if slices.Contains(genres, s.Outcome) {
		result.Genre = s.Outcome
	}
	if n := len(s.Checkpoints); n > 0 {
		result.Result = linkCitations(t.b.Lang, s)
		result.ResultAt = t.origin("checkpoints", s.Checkpoints[n-1].CheckpointID)
	}
	t.b.Tasks = append(t.b.Tasks, result)
	t.addClaims()
	t.addItems()
	t.reportMismatches()
	t.reportDivergence()
	t.reportBrokenRules()
}

// genres are the kinds of work that Raven's export uses as tags.
var genres = []string{"research", "general-writing", "academic-writing", "learning"}

// confidence follows from the phase, as in Raven's export.
func confidence(phase string) string {
	switch phase {
	case "completed":
		return "high"
	case "completed-with-limits":
		return "medium"
	}
	return "low"
}

func (t *task) details() []ledger.Detail {
	s := t.state
	details := producer.Details(
		"out-of-date", t.outOfDate(),
		"raven-task", t.id,
		"raven-outcome", s.Outcome,
		"raven-phase", s.Phase,
		"raven-artifact-sha256", s.FinalArtifactSha256,
		"grounding", s.Grounding,
		"structure-mode", s.StructureMode,
		"revision", strconv.Itoa(s.Revision),
		"schema", strconv.Itoa(s.SchemaVersion),
		"source-check", describeVerification(t.b.Lang, s),
		"hashes", t.describeHashes(),
	)
	if len(t.shares) > 1 {
		for _, share := range t.shares {
			details = append(details, ledger.Detail{Name: "worked-on-in", Value: share.log.Header.ID, Link: share.log.Key})
		}
	}
	return details
}

// describeVerification words the check of the sources at completion.
func describeVerification(lang producer.Lang, s *state) string {
	v := s.Verification
	if v == nil {
		return ""
	}
	sources := lang.Count(v.Checked, "source")
	switch structural := v.Mode == "structural-only"; {
	case structural && s.completed():
		return lang.Say("At completion, only the structure was checked; no source got a verdict.")
	case structural:
		return lang.Say("At a completion that Raven refused, only the structure was checked; no source got a verdict.")
	case s.completed():
		return lang.Say("At completion, Raven checked {0}: {1} reachable, {2} failed, {3} unavailable.", sources, v.Reachable, v.Failed, v.Unavailable)
	}
	return lang.Say("At a completion that Raven refused, Raven checked {0}: {1} reachable, {2} failed, {3} unavailable.",
		sources, v.Reachable, v.Failed, v.Unavailable)
}

// describeHashes words what recomputing the winner's hashes showed.
func (t *task) describeHashes() string {
	for _, s := range t.winner.Steps {
		switch {
		case s.Pos != t.winner.BestAt || s.Hashes == 0:
		case len(s.Mismatches) > 0:
			return t.b.Say("The snapshot does not match its own hashes{0}.", t.winner.log.CheckedWhen(t.b.Lang))
		default:
			return t.b.Say("The artifact matches its hash{0}. No hash covers the claims, and a hash is not a signature.", t.winner.log.CheckedWhen(t.b.Lang))
		}
	}
	return ""
}

// linkCitations returns the artifact with each [@id] as a link to its source.
func linkCitations(lang producer.Lang, s *state) string {
	pairs := make([]string, 0, 2*len(s.Sources))
	for i := range s.Sources {
		pairs = append(pairs, "[@"+s.Sources[i].SourceID+"]", citation(lang, &s.Sources[i]))
	}
	return strings.NewReplacer(pairs...).Replace(s.LatestArtifact)
}

var (
	labelEscaper = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "*", `\*`, "_", `\_`, "`", "\\`",
		"<", `\<`, ">", `\>`, "&", `\&`, "|", `\|`, "~", `\~`, "\n", " ", "\r", " ")
	addressEscaper = strings.NewReplacer("(", "%28", ")", "%29", " ", "%20", "<", "%3C", ">", "%3E", `\`, "%5C", "|", "%7C")
)

// citation is a Markdown link, or plain text for a source that is not on the web.
func citation(lang producer.Lang, s *source) string {
	label := s.name()
	if s.status() != reachable {
		label += " — " + lang.Word(s.status())
	}
	label = labelEscaper.Replace(label)
	if s.webAddress() == "" {
		return `\[` + label + `\]`
	}
	return "[" + label + "](" + addressEscaper.Replace(s.URL) + ")"
}

func (s *source) name() string { return cmp.Or(producer.Title(s.Title, 200), s.SourceID) }

func (s *source) status() string { return cmp.Or(s.Check.Status, unchecked) }

// webAddress returns the source's address if a reader may follow it.
func (s *source) webAddress() string {
	if u, err := url.Parse(s.URL); err == nil && (u.Scheme == "http" || u.Scheme == "https") {
		return s.URL
	}
	return ""
}
