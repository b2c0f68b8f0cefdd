package markdown

import (
	"strconv"
	"strings"

	"clearai/fold/ledger"
	"clearai/render/internal/view"
	"clearai/templates/labels"
)

// Words puts labels and the ledger's common phrases into Markdown.
type Words struct{ *view.View }

// Say returns one of our labels. Its arguments are numbers, Inline values, or
// strings, which are escaped.
func (w Words) Say(key string, args ...any) Inline {
	for i, arg := range args {
		if s, ok := arg.(string); ok {
			args[i] = Text(s)
		}
	}
	return Inline(w.T(key, args...))
}

// Word returns the label for a word from the ledger, such as a status.
func (w Words) Word(group, word string) Inline {
	if word == "" {
		return ""
	}
	return Text(w.T(group + "." + word))
}

// Head returns the head of a table from the names of its columns.
func (w Words) Head(columns ...string) []Inline {
	return view.Map(columns, func(c string) Inline { return w.Say("md." + c) })
}

// Field returns "label: value", or nothing when there is no value.
func (w Words) Field(label, value Inline) Inline {
	if value == "" {
		return ""
	}
	return w.Say("md.field", label, value)
}

// Pair returns "label: value", or whichever of the two there is.
func (w Words) Pair(label, value Inline) Inline {
	if label == "" || value == "" {
		return label + value
	}
	return w.Field(label, value)
}

// Series joins the items of a list within a sentence.
func (w Words) Series(items []Inline) Inline {
	return Join(labels.Lang(w.Lang).Mark(", "), items...)
}

// Some is Series for the first n items, and counts the rest.
func (w Words) Some(items []Inline, n int) Inline {
	if len(items) <= n {
		return w.Series(items)
	}
	return w.Say("md.and-more", w.Series(items[:n]), len(items)-n)
}

// Standing returns a claim's standing, in bold where it needs a look.
func (w Words) Standing(s ledger.Standing) Inline {
	word := w.Word("standing", string(s))
	if s == ledger.Refuted || s == ledger.Contested || s == ledger.Stale {
		return Bold(word)
	}
	return word
}

// Kind returns a claim's kind, and says so when the claim is inferred.
func (w Words) Kind(c *ledger.Claim) Inline {
	if c.Inferred {
		return w.Say("md.inferred", w.Word("claim-kind", c.Kind))
	}
	return w.Word("claim-kind", c.Kind)
}

// Statement returns a claim's words with its scope, which is never cut off.
func (w Words) Statement(c *ledger.Claim) Inline { return w.Scoped(Text(c.Text), c.Scope) }

// Scoped returns "text (Scope: scope)", or text when there is no scope.
func (w Words) Scoped(text Inline, scope string) Inline {
	return w.Aside(text, w.Field(w.Say("md.scope"), Text(scope)))
}

// Where names the record that a reference points to, in words that hold
// wherever the document is copied.
func (w Words) Where(at ledger.Ref) Inline {
	place := Code(at.Source)
	if at.Session != "" {
		place = w.Say("md.session-id", Code(w.ShortID(at.Session)))
	}
	if at.Line == 0 || place == "" {
		return place
	}
	return w.Say("md.line", place, Inline(strconv.Itoa(at.Line)))
}

// Aside returns "text (note)", or text when there is no note.
func (w Words) Aside(text, note Inline) Inline {
	if note == "" {
		return text
	}
	return w.Say("md.aside", text, note)
}

// Subject names a piece of evidence briefly: its command, or else its title.
func (w Words) Subject(e *ledger.Evidence) Inline {
	switch {
	case e.Run != nil:
		return Code(Cut(e.Run.Command, 80))
	case e.Title != "":
		return Text(Cut(e.Title, 100))
	}
	return w.Word("evidence-kind", e.Kind)
}

// Verdict returns what a piece of evidence says, with its level and age.
func (w Words) Verdict(e *ledger.Evidence) Inline {
	notes := []Inline{Text(e.Level)}
	if e.Stale {
		notes = append(notes, w.Say("md.out-of-date"))
	}
	return w.Aside(w.Word("verdict", e.Verdict), w.Series(notes))
}

// NoEvidence fills the place of evidence for a claim that lists none. One that
// has a standing all the same says where that comes from.
func (w Words) NoEvidence(c *ledger.Claim) Inline {
	if c.Standing != ledger.Unverified && c.Reason != "" {
		return Text(c.Reason)
	}
	return w.Say("md.none")
}

// shortIDs maps each session's id to a start of it that no other shares.
type shortIDs map[string]string

// ShortID returns enough of a session's id to tell it from the others.
func (w Words) ShortID(id string) string {
	ids := view.Once(w.View, func(v *view.View) *shortIDs {
		ids, uses := shortIDs{}, map[string]int{}
		for i := range v.Sessions {
			short := []rune(strings.TrimPrefix(v.Sessions[i].ID, "session-"))
			if len(short) > 20 {
				short = short[:8]
			}
			ids[v.Sessions[i].ID] = string(short)
			uses[string(short)]++
		}
		for id, short := range ids {
			if uses[short] > 1 {
				ids[id] = id
			}
		}
		return &ids
	})
	if short := (*ids)[id]; short != "" {
		return short
	}
	return id
}
