package codex

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"clearai/ingest/event"
	"clearai/ingest/internal/jsonl"
)

const (
	truncationWarning = "Warning: truncated output"
	truncationMark    = " tokens truncated…"
	scriptError       = "Script error:\n"
)

// finding is something that a script printed of one step's result.
type finding struct {
	step int
	form form // of a field
	text string
	// whole is the report, when the form is formResult.
	whole report
}

// findings are what the texts that a script printed say of its steps.
type findings []finding

// pair matches texts to the calls that printed them. A script that did not
// complete may have printed only the first few.
func (f *findings) pair(prints []printing, texts []string, completed bool) bool {
	if len(texts) == 1 && len(prints) > 1 && strings.HasPrefix(texts[0], truncationWarning) && !prints[1].optional {
		return completed && f.merged(prints, unwarned(texts[0]))
	}
	for i, p := range prints {
		switch {
		case len(texts) == 0:
			if !p.optional && completed {
				return false
			}
		case !p.optional:
			f.try(p.value, texts[0])
			texts = texts[1:]
		case !isLabelled(p.value) && i < len(prints)-1:
			return false // there is no telling whether it was printed
		case f.try(p.value, texts[0]):
			if slices.ContainsFunc(prints[i+1:], func(q printing) bool { return q.optional && new(findings).try(q.value, texts[0]) }) &&
				prints[i+1].optional {
				return false // a later one could have printed it too
			}
			texts = texts[1:]
		}
	}
	return len(texts) == 0
}

func isLabelled(v value) bool {
	return v.isLiteral() || v.form == formJoined && slices.ContainsFunc(v.items, value.isLiteral) || v.form == formObject
}

// unwarned returns a text without the header that Codex gives one which it cut.
func unwarned(text string) string {
	if strings.HasPrefix(text, truncationWarning) || strings.HasPrefix(text, "Total output lines: ") {
		_, text, _ = strings.Cut(text, "\n\n")
	}
	return text
}

// merged reads the one text into which Codex joins all that a script printed
// when that is too long. Its middle is cut out, so lines of JSON are counted
// from both ends.
func (f *findings) merged(prints []printing, text string) bool {
	var parts []value
	for _, p := range prints {
		if p.optional {
			return false
		}
		parts = append(parts, textValue("\n"), p.value)
	}
	lines := strings.Split(text, "\n")
	if len(lines) > len(prints) || slices.ContainsFunc(prints, func(p printing) bool { return !isJSON(p.value) }) {
		return f.try(joined(parts[1:]...), text)
	}
	hasCut := func(line string) bool { return strings.Contains(line, truncationMark) }
	for i, line := range lines {
		switch {
		case len(lines) == len(prints):
			f.try(prints[i].value, line)
		case !slices.ContainsFunc(lines[:i], hasCut):
			f.try(prints[i].value, closed(line))
		case !slices.ContainsFunc(lines[i:], hasCut):
			f.try(prints[len(prints)-len(lines)+i].value, line)
		}
	}
	return true
}

func isJSON(v value) bool {
	return v.form == formJSON || v.form == formResult || v.form == formObject || v.form == formList
}

// try matches a text to a value, and keeps what it finds only if all of it fits.
func (f *findings) try(v value, text string) bool {
	before := len(*f)
	if v.form != formOutput {
		text = unwarned(text)
	}
	if f.text(v, text) {
		return true
	}
	*f = (*f)[:before]
	return false
}

func (f *findings) text(v value, text string) bool {
	switch v.form {
	case formText, formNumber:
		return text == v.text
	case formOutput, formExit, formSession:
		*f = append(*f, finding{step: v.step, form: v.form, text: text})
		return v.form == formOutput || len(text) <= 32
	case formJoined:
		return f.pieces(v.items, text)
	case formResult:
		if !strings.HasPrefix(text, "{") {
			*f = append(*f, finding{step: v.step, form: formResult, whole: parseOutput("exec_command", text)})
			return true
		}
	case formJSON:
		v = v.items[0]
	case formList, formObject:
	default:
		return true
	}
	before := len(*f)
	if parsed, err := jsonl.Parse([]byte(text)); err == nil && f.json(v, parsed, false) {
		return true
	}
	*f = (*f)[:before]
	parsed, err := jsonl.Parse([]byte(closed(text)))
	return err == nil && strings.Contains(text, truncationMark) && f.json(v, parsed, true)
}

