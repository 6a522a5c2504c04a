package postgres

import (
	"testing"
	"time"
)

func TestSupported(t *testing.T) {
	for version, want := range map[string]bool{"8.3devel": false, "9.6.24": false, "12.22": false, "13.1": true, "17.0": true, "15devel": false, "18beta1": true} {
		i := Install{}
		if i.Version, i.Major = ParseVersion(version); i.Supported(time.Date(2025, time.June, 1, 0, 0, 0, 0, time.UTC)) != want {
			t.Errorf("in June 2025, %s is supported: want %t", version, want)
		}
	}
}
