package replay

import (
	"slices"
	"strings"
	"testing"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/replay/internal/draft"
)

const (
	twoTimes   = "\n\nwork_mem = 4MB:  100 ms\nwork_mem = 64MB: 50 ms\n"
	twoRates   = "\n\nwork_mem = 4MB:  1000 tps\nwork_mem = 64MB: 1100 tps\n"
	onlyWords  = "With the patch, sorting a million integers is 40% faster.\n"
	noRows     = "CREATE TABLE t (a int);\n\nSELECT count(*) FROM t;" + twoTimes
	noTable    = "CREATE INDEX ON t (a);\n\nSELECT count(*) FROM t;" + twoTimes
	noVariable = "CREATE TABLE t AS SELECT 1 AS a;\n\nSELECT count(*) FROM t WHERE a < :most;" + twoTimes
	noScript   = "I ran pgbench -c 4 -T 60 -f point.sql" + twoRates
	noStep     = "CREATE TABLE t AS SELECT 1 AS a;\n\nThen I deleted half of the rows.\n\nSELECT count(*) FROM t;" + twoTimes
	noSides    = "Summing a million integers:\n\nplain: 100 ms\nclever: 50 ms\n\nSo clever is twice as fast as plain.\n"
	twoRows    = "Loading wide tables:\n\n             master   patched\n10 columns   100 ms   80 ms\n90 columns   900 ms   500 ms\n"
	timesOne   = "tool = 'sql'\nscript = 'SELECT 1;'\n"
	addsRows   = "setup = 'INSERT INTO t VALUES (1);"
)

func fillFor(t testing.TB, mail, answer string) (*Plan, error) {
	t.Helper()
	p, err := NewPlan(Request{Message: &ingest.Message{Body: mail}, InWords: true})
	if err != nil || !p.Draftable() {
		t.Fatalf("%v: %+v", err, p)
	}
	before, _ := p.TOML()
	a, err := draft.Read(answer)
	if err != nil {
		return nil, err
	}
	filled, err := p.gaps().fill(a)
	if after, _ := p.TOML(); string(after) != string(before) {
		t.Errorf("the answer changed the plan itself:\n%s", after)
	}
	return filled, err
}

func TestADraftFillsTheGaps(t *testing.T) {
	for _, c := range []struct{ mail, answer, drafted, has string }{
		{onlyWords, timesOne + "settings.work_mem = '1GB'", "tool, setting work_mem, script statement", "claimed_ratio = 1.4"},
		{onlyWords, "tool = 'pgbench'\nbuiltin = 'select-only'\nclients = 8", "tool, clients, workload", "clients = 8"},
		{strings.Replace(onlyWords, "40%", "up to 40%", 1), timesOne, "tool, script statement", "expect = 'nothing'"},
		{noRows, addsRows + "'", "setup after the mail's", "CREATE TABLE t (a int);\nINSERT"},
		{noTable, "setup_before = 'CREATE TABLE t AS SELECT 1 AS a -- one;'", "", "does not end"},
		{noTable, "setup_before = 'CREATE TABLE t AS SELECT 1 AS a'", "setup before the mail's", "AS a\n;\nCREATE INDEX"},
		{noVariable, "variables.most = '5'", "variable most", "set most 5\nCREATE"},
		{noScript, `script = "\\set a random(1, 9)\nSELECT :a;"`, "script point.sql", "clients = 4"},
		{noStep, "setup = 'DELETE FROM t WHERE a % 2 = 0;'", "setup after the mail's", "DELETE"},
		{noSides, "tool = 'sql'\nbaseline.script = 'SELECT 1;'\ncandidate.script = 'SELECT 2;'", "tool, baseline's script, candidate's script", "claimed_ratio = 0.5"},
		{twoRows, timesOne, "tool, script statement", "leaves out 1 other"},
	} {
		p, err := fillFor(t, c.mail, c.answer)
		if err != nil {
			if c.drafted != "" || !strings.Contains(err.Error(), c.has) {
				t.Errorf("%s: %v", c.answer, err)
			}
			continue
		}
		text, _ := p.TOML()
		if got := strings.Join(after(draftedLead, p.Deviations), ", "); got != c.drafted || !p.lacksOnlyBuilds() || !strings.Contains(string(text), c.has) {
			t.Errorf("%s: drafted %q in\n%s", c.answer, got, text)
		}
	}
}

