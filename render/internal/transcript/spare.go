package transcript

import (
	"clearai/ingest/event"
	"clearai/render/internal/htmltext"
)

// Saving a log, or publishing less of it, leaves a transcript with fewer pages.
// People keep links to the others, and a static host cannot redirect. So each
// page that the whole log could fill exists, if only to send its reader on.

// Generous sizes in bytes, for what is no longer there to be measured.
const (
	bytesPerToken     = 4
	bytesPerCharacter = 2
	bytesPerLine      = 1 << 10
	maxSpares         = 500
)

// omitted measures what was trimmed from a stream of events.
type omitted struct {
	trimmed           bool
	characters, lines int
}

func (o *omitted) add(e *event.Event) {
	o.lines = max(o.lines, e.Line)
	o.trimmed = o.trimmed || e.Trimmed
	if e.Trimmed && e.Result != nil {
		o.characters += e.Result.Size.Chars
	}
}

// size returns how many bytes the pages could have held besides. The model's
// tokens stand for its reasoning, which leaves no trace when it is left out.
func (o *omitted) size(s *subject) int {
	size := bytesPerToken * int(s.OutputTokens)
	if o.trimmed {
		size += bytesPerCharacter*o.characters + bytesPerLine*o.lines
	}
	return size
}

// writeSpares writes the further pages that a conversation of some size would have.
func (p *pages) writeSpares(size int) {
	last := min(size/pageSize+1, len(p.starts)+maxSpares)
	for n := len(p.starts) + 1; n <= last; n++ {
		p.framed(n, func(b *htmltext.Buffer) {
			b.Raw(`<div class="transcript" data-first="`).Attr(p.fileOf(1)).Raw(`" data-until="0"><p class="notice">`).Text(p.v.T("transcript.spare", n))
			b.Raw(` <a href="`).Attr(p.fileOf(len(p.starts))).Raw(`">`).Text(p.v.T("transcript.last-page")).Raw("</a></p></div>\n")
		})
	}
}
