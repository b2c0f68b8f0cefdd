package diff

import (
	"strings"
	"unicode"

	"github.com/aymanbagabas/go-udiff/lcs"
	"golang.org/x/text/unicode/norm"

	"clearai/fold/ledger"
)

// isLetter reports whether r joins its neighbours into a word. Chinese and
// Japanese have no spaces, so each of their characters stands alone.
func isLetter(r rune) bool {
	return (unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_') && !isIdeograph(r)
}

func isIdeograph(r rune) bool { return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) }

// pieces splits text into words and the single characters between them.
func pieces(text string) (list []string) {
	start, inWord := 0, false
	for i, r := range text {
		if i > 0 && (!inWord || !isLetter(r)) {
			list = append(list, text[start:i])
			start = i
		}
		inWord = isLetter(r)
	}
	if text != "" {
		list = append(list, text[start:])
	}
	return list
}

// wordsOf returns a text's words in lower case, without punctuation.
func wordsOf(text string) (words []string) {
	for _, piece := range pieces(strings.ToLower(norm.NFKC.String(text))) {
		if strings.ContainsFunc(piece, func(r rune) bool { return isLetter(r) || isIdeograph(r) }) {
			words = append(words, piece)
		}
	}
	return words
}

// folded is equal for texts that differ only in case, spacing, the width of
// their punctuation or a last full stop. Signs such as < and - still count.
func folded(text string) string {
	return strings.TrimRight(strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r), r == '\uFE0F', r == '`':
			return -1
		case r == '。':
			return '.'
		case r == '、':
			return ','
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(text)), ".")
}

// compareWords shows how one text became another.
func compareWords(before, after string) (spans []ledger.Span) {
	a, b := pieces(before), pieces(after)
	add := func(op string, words []string) {
		if len(words) > 0 {
			spans = append(spans, ledger.Span{Op: op, Text: strings.Join(words, "")})
		}
	}
	var edits []lcs.Diff
	for _, d := range lcs.DiffLines(a, b) {
		// Two edits with only a space between them read better as one.
		if n := len(edits) - 1; n >= 0 && strings.TrimSpace(strings.Join(a[edits[n].End:d.Start], "")) == "" {
			edits[n].End, edits[n].ReplEnd = d.End, d.ReplEnd
		} else {
			edits = append(edits, d)
		}
	}
	at := 0
	for _, d := range edits {
		add("same", a[at:d.Start])
		add("removed", a[d.Start:d.End])
		add("added", b[d.ReplStart:d.ReplEnd])
		at = d.End
	}
	add("same", a[at:])
	return spans
}