var badDrafts = []struct{ mail, answer, want string }{
	{onlyWords, "", "empty"},
	{onlyWords, "Here is the draft.", "line 1 of the answer"},
	{onlyWords, strings.Repeat("#", 65<<10), "over 64 kB"},
	{onlyWords, timesOne + "superuser = true", `no key "superuser"`},
	{onlyWords, timesOne + "claimed_ratio = 1.0", "no key"},
	{onlyWords, timesOne + "[[candidate.patch]]\nname = 'a'", "no key"},
	{onlyWords, timesOne + "settings.archive_command = 'true'", "harmless"},
	{onlyWords, timesOne + "candidate.settings.work_mem = '1GB'", "does not lack"},
	{onlyWords, timesOne + "clients = 2", "more than one client"},
	{onlyWords, timesOne + "scale = -1", "above 0"},
	{onlyWords, timesOne + "figure = 'other'", "figure"},
	{onlyWords, timesOne + `setup = '\! true'`, `line 1 of the setup`},
	{onlyWords, timesOne + "setup = 'CREATE EXTENSION dblink;'", "superuser"},
	{onlyWords, "tool = 'sysbench'\nbuiltin = 'oltp_read_only'", "tool must be"},
	{onlyWords, "tool = 'pgbench'\nbuiltin = '../a'", "no builtin"},
	{onlyWords, "tool = 'sql'\nscript = '-- nothing'", "no statement"},
	{onlyWords, "tool = 'sql'", "needs one script"},
	{noScript, `script = '\shell true'`, `\shell`},
	{noScript, "script = 'SELECT 1;'\nclients = 1", "clients cannot be drafted"},
	{noScript, "script = 'SELECT 1;'\nsettings.work_mem = '1MB'", "the mail states work_mem"},
	{noScript, "script = 'SELECT 1;'\nsettings.WORK_MEM = '1MB'", "WORK_MEM"},
	{noRows, "script = 'SELECT 1;'", "script cannot be drafted"},
	{noRows, "setup = 'SELECT 1;'", "nothing gives the rows of the table t"},
	{noRows, "setup = 'DROP TABLE t; CREATE TABLE t AS SELECT 1;'", "changes t"},
	{noRows, addsRows + " TRUNCATE t;'", "changes t"},
	{noRows, addsRows + " SET work_mem = 64;'", "changes a setting"},
	{noRows, addsRows + " ALTER ROLE bench SET work_mem = 64;'", "changes a setting"},
	{noRows, addsRows + " /* '", "cannot be read"},
	{noTable, `setup_before = "CREATE TABLE t AS SELECT 1 AS a;\n\\if false"`, "only SQL"},
	{noVariable, "variables.most = '`true`'", "a number or a word"},
	{noVariable, "variables.other = '1'", "does not lack the variable"},
	{noStep, "setup = 'SELECT 1;'", "only told in words"},
	{noSides, "tool = 'sql'\nbaseline.script = 'SELECT 1;'\ncandidate.script = 'SELECT 1;'", "the same"},
}

func TestABadDraftIsRefused(t *testing.T) {
	for _, c := range badDrafts {
		if _, err := fillFor(t, c.mail, c.answer); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.200s: got %v, want %q", c.answer, err, c.want)
		}
	}
}

func TestAPostedReportStaysDrafted(t *testing.T) {
	p, err := fillFor(t, onlyWords, timesOne)
	if err != nil {
		t.Fatal(err)
	}
	r := newReport(p)
	r.Runs = []RunReport{{Cell: 1, TPS: 100}, {Cell: 1, TPS: 150}}
	r.assess()
	again, err := NewPlan(Request{Message: &ingest.Message{Body: r.Text()}})
	if err != nil || !again.isDrafted("script statement") || !strings.Contains(r.headline(), "a model drafted") {
		t.Errorf("%v: %+v from\n%s", err, again, r.Text())
	}
}

func FuzzADraftNeedsNoTrust(f *testing.F) {
	mails := []string{onlyWords, noRows, noTable, noVariable, noScript, noStep, noSides}
	f.Add(uint(0), timesOne)
	for _, c := range badDrafts {
		f.Add(uint(slices.Index(mails, c.mail)), c.answer)
	}
	f.Fuzz(func(t *testing.T, mail uint, answer string) {
		if p, err := fillFor(t, mails[mail%uint(len(mails))], answer); err == nil && len(p.Risks()) > 0 {
			t.Errorf("it needs trust: %q", p.Risks())
		}
	})
}
