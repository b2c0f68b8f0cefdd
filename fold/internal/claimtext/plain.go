package claimtext

import (
	"strings"
	"unicode/utf8"

	"clearai/fold/internal/checks"
	"clearai/fold/internal/producer"
	"clearai/ingest/event"
	"clearai/ingest/plaintext"
)

// What stands in a plain sentence for a span of code or a quotation, and for
// good news that is worded with a fault, such as "no errors". A command that is
// a check stands as the name of its kind between the same brackets.
const (
	markCode    = "‹›"
	markNoFault = "✓"
)

// maxSentence is the length in bytes past which a sentence is not read.
const maxSentence = 1200

// closers pairs the marks that open a quotation or a span of code with their ends.
var closers = map[rune]string{'`': "`", '"': `"`, '“': "”", '「': "」", '『': "』", '‘': "’"}

// plainOf returns the form of a sentence that the patterns match: in lower case
// and simplified Chinese, with marks in place of code and quotations.
func plainOf(text string, own []producer.Check) string {
	text = simplified(strings.ToValidUTF8(text[:min(len(text), maxSentence)], ""))
	var out strings.Builder
	for {
		i := strings.IndexAny(text, "`\"'*“「『‘’")
		if i < 0 {
			break
		}
		opener, size := utf8.DecodeRuneInString(text[i:])
		closer := closers[opener]
		if opener == '\'' && (i == 0 || text[i-1] == ' ') {
			closer = "'"
		}
		out.WriteString(text[:i])
		text = text[i+size:]
		inner, rest, isClosed := strings.Cut(text, closer)
		switch {
		case isClosed && opener == '`':
			out.WriteString(markOf(inner, own))
			text = rest
		case isClosed && closer != "":
			out.WriteString(markCode)
			text = rest
		case opener == '’' || opener == '\'':
			out.WriteByte('\'')
		}
	}
	out.WriteString(text)
	plain := strings.ToLower(strings.TrimSpace(out.String()))
	plain = faultless.Replace(plain, "$1 "+markNoFault)
	plain = noFault.Replace(plain, " "+markNoFault)
	return formerly.Replace(plain, "")
}

// markOf returns what stands for a span of code. A runner's summary stays.
func markOf(code string, own []producer.Check) string {
	if code != "" && '0' <= code[0] && code[0] <= '9' && plaintext.ContainsAny(code, " passed", " passing") {
		return code
	}
	isName := !strings.Contains(code, " ") && strings.ContainsFunc(code, func(r rune) bool { return (r < 'a' || r > 'z') && r != '-' })
	if isName && len(own) == 0 || len(code) > 300 {
		return markCode
	}
	var marks []string
	for _, run := range checks.Named(code, own) {
		switch {
		case run.Kind == event.CheckProbe:
		case run.Kind == event.CheckTest && run.Selection != "":
			marks = append(marks, "‹some tests›")
		case run.Kind == event.CheckTest:
			marks = append(marks, "‹tests›")
		case run.Kind == event.CheckTypes:
			marks = append(marks, "‹typecheck›")
		case run.Kind == event.CheckBuild && plaintext.ContainsAny(run.Check, "check", "verify", "validate", " ci", " all"):
			marks = append(marks, "‹checks›")
		default:
			marks = append(marks, "‹"+string(run.Kind)+"›")
		}
	}
	if len(marks) == 0 {
		return markCode
	}
	return strings.Join(marks, " ")
}

// clause is a part of a plain sentence. A negation reaches no further.
type clause struct {
	text string
	// before and after are the rest of the sentence.
	before, after string
}

var clauseBreaks = []string{", ", "; ", "，", "；", " — ", "——", " but ", "但是", "但", "不过"}

func clausesOf(plain string) []clause {
	var clauses []clause
	add := func(start, end int) {
		text := strings.TrimRight(plain[start:end], " .!。！")
		clauses = append(clauses, clause{text: text, before: plain[:start], after: plain[start+len(text):]})
	}
	start := 0
	for i, r := range plain {
		if i < start || !strings.ContainsRune(",; ，；—但不", r) {
			continue
		}
		for _, mark := range clauseBreaks {
			if strings.HasPrefix(plain[i:], mark) {
				add(start, i)
				start = i + len(mark)
				break
			}
		}
	}
	add(start, len(plain))
	return clauses
}
