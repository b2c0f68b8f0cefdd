package releases

import (
	"strings"
	"testing"

	"clearai/ingest/projectinfo"
)

func TestALateFixStaysWithItsRelease(t *testing.T) {
	var tags []projectinfo.Tag
	for i, name := range strings.Fields("v1.9 v1.10-rc1 v1.10 v1.9.1 sdk/v1.9.1 nightly") {
		tags = append(tags, projectinfo.Tag{Name: name, Time: int64(i)})
	}
	sortTags(tags)
	var got []string
	for _, tag := range tags {
		got = append(got, tag.Name)
	}
	if want := "v1.9 v1.9.1 sdk/v1.9.1 v1.10-rc1 v1.10 nightly"; strings.Join(got, " ") != want {
		t.Errorf("got %q", got)
	}
}
