package session

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
)

// Finisher adds what needs the claims and the commits, so it joins after their
// producers: better titles, and the follow-ups that dispute a claim.
var Finisher = producer.Producer{
	Name: "session-finish",
	Join: func(b *producer.Builder) {
		retitle(b)
		addComplaints(b)
	},
}

var (
	planLabel = producer.NewPattern("", `(?i)^(?:(?:implementation )?plan|(?:实施|实现)?(?:计划|方案))\s*[:：]\s*`)
	// routineWords fit any piece of work, so a title needs a word that is not among them.
	routineWords = strings.Fields(`a address all an and any branch can change changes check code comments commit context could create
		do draft error errors execute failing feedback fix following for have implement implementation issue issues it let's lets
		lint make me my no now of ok okay open our overview plan please pr push raise review run summary test tests that the
		then these this to up we what yes you 提交 提交代码 提交一下 提交并推送 推送 修复测试 计划 方案 背景`)
)

// TitleOf returns the first line of a prompt that has words, without its markup.
// If that line only introduces a document, the document's heading is the title.
func TitleOf(text string) string {
	leadIn := ""
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		words := strings.Trim(strings.TrimLeft(line, "#>* \t"), "*")
		isTag := strings.HasPrefix(words, "<") && strings.HasSuffix(words, ">") && strings.Count(words, "<") == 1
		isFence := strings.HasPrefix(words, "```")
		if isTag || isFence && leadIn == "" || !isFence && !strings.ContainsFunc(words, unicode.IsLetter) {
			continue
		}
		switch heading := planLabel.Regexp().ReplaceAllString(words, ""); {
		case strings.HasPrefix(strings.TrimLeft(line, "#"), " ") && saysSomething(heading):
			return producer.Title(heading, titleLength)
		case leadIn != "":
			return producer.Title(leadIn, titleLength)
		case saysSomething(words):
			return producer.Title(words, titleLength)
		}
		leadIn = words
	}
	return producer.Title(cmp.Or(leadIn, text), titleLength)
}

// saysSomething reports whether a title tells one piece of work from another.
// "Implement the following plan:", "/review" and "commit and push" do not.
func saysSomething(title string) bool {
	if strings.HasSuffix(title, ":") || strings.HasSuffix(title, "：") {
		return false
	}
	if isSlashCommand(title) {
		_, title, _ = strings.Cut(title, " ")
	}
	isSpecific := func(word string) bool {
		return strings.ContainsFunc(word, unicode.IsLetter) && !slices.Contains(routineWords, word)
	}
	return slices.ContainsFunc(strings.Fields(normalize(producer.Excerpt(title, titleLength))), isSpecific)
}

// recordedTitle returns what the agent, or the one that started it, called a session.
func recordedTitle(l *producer.Log) string {
	p := Of(l)
	if !IsSubagent(l) {
		return p.Title
	}
	return cmp.Or(p.Label, p.Title)
}

// title returns a session's recorded title, or else the first of its own
// prompts that asks for something in words that say what.
func title(l *producer.Log) string {
	first := ""
	for _, t := range OwnTurns(l) {
		for _, p := range t.Prompts {
			if asks := p.Intent == Request || p.Intent == Brief || p.Intent == Relayed; asks && saysSomething(p.Title) {
				return cmp.Or(recordedTitle(l), p.Title)
			}
			first = cmp.Or(first, p.Title)
		}
	}
	return cmp.Or(recordedTitle(l), first)
}

// retitle replaces the titles that say too little. A request takes the subject of
// its first commit. One that opens its session can also take the agent's title
// for that session, or the subject of the session's first commit.
func retitle(b *producer.Builder) {
	ofTask, ofSession := firstSubjects(b.Commits)
	sessions := Index(b)
	opening := map[string]string{} // titles, by the key of a session's first request
	for _, w := range b.Spaces {
		for _, l := range w.Logs {
			s := sessions[l.Key]
			if s == nil || IsSubagent(l) {
				continue
			}
			if ofSession[s.ID] != "" && recordedTitle(l) == "" && !standsAlone(s.Title) {
				s.Title = ofSession[s.ID]
			}
			if i := slices.IndexFunc(s.History, func(t ledger.Turn) bool { return t.Task != "" }); i >= 0 {
				task := s.History[i].Task
				opening[task] = recordedTitle(l)
				if task == s.History[len(s.History)-1].Task {
					opening[task] = cmp.Or(opening[task], ofSession[s.ID])
				}
			}
		}
	}
	for i := range b.Tasks {
		t := &b.Tasks[i]
		other := cmp.Or(ofTask[t.Key], opening[t.Key], t.Title)
		if t.Kind == ledger.TaskRequest && other != t.Title && !standsAlone(t.Title) {
			t.Title = other
		}
	}
}

// standsAlone reports whether a title is whole, and can be understood without
// the prompts before it.
func standsAlone(title string) bool {
	intent := IntentOf(title)
	return saysSomething(title) && !strings.HasSuffix(title, "…") && intent != FollowUp && intent != Greeting
}

// firstSubjects returns the subject of the earliest commit of each request and
// of each session. Merges and a plugin's commits have set words, and do not count.
func firstSubjects(commits []ledger.Commit) (ofTask, ofSession map[string]string) {
	ofTask, ofSession = map[string]string{}, map[string]string{}
	earliestFirst := slices.SortedStableFunc(slices.Values(commits), func(a, b ledger.Commit) int { return cmp.Compare(a.Time, b.Time) })
	for _, c := range earliestFirst {
		if c.Session != "" && len(c.Parents) <= 1 && c.Role == "" && saysSomething(c.Subject) {
			subject := producer.Title(c.Subject, titleLength)
			ofTask[c.Task] = cmp.Or(ofTask[c.Task], subject)
			ofSession[c.Session] = cmp.Or(ofSession[c.Session], subject)
		}
	}
	return ofTask, ofSession
}
