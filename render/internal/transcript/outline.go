package transcript

import (
	"cmp"
	"slices"
	"strings"

	"clearai/render/internal/htmltext"
)

const (
	maxOutline   = 200 // entries
	outlineWidth = 80
)

// outline lists a session's prompts. Of very many, it keeps an even selection.
type outline struct {
	prompts []outlined
	count   int
	halved  int // how often the selection was thinned
}

type outlined struct {
	number, line int
	words        string
}

func (o *outline) add(line int, text string) {
	o.count++
	skipped := func(p outlined) bool { return (p.number-1)%(1<<o.halved) != 0 }
	prompt := outlined{number: o.count, line: line}
	if skipped(prompt) {
		return
	}
	opening, _ := htmltext.Cut(text, 8*outlineWidth)
	words := slices.DeleteFunc(strings.Fields(opening), func(word string) bool { return strings.Trim(word, "#>*`") == "" })
	prompt.words = strings.Clone(cmp.Or(htmltext.Clip(strings.Join(words, " "), outlineWidth), "…"))
	o.prompts = append(o.prompts, prompt)
	if len(o.prompts) > maxOutline {
		o.halved++
		o.prompts = slices.DeleteFunc(o.prompts, skipped)
	}
}
