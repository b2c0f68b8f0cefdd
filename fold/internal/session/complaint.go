package session

import (
	"slices"
	"strings"

	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
)

// complaintLength is how much of a prompt is read for a complaint, and quoted
// from it. What follows is mostly pasted output.
const complaintLength = 200

var (
	// stillBroken matches normalized text that says that earlier work did not help.
	stillBroken = producer.NewPattern("still|n't |nt |not |same |again|persists|remains|is back|还|仍|依|又|没|同样", strings.Join([]string{
		`\bstill (?:not|no|\w+n'?t|cannot|fail\w*|broken|break\w*|crash\w*|error\w*|wrong|red|flaky|hang\w*|panic\w*|throw\w*|` +
			`leak\w*|missing|incorrect|happen\w*|occur\w*|get|gets|getting|got|see|seeing|show\w*|display\w*|return\w*|tim\w+ out|the same|there)\b`,
		`\b(?:it|that|this|fix|change) (?:does|did|has)(?:n'?t| not) (?:seem to )?(?:work|help|fix)`,
		`^(?:\w+ )?(?:does|did)(?:n'?t| not) (?:work|help)`,
		`\b(?:not|isn'?t|wasn'?t) (?:fixed|solved|resolved)\b`,
		`\bsame (?:error|failure|crash)\b|^(?:\w+ )?same (?:problem|issue|bug)\b`,
		`\b(?:failed|fails|failing|broke|broken|crashed|crashes|happened) again\b|\b(?:problem|issue|error|bug) (?:persists|remains|is back)\b`,
		`(?:还是|仍然|依然|依旧|仍|还在)\S{0,6}(?:不行|不对|不能|不通过|不工作|没用|没有?[好变反生效]|无法|报错|失败|出错|崩溃|乱码|有问题|一样)`,
		`又(?:报错|失败|出错|崩|挂)|没有?(?:修好|解决)|问题(?:还在|依旧|依然|仍)|还不行|同样的错`,
	}, "|"))
	// supposing matches the words that make what follows a wish, a case or a question.
	supposing = producer.NewPattern("", `\b(?:if|when|whether|unless|while|should|must|would|could|will|can|may|might|sure|ensure|verify|check that)\b|`+
		`^(?:is|are|do|does) |如果|是否|确保|要是`)
	sentenceEnd = producer.NewPattern("", `[.,;:!?](?:\s|$)|[\n。，；：！？]`)
)

// complains reports whether a prompt begins by saying that the work is still broken.
func complains(text string) bool {
	opening, _, _ := strings.Cut(producer.Excerpt(text, complaintLength), "```")
	for _, clause := range sentenceEnd.Regexp().Split(opening, -1) {
		clause = normalize(clause)
		if opener(clause, workVerbs) != "" {
			return false // a new request describes its own fault
		}
		if at := stillBroken.Find(clause); at != nil && !supposing.Matches(clause[:at[0]]) {
			return true
		}
	}
	return false
}

// addComplaints puts each complaint beside the last completion claim that its
// request had made by then.
func addComplaints(b *producer.Builder) {
	type place struct{ source, task string }
	claims := map[place][]*ledger.Claim{}
	for i := range b.Claims {
		if c := &b.Claims[i]; c.Kind == ledger.ClaimCompletion && c.Standing != ledger.Withdrawn {
			at := place{c.At.Source, c.Task}
			claims[at] = append(claims[at], c)
		}
	}
	sessions := Index(b)
	for _, w := range b.Spaces {
		for _, l := range w.Logs {
			for i, t := range OwnTurns(l) {
				for _, p := range t.Prompts {
					if p.Intent == Complaint && !t.Withdrawn {
						dispute(claims[place{l.Source, sessions[l.Key].History[i].Task}], p.Text, l.Ref(p.Pos))
					}
				}
			}
		}
	}
}

// quote returns a complaint as one line. If its first line says it all, the rest is left out.
func quote(complaint string) string {
	if line, _, _ := strings.Cut(complaint, "\n"); complains(line) {
		complaint = line
	}
	return producer.Excerpt(strings.Join(strings.Fields(complaint), " "), complaintLength)
}

// dispute gives a follow-up to the last claim before it, unless that has one.
func dispute(claims []*ledger.Claim, text string, at ledger.Ref) {
	for _, c := range slices.Backward(claims) {
		if c.At.Line >= at.Line {
			continue
		}
		if c.FollowUp == nil {
			c.FollowUp = &ledger.FollowUp{Text: quote(text), At: at}
		}
		return
	}
}
