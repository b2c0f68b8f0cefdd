package fold

import (
	"clearai/fold/internal/completion"
	"clearai/fold/internal/manualrun"
	"clearai/fold/internal/otherpeople"
	"clearai/fold/internal/plugins/clearai"
	"clearai/fold/internal/plugins/governor"
	"clearai/fold/internal/plugins/judge"
	"clearai/fold/internal/plugins/raven"
	"clearai/fold/internal/producer"
	"clearai/fold/internal/results"
	"clearai/fold/internal/session"
	"clearai/fold/internal/timeline"
	"clearai/fold/internal/trailers"
	"clearai/fold/internal/truth"
)

// producers join in this order, so a later one sees what earlier ones added.
var producers = []producer.Producer{
	session.Producer,
	results.Producer,
	manualrun.Producer,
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
	otherpeople.Producer,
	truth.Producer,
}
