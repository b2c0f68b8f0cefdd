package redact

import (
	"strings"
	"unicode/utf8"
)

// chineseLabels are the words, simplified and traditional, for a password or a key.
var chineseLabels = map[role][]string{
	passwordName: {"密码", "密碼", "口令", "授权码", "授權碼"},
	tokenName:    {"密钥", "密鑰", "秘钥", "金鑰", "私钥", "令牌", "權杖", "凭证", "憑證"},
}

func chineseTriggers() (list []trigger) {
	for _, r := range [...]role{passwordName, tokenName} {
		for _, label := range chineseLabels[r] {
			list = append(list, trigger{label, func(sc *scanner, at int) {
				sc.sentence(at+len(label), r)
				sc.sentenceBefore(at, r)
			}})
		}
	}
	return list
}

var (
	// linkWords and linkSigns come just before the value in a sentence.
	linkWords = words{"is", "was", "are", "be", "to", "now", "still", "just", "set", "becomes", "it's", "its", "use", "try", "using"}
	linkSigns = "是为為成用即：:=→-—/"
	// openingSigns can stand between a link and the value.
	openingSigns = " \t*“‘「『【（("
	// endingSigns end a sentence.
	endingSigns = "\r\n。；！？;!?"
	// pointers follow a value and lead to its name, as in "use X as the password".
	pointers = words{" as the ", " as my ", " as your ", " as a ", " as ", " is the ", " is my ", " is our ", " for the ", "作为", "作為", "做", "是", "当"}
)

// maxSteps is how many words, or Chinese characters, can lie between a name and its value.
const maxSteps = 14

// sentence looks for a value in the words after a name, as in "the password for
// staging is X" and "密码改成X". The value stands next to the name or after a
// link, and does not look like a word.
func (sc *scanner) sentence(i int, r role) {
	s := sc.s
	sc.weighed = true
	linked := true
	for steps := 0; steps < maxSteps && i < len(s); {
		c, size := utf8.DecodeRuneInString(s[i:])
		if strings.ContainsRune(endingSigns, c) || c == '-' && is(s, i+1, letter|hyphen) { // an option is no prose
			return
		}
		if (c == '\'' || c == '’') && strings.HasPrefix(s[i+size:], "s ") { // short for "is"
			linked = true
			i += size + len("s ")
			continue
		}
		if strings.ContainsRune(openingSigns, c) || strings.ContainsRune(linkSigns, c) && !is(s, i+1, lower) {
			if c == '/' && r == doubtfulName {
				r = passwordName // the login is ana / X
			}
			linked = linked || !strings.ContainsRune(openingSigns, c)
			i += size
			continue
		}
		steps++
		if c >= utf8.RuneSelf || c == ',' || c == ')' {
			linked = strings.ContainsRune(linkSigns, c)
			i += size
			continue
		}
		start, end, quoted := quotedAt(s, i)
		next := end + backslashes(s, i) + 1
		if !quoted {
			next = skipShort(s, i, bare)
			start = i
			end = i + len(strings.TrimRight(s[i:next], ".:?"))
		}
		if end <= start || quoted && closesString(s, i, start) || oneOf(s, next, "([{<") {
			return // code
		}
		if linked && isSaid(s[start:end], r) {
			sc.add(start, end, r.kind())
			return
		}
		if oneOf(s, next-1, ".?") {
			return
		}
		linked = linkWords.has(s[start:end]) || oneOf(s, next-1, ":")
		i = next
	}
}

// sentenceBefore looks for a value that comes before the name at i. One more
// word may describe the name, as in "X is the admin password".
func (sc *scanner) sentenceBefore(i int, r role) {
	s := sc.s
	for _, at := range [...]int{i, skipBack(s, max(i-1, 0), letter)} {
		n := pointers.ending(s[:at])
		if n == 0 {
			continue
		}
		end := len(strings.TrimRight(s[:at-n], " \"'`*”」\\"))
		start := pastEscape(s, skipBack(s, end, bare), end)
		start = end - len(strings.TrimLeft(s[start:end], "*"))
		if isSaid(s[start:end], r) {
			sc.add(start, end, r.kind())
		}
		return
	}
}

// nearby is the last resort for a name that ends at i: whatever ties them, a
// word in the rest of its line goes if it plainly is made up. Where the name is
// a label that ends its line, the next line counts.
func (sc *scanner) nearby(i int, r role) {
	const reach = 160
	s := sc.s[:min(i+reach, len(sc.s))]
	rest, _, _ := strings.Cut(s[i:], "\n")
	lines := 1
	if label := strings.TrimSpace(rest); strings.TrimRight(label, " |>-") == ":" || label == "：" || strings.HasPrefix(label, "</") {
		lines++
	}
	for i < len(s) && lines > 0 {
		end := skip(sc.s[:min(i+maxRun, len(sc.s))], i, bare)
		if end == i {
			if s[i] == '\n' || strings.HasPrefix(s[i:], `\n`) {
				lines--
			}
			i++
			continue
		}
		if strings.HasPrefix(sc.s[end:], `":`) {
			return // the next member of an object
		}
		if v := strings.TrimRight(sc.s[i:end], ".:?"); isMadeUp(v, r) && !oneOf(s, end, "(") && !oneOf(s, i-1, `\`) {
			sc.add(i, i+len(v), r.kind())
			return
		}
		i = end
	}
}

// isMadeUp recognises a word that is no name, number, hash, path or id with a
// prefix. Only a password can be made of words.
func isMadeUp(v string, r role) bool {
	if len(v) < 10 || strings.ContainsAny(v, "_./:=-") || only(v, hexDigit) || strings.HasPrefix(v, "Test") {
		return false
	}
	return isMixedKey(v) || r == passwordName && looksChosen(v) && !containsFold(v, "pass")
}

// loginPair looks at what follows an account or a mail address that ends at i,
// as in root/X and "ana@example.com / X".
func (sc *scanner) loginPair(i int) {
	s := sc.s
	i = skipShort(s, i, blank)
	if !oneOf(s, i, "/:") {
		return
	}
	start := skipShort(s, i+1, blank)
	v := strings.TrimRight(s[start:skipShort(s, start, bare)], ".")
	if isMadeUp(v, passwordName) {
		sc.add(start, start+len(v), password)
	}
}

// isSaid judges a word that only a sentence ties to a name.
func isSaid(v string, r role) bool {
	switch r {
	case passwordName:
		return looksChosen(v)
	case doubtfulName:
		if user := skip(v, 0, letter); user > 0 && oneOf(v, user, ":/") { // ana:X
			return looksChosen(v[user+1:]) && isGenerated(v[user+1:]) && !strings.ContainsAny(v[user+1:], ":/")
		}
		return isMixedKey(v)
	default:
		return len(v) >= 10 && only(v, bare) && isGenerated(v) && couldBeSecret(v)
	}
}
