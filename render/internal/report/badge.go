package report

import (
	"fmt"
	"html"

	"clearai/fold/ledger"
	"clearai/render/internal/view"
)

// badgeFile is the address of the status badge.
const badgeFile = "badge.svg"

// Colours on which white text has a contrast of 4.5 or more.
const (
	green = "#2e7d32"
	amber = "#9a6700"
	red   = "#c62828"
	grey  = "#666f78"
)

const badge = `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="20" role="img" aria-label="clearai: %[2]s">
<title>clearai: %[2]s</title>
<rect width="%[1]d" height="20" rx="3" fill="%[3]s"/>
<path d="M3 0h47v20H3a3 3 0 0 1-3-3V3a3 3 0 0 1 3-3z" fill="#3c4149"/>
<g fill="#fff" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11">
<text x="6" y="14" textLength="38">clearai</text>
<text x="56" y="14" textLength="%[4]d">%[2]s</text>
</g>
</svg>
`

// Badge writes the status badge.
func Badge(v *view.View, out view.Output) error {
	message, colour := status(v)
	tenths := 0 // of a pixel; textLength absorbs what the guess is off by
	for _, r := range message {
		switch {
		case r > '\u2e7f':
			tenths += 115
		case r == ' ', r == ',', r == 'i', r == 'l', r == 't', r == 'f', r == 'r':
			tenths += 40
		default:
			tenths += 69
		}
	}
	return out.Write(badgeFile, fmt.Appendf(nil, badge, tenths/10+62, html.EscapeString(message), colour, tenths/10))
}

// status says what needs a person or, failing that, how much is supported. It
// is green only when everything is.
func status(v *view.View) (message, colour string) {
	standing, supported := 0, 0
	for _, c := range v.Claims {
		if c.Standing != ledger.Withdrawn && c.PromotedTo == "" {
			standing++
			if c.Standing == ledger.Supported {
				supported++
			}
		}
	}
	switch c := count(v.Findings); {
	case c.Errors > 0:
		return v.T("check.badge-errors", c.Errors), red
	case c.Warnings > 0:
		return v.T("check.badge-warnings", c.Warnings), amber
	case standing == 0:
		return v.T("check.badge-empty"), grey
	case supported < standing:
		return v.T("check.badge-supported", supported, standing), grey
	}
	return v.T("check.badge-supported", supported, standing), green
}
