package script

import (
	"testing"

	"github.com/hearsay/hearsay/internal/text/sqlscan"
)

func TestOnlyInspectingNeedsNoSuperuser(t *testing.T) {
	for text, want := range map[string]bool{
		"CREATE EXTENSION pg_buffercache;":                           false,
		"SELECT count(*) FROM pg_buffercache;":                       false,
		"SELECT pg_buffercache_evict(bufferid) FROM pg_buffercache;": true,
		"SELECT pg_truncate_visibility_map('t');":                    true,
		"SELECT 'pg_truncate_visibility_map';":                       false,
	} {
		commands, err := sqlscan.Parse(text, sqlscan.Psql)
		if err != nil || Read(commands)[0].NeedsSuperuser() != want {
			t.Errorf("%s: want %t; %v", text, want, err)
		}
	}
}
