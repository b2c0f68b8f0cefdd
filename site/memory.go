package site

import (
	"context"
	"reflect"

	"clearai/ingest"
	"clearai/site/internal/cache"
)

// searchName is the cache's name for what the last search for inputs learnt.
const searchName = "search"

// discover finds the inputs, without opening again what the last search opened.
func discover(ctx context.Context, c *cache.Cache, o ingest.Options) (*ingest.Inputs, error) {
	if o.Revision != "" || o.NoCheckpoints {
		return ingest.Discover(ctx, o) // it opens none of what is remembered
	}
	if stored := cache.Load[ingest.Memory](c, searchName); len(stored) > 0 {
		o.Memory = stored[0]
	}
	found, err := ingest.Discover(ctx, o)
	if err == nil && !reflect.DeepEqual(found.Memory, o.Memory) {
		cache.Store(c, searchName, []ingest.Memory{found.Memory})
	}
	return found, err
}
