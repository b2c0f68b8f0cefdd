package fold

import (
	"clearai/fold/internal/clearai"
	"clearai/fold/internal/completion"
	"clearai/fold/internal/governor"
	"clearai/fold/internal/judge"
	"clearai/fold/internal/manual"
	"clearai/fold/internal/others"
	"clearai/fold/internal/raven"
	"clearai/fold/internal/results"
	"clearai/fold/internal/session"
	"clearai/fold/internal/timeline"
	"clearai/fold/internal/trailers"
	"clearai/fold/internal/truth"
	"clearai/fold/internal/work"
)

// producers join in this order, so a later one sees what earlier ones added.
var producers = []work.Producer{
	session.Producer,
	results.Producer,
	manual.Producer,
	completion.Producer,
	clearai.Producer,
	clearai.BypassLedgers,
	raven.Producer,
	governor.Producer,
	governor.Profiles,
	judge.Producer,
	savedLogs,
	trailers.Producer,
	timeline.Producer,
	session.Finisher,
	others.Producer,
	truth.Producer,
}
