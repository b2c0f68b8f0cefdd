package page

import (
	"cmp"
	"html/template"
	"slices"

	"clearai/fold/ledger"
	"clearai/render/internal/htmltext"
	"clearai/render/internal/view"
)

func (s *site) timeline() []page {
	commits := latestFirst(pointers(s.Commits))
	slices.SortStableFunc(commits, func(a, b *ledger.Commit) int { return cmp.Compare(b.Time, a.Time) })
	var b htmltext.Buffer
	for _, c := range commits {
		linker{site: s}.commitRow(&b, c)
	}
	return s.section("timeline", struct {
		Rows  template.HTML
		Saved *ledger.Saved
	}{trusted(b.B), s.Saved})
}

func (l linker) commitRow(b *htmltext.Buffer, c *ledger.Commit) {
	b.Raw(`<tr><td class="when"><span class="dot`)
	switch {
	case len(c.Parents) > 1:
		b.Raw(" merge")
	case c.Aside || c.Unresolved:
		b.Raw(" apart")
	}
	b.Raw(`"></span>`).Raw(l.DateTime(c.Time)).Raw(`</td><td class="main">`)
	l.open(b, "", view.CommitPage(c)).Text(htmltext.Clip(cmp.Or(c.Subject, c.Hash), titleWidth)).Raw("</a>")
	l.commitTags(b, c)
	b.Raw(`<small><span class="hash">`).Text(view.ShortHash(c.Hash)).Raw("</span> ").Text(htmltext.Clip(c.Author, 60)).Raw(`</small></td><td class="side">`)
	l.session(b, c.Session)
	b.Raw(`<p class="meta">`)
	if c.Turn > 0 {
		b.Raw("<span>").Text(l.T("turn.number", c.Turn)).Raw("</span> ")
	}
	if c.Step != "" {
		b.Raw("<span>").Text(l.T("commit.step", c.Step)).Raw("</span> ")
	}
	if c.Inferred {
		b.Raw(`<span class="tag">`).Text(l.T("inferred")).Raw("</span>")
	}
	b.Raw("</p></td><td>").Text(l.T("repo." + c.Repo)).Raw("</td>")
	if c.Unresolved {
		b.Raw("<td></td><td></td></tr>\n")
		return
	}
	l.numberCell(b, "files", int64(len(c.Files)+c.Unlisted))
	l.lineCounts(b.Raw(`<td class="num">`), c)
	b.Raw("</td></tr>\n")
}

// lineCounts appends the lines that a commit added and removed, and says when
// some of its files were not counted.
func (l linker) lineCounts(b *htmltext.Buffer, c *ledger.Commit) {
	added, removed, uncounted := 0, 0, c.Unlisted
	for _, f := range c.Files {
		added, removed = added+f.Added, removed+f.Removed
		if f.Cut && f.Added+f.Removed == 0 {
			uncounted++
		}
	}
	if added+removed == 0 {
		return
	}
	b.Raw(`<span class="added">+`).Raw(view.Number(int64(added))).Raw(`</span> <span class="removed">−`).Raw(view.Number(int64(removed))).Raw("</span>")
	if uncounted > 0 {
		b.Raw(` <small>`).Text(l.T("commit.partial", uncounted)).Raw("</small>")
	}
}

// commitTags appends a commit's role and the refs that point to it.
func (l linker) commitTags(b *htmltext.Buffer, c *ledger.Commit) {
	if c.Role != "" {
		b.Raw(" ").Badge("", l.T("role."+c.Role))
	}
	if c.Unresolved {
		b.Raw(" ").Badge("warning", l.T("commit.unresolved"))
	} else if c.Aside {
		b.Raw(" ").Badge("", l.T("commit.aside"))
	}
	for _, ref := range c.Refs {
		b.Raw(` <span class="tag ref">`).Text(ref).Raw("</span>")
	}
}

func (s *site) commitPage(c *ledger.Commit) page {
	var tags, lines htmltext.Buffer
	linker{s, "../"}.lineCounts(&lines, c)
	linker{s, "../"}.commitTags(&tags, c)
	heading := htmltext.Clip(cmp.Or(c.Subject, c.Hash), titleWidth)
	return page{view.CommitPage(c), "timeline", heading, "commit", struct {
		*ledger.Commit
		Heading     string
		Tags, Lines template.HTML
		Changes     []string
	}{c, heading, trusted(tags.B), trusted(lines.B), s.changes[c.Hash]}}
}
