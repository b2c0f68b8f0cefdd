package session

import (
	"slices"
	"strings"
	"unicode"
)

// Intent is what a prompt is for, as far as its own words tell.
type Intent string

// The intents of a prompt.
const (
	Request   Intent = "request"   // asks for a piece of work
	Brief     Intent = "brief"     // a short request, unless it answers the agent's question
	FollowUp  Intent = "follow-up" // makes sense only after an earlier request
	Complaint Intent = "complaint" // says that the work before it is still broken
	Greeting  Intent = "greeting"
	Control   Intent = "control" // a slash command; a request only if work comes of it
	Relayed   Intent = "relayed" // another agent or the host wrote it
)

// The lengths that decide an intent, in words. Two Chinese characters count as one.
const (
	tinyPrompt  = 2
	briefPrompt = 8
	shortPrompt = 14
)

var (
	greetings = strings.Split("hi|hello|hey|hiya|yo|howdy|there|good morning|good afternoon|good evening|morning|"+
		"how are you|who are you|what are you|what can you do|what model are you|which model are you|are you there|"+
		"introduce yourself|ping|warmup|thanks|thank you|thx|cheers|bye|goodbye|claude|codex|deepseek|"+
		"你好|您好|嗨|哈喽|哈啰|喂|在吗|在不在|在么|早上好|下午好|晚上好|早安|晚安|你是谁|你是什么模型|你是哪个模型|你叫什么|"+
		"你能做什么|你能干什么|你会什么|你会做什么|你可以做什么|介绍一下你自己|介绍一下自己|自我介绍|谢谢你|谢谢|多谢|辛苦了|再见|呀|啊|吗|呢", "|")
	// openers begin a prompt that goes on from the one before.
	openers = strings.Split("yes|yeah|yep|y|no|nope|sure|go on|go ahead|go for it|continue|proceed|carry on|keep going|"+
		"resume|do it|do that|do so|try again|retry|again|still|same|also|and|but|wait|stop|undo|revert that|actually|"+
		"that|it|its|it's|that's|this is|not|nothing|didn't|doesn't|looks good|lgtm|sounds good|approved|agreed|option|why|"+
		"继续|接着|是的|对的|不对|不是|不行|不用|不要|还是|还有|还不|还没|仍然|依然|又|再试|再来|重试|重来|同意|确认|可以了|就这|就按|按你|"+
		"按照你|照你|开始吧|执行吧|等等|等一下|停|撤销|另外|然后|那就|那么|选|方案|第一|第二|第三|没有|没用|没反应|为什么", "|")
	// fillers say nothing either way; what follows them decides.
	fillers = strings.Split("ok|okay|alright|great|good|nice|perfect|cool|fine|please|now|so|well|hmm|好的|好了|好吧|好|行|嗯|可以|请|那", "|")
	// workVerbs ask for a piece of work when they have an object, however few the words.
	workVerbs = strings.Split("add|fix|write|create|implement|build|remove|delete|rename|refactor|update|upgrade|migrate|"+
		"document|review|explain|translate|optimize|optimise|修复|添加|新增|实现|编写|创建|删除|重构|更新|升级|优化|翻译", "|")
	// backReferences point at something that was said before.
	backReferences = strings.Fields("it that them those these again too instead still")
	vagueObjects   = strings.Fields("this all both everything more please now 一下 吧 了 下 这个 全部")
	hanReferences  = strings.Fields("它 刚才 上面 上述 还是 一遍 继续")
)

// IntentOf classifies the text of a prompt that a person wrote.
func IntentOf(text string) Intent {
	text = strings.TrimSpace(text)
	if isSlashCommand(text) {
		return Control
	}
	if complains(text) {
		return Complaint
	}
	if len(text) > 400 {
		return Request
	}
	plain := normalize(text)
	if plain != "" && strip(plain, greetings) == "" {
		return Greeting
	}
	rest := strip(strip(plain, greetings), fillers)
	switch n := length(rest); {
	case n <= tinyPrompt && !namesWork(rest), n <= shortPrompt && opener(rest, openers) != "", n <= briefPrompt && refersBack(rest):
		return FollowUp
	case n <= briefPrompt:
		return Brief
	}
	return Request
}

// namesWork reports whether the text is a verb of work with an object of its own.
func namesWork(text string) bool {
	verb := opener(text, workVerbs)
	object := strings.TrimSpace(text[len(verb):])
	return verb != "" && object != "" && !slices.Contains(vagueObjects, object)
}

func isSlashCommand(text string) bool {
	name, ok := strings.CutPrefix(text, "/")
	if i := strings.IndexFunc(name, unicode.IsSpace); i >= 0 {
		name = name[:i]
	}
	return ok && name != "" && !strings.ContainsAny(name, "/.")
}

// normalize lowers the text and leaves single spaces between its words.
func normalize(text string) string {
	text = strings.ReplaceAll(strings.ToLower(text), "’", "'")
	words := strings.FieldsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '\''
	})
	return strings.Join(words, " ")
}

// opener returns the longest of the phrases that the text begins with.
func opener(text string, phrases []string) string {
	longest := ""
	for _, p := range phrases {
		rest, ok := strings.CutPrefix(text, p)
		if ok && len(p) > len(longest) && (p[0] >= 0x80 || rest == "" || rest[0] == ' ' || rest[0] >= 0x80) {
			longest = p
		}
	}
	return longest
}

// strip removes the phrases from the start of the text.
func strip(text string, phrases []string) string {
	for p := opener(text, phrases); p != ""; p = opener(text, phrases) {
		text = strings.TrimSpace(text[len(p):])
	}
	return text
}

// length counts words, and two characters of a script without spaces as one.
func length(text string) int {
	halves, inWord := 0, false
	for _, r := range text {
		switch {
		case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana):
			halves, inWord = halves+1, false
		case r == ' ':
			inWord = false
		case !inWord:
			halves, inWord = halves+2, true
		}
	}
	return (halves + 1) / 2
}

func refersBack(text string) bool {
	words := strings.Fields(text)
	// Only an early or a last word: in "write a parser and test it well" it points at the parser.
	// Nor does it go on from before when the work is something new: "add a README for it".
	isNew := len(words) > 2 && slices.Contains(workVerbs, words[0]) && (words[1] == "a" || words[1] == "an")
	for i, w := range words {
		if (i <= 2 || i == len(words)-1 && !isNew && !slices.Contains(words, "and")) && slices.Contains(backReferences, w) {
			return true
		}
	}
	return slices.ContainsFunc(hanReferences, func(s string) bool { return strings.Contains(text, s) })
}