// pieces takes a text apart at the literals between its values. Since an output
// can hold such a literal too, it does so only where there is one way.
func (f *findings) pieces(pieces []value, text string) bool {
	for len(pieces) > 1 {
		var fits bool
		last := len(pieces) - 1
		switch {
		case pieces[0].isLiteral():
			text, fits = strings.CutPrefix(text, pieces[0].text)
			pieces = pieces[1:]
		case pieces[last].isLiteral():
			text, fits = strings.CutSuffix(text, pieces[last].text)
			pieces = pieces[:last]
		case pieces[last].isStatus() && separates(pieces[last-1]):
			i := strings.LastIndex(text, pieces[last-1].text)
			fits = i >= 0 && f.text(pieces[last], text[i+len(pieces[last-1].text):])
			if fits {
				text, pieces = text[:i], pieces[:last-1]
			}
		case separates(pieces[1]) && (pieces[0].isStatus() || isUnmistakable(pieces[1].text, pieces, text)):
			before, after, found := strings.Cut(text, pieces[1].text)
			fits = found && f.text(pieces[0], before)
			text, pieces = after, pieces[2:]
		default:
			return false
		}
		if !fits {
			return false
		}
	}
	return len(pieces) == 0 && text == "" || len(pieces) == 1 && f.text(pieces[0], text)
}

// separates reports whether a value is a literal that cannot be part of a status.
func separates(v value) bool { return v.isLiteral() && strings.Trim(v.text, "-0123456789") != "" }

// isUnmistakable reports whether a text has a separator only where the script put it.
func isUnmistakable(separator string, pieces []value, text string) bool {
	n := 0
	for _, piece := range pieces {
		n += strings.Count(piece.text, separator)
	}
	return strings.Count(text, separator) == n && (strings.TrimSpace(separator) != "" || !strings.Contains(text, truncationMark))
}

// json matches fields by name and elements by position. A partial value lacks its end.
func (f *findings) json(v value, got jsonl.Value, partial bool) bool {
	switch v.form {
	case formResult:
		if got.IsObject() {
			*f = append(*f,
				finding{step: v.step, form: formOutput, text: got.Get("output").Str()},
				finding{step: v.step, form: formExit, text: got.Get("exit_code").Text()},
				finding{step: v.step, form: formSession, text: got.Get("session_id").Text()})
			return true
		}
		return partial && !got.Exists() || got.IsString() && f.text(v, got.Str())
	case formObject:
		for i, key := range v.keys {
			field := got
			if key != spreadKey {
				field = got.Get(key)
			}
			// A promise that was rejected has a reason in place of its value.
			if !f.json(v.items[i], field, partial) && !got.Get("status").Is("rejected") {
				return false
			}
		}
		return got.IsObject() || partial
	case formList:
		n := 0
		for item := range got.Items {
			if n == len(v.items) || !f.json(v.items[n], item, partial) {
				return false
			}
			n++
		}
		return n == len(v.items) || partial
	case formOutput:
		return got.IsString() && f.text(v, got.Str()) || partial
	case formExit, formSession, formJoined, formJSON:
		return !got.Exists() || f.text(v, got.Text()) || partial
	default:
		return true
	}
}

// closed returns JSON up to the place where Codex cut it inside a string, with
// what is open there closed. What follows the cut may be another result's.
func closed(text string) string {
	head, _, cut := strings.Cut(text, truncationMark)
	if !cut {
		return text
	}
	count := strings.LastIndex(head, "…")
	var open []byte
	quoted, sound := false, 0
	for i := 0; i < count; i++ {
		switch c := head[i]; {
		case quoted && c == '\\':
			i++
			if head[i] == 'u' {
				i += 4
			}
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '{' || c == '[':
			open = append(open, c+2) // its closer
		case (c == '}' || c == ']') && len(open) > 0:
			open = open[:len(open)-1]
		}
		if i < count {
			sound = i + 1
		}
	}
	if !quoted {
		return ""
	}
	slices.Reverse(open)
	return head[:sound] + head[count:] + truncationMark + `"` + string(open)
}

// reports returns what was found of each of a script's steps.
func (f findings) reports(steps int) []report {
	reports := make([]report, steps)
	exits := make([]event.Int, steps)
	for _, found := range f {
		p := &reports[found.step]
		n, err := strconv.ParseInt(strings.TrimSpace(found.text[:min(len(found.text), 32)]), 10, 64)
		switch {
		case found.form == formResult:
			*p = found.whole
		case found.form == formOutput:
			p.text = cmp.Or(found.text, p.text)
		case err != nil:
		case found.form == formExit:
			exits[found.step] = event.Some(n)
		default:
			p.Outcome = event.Running
			p.process = strconv.FormatInt(n, 10)
		}
	}
	for i, exit := range exits {
		if exit.Set {
			reports[i].process = ""
			reports[i].exited(exit)
		}
	}
	return reports
}
