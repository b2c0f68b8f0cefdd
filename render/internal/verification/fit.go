package verification

import (
	"slices"

	"clearai/render/internal/view"
)

// Sizes of the project's record as Markdown, in bytes.
const (
	maxSize = 59_000
	// The lists get at most this much, so that most of the record is evidence.
	attentionShare = 7_000
	gapsShare      = 10_000
	// slack allows for what is added to a line or a section after it is measured:
	// its number, and the link to it.
	slack = 48
)

// room is a number of bytes that may still be used.
type room int

func (r *room) take(size int) bool {
	if size+slack > int(*r) {
		return false
	}
	*r -= room(size + slack)
	return true
}

// fit leaves out what the record has no room for. Sections that need attention
// come first, if need be without their output. The other sections, and the lists,
// take turns, so that no kind of thing crowds out another.
func (r *Record) fit(v *view.View) {
	all := *r
	r.Attention.Lines = nil
	r.Gaps, r.Parts = slices.Clone(r.Gaps), slices.Clone(r.Parts)
	for i := range r.Gaps {
		r.Gaps[i].Lines = nil
	}
	for i := range r.Parts {
		r.Parts[i].Sections = nil
	}
	left := room(maxSize - len(Markdown(v, r)))
	if all.fitsIn(v, left) {
		*r = all
		return
	}
	r.Attention.Lines = fitLists(v, &left, attentionShare, all.Attention)[0]
	for i, lines := range fitLists(v, &left, gapsShare, all.Gaps...) {
		r.Gaps[i].Lines = lines
	}
	chosen := fitSections(v, &left, all.Parts)
	for i, part := range all.Parts {
		for _, s := range part.Sections {
			if chosen[s] != nil {
				r.Parts[i].Sections = append(r.Parts[i].Sections, chosen[s])
			}
		}
	}
}

// fitsIn reports whether there is room for all its lines and sections. It stops
// measuring at the first that has none.
func (r *Record) fitsIn(v *view.View, left room) bool {
	for _, list := range append([]List{r.Attention}, r.Gaps...) {
		for _, line := range list.Lines {
			if !left.take(lineSize(v, line)) {
				return false
			}
		}
	}
	for s := range inTurns(r.Parts, func(p Part) []*Section { return p.Sections }) {
		if !left.take(sectionSize(v, s.member)) {
			return false
		}
	}
	return true
}

// placed is a member of the list with an index.
type placed[T any] struct {
	list   int
	member T
}

// inTurns yields the first member of each list, then the second of each, and so on.
func inTurns[L, T any](lists []L, members func(L) []T) func(yield func(placed[T]) bool) {
	return func(yield func(placed[T]) bool) {
		for n, more := 0, true; more; n++ {
			more = false
			for i, list := range lists {
				if all := members(list); n < len(all) {
					more = true
					if !yield(placed[T]{i, all[n]}) {
						return
					}
				}
			}
		}
	}
}

// fitLists returns the first lines of each list, within a share of the room that is left.
func fitLists(v *view.View, left *room, share room, lists ...List) [][]Line {
	share = min(share, *left)
	unused := share
	kept, full := make([][]Line, len(lists)), make([]bool, len(lists))
	for line := range inTurns(lists, func(l List) []Line { return l.Lines }) {
		full[line.list] = full[line.list] || !unused.take(lineSize(v, line.member))
		if !full[line.list] {
			kept[line.list] = append(kept[line.list], line.member)
		}
	}
	*left -= share - unused
	return kept
}

// fitSections maps the sections that there is room for to the form that they get.
func fitSections(v *view.View, left *room, parts []Part) map[*Section]*Section {
	sections := inTurns(parts, func(p Part) []*Section { return p.Sections })
	chosen := map[*Section]*Section{}
	for s := range sections {
		if s.member.Urgent && *left > slack {
			if brief := s.member.brief(); left.take(sectionSize(v, brief)) {
				chosen[s.member] = brief
			}
		}
	}
	for s := range sections {
		if brief := chosen[s.member]; brief != nil && left.take(sectionSize(v, s.member)-sectionSize(v, brief)) {
			chosen[s.member] = s.member
		}
	}
	full := make([]bool, len(parts))
	for s := range sections {
		if !s.member.Urgent && !full[s.list] {
			full[s.list] = !left.take(sectionSize(v, s.member))
			if !full[s.list] {
				chosen[s.member] = s.member
			}
		}
	}
	return chosen
}

// brief returns the section with only its last few adverse lines, and no output.
func (s *Section) brief() *Section {
	const kept = 3
	brief := *s
	brief.Lines = slices.DeleteFunc(slices.Clone(s.Lines), func(l Line) bool { return !slices.Contains(adverse, l.Tone) })
	brief.Lines = brief.Lines[max(len(brief.Lines)-kept, 0):]
	for i := range brief.Lines {
		brief.Lines[i].Output, brief.Lines[i].Evidence = "", nil
	}
	brief.Omitted += len(s.Lines) - len(brief.Lines)
	return &brief
}
