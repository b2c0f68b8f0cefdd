package truthtable

import (
	"testing"

	"github.com/sebdah/goldie/v2"

	"clearai/render/internal/sample"
	"clearai/render/internal/view"
)

func TestTable(t *testing.T) {
	goldie.New(t).Assert(t, "table", sample.Render(t, view.New(sample.Ledger(""), sample.Options()), "", sample.OneFile(Write)).Archive())
}
