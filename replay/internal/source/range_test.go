package source

import (
	"strings"
	"testing"
)

func TestOnlyWhatCannotBearOnAServerIsInert(t *testing.T) {
	for paths, want := range map[string][3]bool{ // code; the server's; the server's with contrib
		"src/backend/executor/execMain.c src/include/catalog/pg_proc.dat configure src/Makefile.global.in src/backend/catalog/system_views.sql " +
			"src/bin/initdb/initdb.c src/bin/pgbench/pgbench.c contrib/pgbench/pgbench.c src/tools/PerfectHash.pm src/pl/plpgsql/src/pl_exec.c " +
			"src/backend/utils/README.c src/backend/snowball/stopwords/english.stop": {true, true, true},
		"contrib/amcheck/verify_heapam.c contrib/amcheck/amcheck--1.0.sql":                   {true, false, true},
		"src/bin/pg_dump/pg_dump.c src/test/modules/test_ddl/test.c src/backend/meson.build": {true, false, false},
		"doc/src/sgml/config.sgml src/backend/access/heap/README.HOT src/test/regress/sql/join.sql src/test/recovery/t/001.pl " +
			"contrib/amcheck/expected/check.out src/backend/po/de.po .cirrus.yml src/tools/pgindent/typedefs.list": {},
	} {
		for path := range strings.FieldsSeq(paths) {
			if got := [3]bool{IsCode(path), IsServerCode(path, false), IsServerCode(path, true)}; got != want {
				t.Errorf("%s: %v, want %v", path, got, want)
			}
		}
	}
}
