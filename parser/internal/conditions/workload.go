package conditions

import (
	"slices"
	"strings"

	"github.com/hearsay/hearsay/internal/text/pattern"
	"github.com/hearsay/hearsay/parser/internal/command"
)

// A workload is a standard one, and the ways that people name it.
type workload struct {
	name string
	// tool is set where the words mean this workload only beside that program.
	tool  string
	words *pattern.Pattern
}

var standard = []workload{
	{"select-only", "", pattern.MustCompile(`\bselect[ _-]?only\b`)},
	{"select-only", "pgbench", pattern.MustCompile(`\b(?:read[ _-]?only|r/o|ro)\b`)},
	{"simple-update", "", pattern.MustCompile(`\bsimple[_-]update\b`)},
	{"tpcb-like", "", pattern.MustCompile(`\btpc[ _-]?b\b`)},
	{"tpcb-like", "pgbench", pattern.MustCompile(`\b(?:read[ /_-]?write|r/w|rw|(?:default|standard|stock) (?:pgbench )?(?:script|workload|transaction)s?)\b`)},
	{"oltp_read_only", "sysbench", pattern.MustCompile(`(?:\b|_)(?:read[ _-]?only|r/o|ro)\b`)},
	{"oltp_read_write", "sysbench", pattern.MustCompile(`(?:\b|_)(?:read[ /_-]?write|r/w|rw)\b`)},
	{"oltp_write_only", "sysbench", pattern.MustCompile(`(?:\b|_)write[ _-]?only\b`)},
	{"oltp_point_select", "sysbench", pattern.MustCompile(`(?:\b|_)point[ _-]?selects?\b`)},
	{"tpc-c", "", pattern.MustCompile(`\b(?:tpc[ _-]?c|tproc-c|dbt-?2|notpm|nopm|tpmc)\b`)},
	{"tpc-h", "", pattern.MustCompile(`\b(?:tpc[ _-]?h|tproc-h|dbt-?3)\b`)},
	{"tpc-ds", "", pattern.MustCompile(`\btpc[ _-]?ds\b`)},
	{"job", "", pattern.MustCompile(`\bjoin order benchmark\b`)},
	{"clickbench", "", pattern.MustCompile(`\bclickbench\b`)},
	{"ycsb", "", pattern.MustCompile(`\bycsb\b`)},
}

func standardIn(text, tool string) (names []string) {
	if !hasAny(text, "only", "tpc", "tproc", "dbt", "tpm", "nopm", "simple", "join order", "clickbench", "ycsb") && !hasAny(text+tool, "pgbench", "sysbench") {
		return nil
	}
	for _, w := range standard {
		if (w.tool == tool || strings.Contains(text, w.tool)) && !slices.Contains(names, w.name) && w.words.MatchString(text) {
			names = append(names, w.name)
		}
	}
	return names
}

// workloads is the standard workloads that a writer names, and whether they also speak of one of their own.
type workloads struct {
	named      []string
	singled    []string // those that are named other than in a sentence that lists several
	custom     bool
	scripted   bool // for pgbench
	statements statements
}

var pgbenchScript = pattern.MustCompile(`\b(?:(?:a|custom|own|following|attached) pgbench script|script for pgbench|custom (?:\w+ )?(?:script|workload))`)

var (
	scriptLine = pattern.MustCompile(`^\\set(?:random \w+| \w+ random)`)
	jobSuite   = pattern.MustCompile(`[a-z] JOB\b[ ,.]`) // the Join Order Benchmark, in a sentence that does not shout
)

// suites are timed query by query.
var suites = []string{"tpc-h", "tpc-ds", "job", "clickbench"}

var ownScript = pattern.MustCompile(`\b(?:custom|own|following|attached|this|modified) (?:\w+ ){0,2}(?:script|workload|test ?case)|\w\.sql\b|\b(?:insert into|create (?:temp )?table|select .* from)\b`)

func (w *workloads) read(p passage, postgres bool) {
	names := standardIn(p.lower, "")
	if strings.Contains(p.text, "JOB") && jobSuite.MatchString(p.text) {
		names = append(names, "job")
	}
	listed := 0
	if p.prose && len(names) > 1 {
		listed = len(names)
	}
	w.statements.read(p, postgres)
	if hasAny(p.lower, "pgbench", "sysbench") {
		for _, c := range command.Find(p.text) {
			if name := c.Workload(); !c.Init && name != "" {
				names = append(names, name)
			}
		}
	}
	for i, name := range names {
		if !slices.Contains(w.named, name) {
			w.named = append(w.named, name)
		}
		if i >= listed && !slices.Contains(w.singled, name) {
			w.singled = append(w.singled, name)
		}
	}
	w.scripted = w.scripted || scriptLine.MatchString(p.lower) || strings.Contains(p.lower, "pgbench") && pgbenchScript.MatchString(p.lower)
	w.custom = w.custom || w.scripted || hasAny(p.lower, "script", "workload", "case", ".sql", "insert", "table", "select") && ownScript.MatchString(p.lower)
}

func (w *workloads) only() string {
	if len(w.named) != 1 || w.custom && !strings.Contains(w.named[0], ".") {
		return ""
	}
	return w.named[0]
}

// isDriven reports whether a result is the rate of a benchmark program, which runs one workload throughout.
func isDriven(f Figure) bool {
	return f.Unit == "tps" || f.Tool == "pgbench" && (f.Timed || f.Unit == "") || f.Tool == "sysbench"
}

// runs reports whether a workload may be one of a program's.
func runs(tool, workload string) bool {
	switch {
	case workload == "tpc-c" || workload == "ycsb":
		return tool != "pgbench" && tool != "sysbench"
	case strings.HasPrefix(workload, "oltp"):
		return tool != "pgbench"
	}
	return tool == "" || tool == "pgbench"
}

func (r *Reader) workloadOf(f Figure, w *writer) string {
	onlyListed := slices.Contains(w.workloads.named, f.Workload) && !slices.Contains(w.workloads.singled, f.Workload)
	if f.Workload != "" && !onlyListed {
		return f.Workload
	}
	labels := strings.ToLower(strings.Join([]string{f.Label, f.Variant, f.Unit, f.Tool}, ", "))
	if names := standardIn(labels, f.Tool); len(names) == 1 {
		return names[0]
	} else if names != nil {
		return ""
	}
	only := w.workloads.only()
	switch timed := f.Tool == "psql" || f.Tool == "explain"; {
	case slices.Contains(suites, only), only != "" && !timed && (isDriven(f) || f.Unit == "") && runs(f.Tool, only):
		return only
	case w.workloads.scripted && w.workloads.named == nil && isDriven(f) && f.Tool != "sysbench":
		return "custom"
	case isDriven(f):
		return ""
	case (timed || w.postgres || strings.ToLower(f.Label) != f.Label && strings.Contains(f.Label, " ")) && startsStatement.MatchString(f.Label):
		return statementKind(f.Label)
	case timed:
		return statementKind(r.typedBefore(f.At))
	}
	if kind := statementInLabel(f.Label + ", " + f.Unit); w.postgres && kind != "" {
		return kind
	}
	if f.Timed && f.Tool == "" && f.Variant != "" && w.workloads.named == nil {
		return w.workloads.statements.only()
	}
	return ""
}
