package settings

import (
	"slices"
	"testing"
)

func TestOtherNames(t *testing.T) {
	for given, want := range map[Spelling][]Spelling{
		{"checkpoint_segments", "10"}: {{"max_wal_size", "480MB"}},
		{"max_wal_size", "3GB"}:       {{"checkpoint_segments", "64"}},
		{"max_wal_size", "64"}:        nil,
		{"track_activities", "off"}:   {{"stats_command_string", "off"}},
		{"track_counts", "off"}:       nil,
		{"fsync", "off"}:              nil,
	} {
		if got := OtherNames(given.Name, given.Value); !slices.Equal(got, want) {
			t.Errorf("%v: %v", given, got)
		}
	}
}
