package replay

import (
	"errors"
	"path/filepath"
	"time"

	"github.com/hearsay/hearsay/replay/internal/build"
)

// A CachedBuild is a build that a replay has made and kept. The cache is in $HEARSAY_CACHE, or else the user's cache folder.
type CachedBuild struct {
	ID        string    `json:"build_id"`
	Commit    string    `json:"commit"`
	Patches   []string  `json:"patches"`
	Configure []string  `json:"configure"`
	Version   string    `json:"version"`
	Prefix    string    `json:"prefix"`
	Bytes     int64     `json:"bytes"`
	Used      time.Time `json:"last_used"`
}

// CachedBuilds lists the builds that are kept, the last used first.
func CachedBuilds() ([]CachedBuild, error) {
	entries, err := build.DefaultCache().List()
	out := []CachedBuild{}
	for _, e := range entries {
		out = append(out, CachedBuild(e))
	}
	return out, err
}

// PruneBuilds deletes some cached builds, and whatever failed ones have left. One that is in use stays.
func PruneBuilds(builds ...CachedBuild) error {
	cache := build.DefaultCache()
	var err error
	for _, b := range builds {
		err = errors.Join(err, cache.Remove(filepath.Base(b.ID)))
	}
	cache.Sweep()
	return err
}
