// Package workload knows which of the benchmark tools' tests and options a replay passes on, and what old ones are called today.
package workload

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Stage is when an option is given.
type Stage uint8

// The stages. An option with none is known, and left out without remark.
const (
	Load Stage = 1 << iota
	Run
)

type option struct {
	stage Stage
	value *regexp.Regexp
}

var (
	none   = regexp.MustCompile(`^$`)
	number = regexp.MustCompile(`^\d{1,12}(\.\d+)?$`)
	word   = regexp.MustCompile(`^[\w.-]{1,40}$`)
	toggle = regexp.MustCompile(`^(on|off|true|false|1|0|)$`)
)

// options is all that can reach a command line. None of it names a file, a host or a program.
var options = map[string]map[string]option{
	"pgbench": {
		"fillfactor": {Load, number}, "partitions": {Load, number}, "partition-method": {Load, word},
		"unlogged-tables": {Load, none}, "foreign-keys": {Load, none},
		"rate": {Run, number}, "latency-limit": {Run, number}, "max-tries": {Run, number}, "random-seed": {Run, word}, "connect": {Run, none},
		"protocol": {Run, regexp.MustCompile(`^(simple|extended|prepared)$`)}, "jobs": {Run, regexp.MustCompile(`^[1-9]\d{0,3}$`)},
	},
	"sql": {"figure": {0, regexp.MustCompile(`^(planning|execution)$`)}},
	"sysbench": {
		"tables": {Load | Run, regexp.MustCompile(`^[1-9]\d{0,3}$`)}, "table-size": {Load | Run, number}, "auto-inc": {Load | Run, toggle},
		"secondary": {Load | Run, toggle}, "create-secondary": {Load, toggle}, "skip-trx": {Run, toggle}, "range-selects": {Run, toggle},
		"point-selects": {Run, number}, "range-size": {Run, number}, "simple-ranges": {Run, number}, "sum-ranges": {Run, number},
		"order-ranges": {Run, number}, "distinct-ranges": {Run, number}, "index-updates": {Run, number}, "non-index-updates": {Run, number},
		"delete-inserts": {Run, number}, "rate": {Run, number}, "db-ps-mode": {Run, word}, "rand-type": {Run, word},
		"rand-spec-iter": {Run, number}, "rand-spec-pct": {Run, number}, "rand-spec-res": {Run, number},
	},
}

// Variable starts the name of an option that is one of pgbench's -D variables.
const Variable = "define "

var variable = regexp.MustCompile(`^define \w{1,40}$`)

func lookup(tool, name string) (option, bool) {
	if tool == "pgbench" && variable.MatchString(name) {
		return option{Run, word}, true
	}
	o, ok := options[tool][name]
	return o, ok
}

// Check says why an option cannot be passed to a tool, or returns nil.
func Check(tool, name, value string) error {
	switch o, ok := lookup(tool, name); {
	case !ok:
		return fmt.Errorf("%q is not among the options that hearsay passes to %s", name, tool)
	case !o.value.MatchString(value):
		return fmt.Errorf("%s's option %s cannot be %q", tool, name, value)
	}
	return nil
}

// Args returns the options of a stage as arguments, in order.
func Args(tool string, stage Stage, given map[string]string) (args []string) {
	for name, value := range given {
		switch o, _ := lookup(tool, name); {
		case o.stage&stage == 0:
		case strings.HasPrefix(name, Variable):
			args = append(args, "--define="+strings.TrimPrefix(name, Variable)+"="+value)
		case name == "protocol" || name == "jobs" || name == "connect": // by letter, which old versions know too
			args = append(args, map[string]string{"protocol": "-M", "jobs": "-j", "connect": "-C"}[name]+value)
		case value == "":
			args = append(args, "--"+name)
		default:
			args = append(args, "--"+name+"="+value)
		}
	}
	slices.Sort(args)
	return args
}

// handled is the options that a plan holds in another form, or that change only what is printed.
var handled = strings.Fields(`builtin client file scale transactions time initialize log no-vacuum skip-some-updates quiet select-only
	report-per-command report-latencies vacuum-all progress-timestamp aggregate-interval sampling-rate log-prefix failures-detailed verbose-errors
	threads num-threads max-time max-requests events db-driver report-interval percentile histogram verbosity init-rng rand-init
	test-mode nontrx-mode read-only write-only`)

var renamed = map[string]string{
	"tables-count": "tables", "tx-rate": "rate", "dist-type": "rand-type", "dist-iter": "rand-spec-iter", "dist-pct": "rand-spec-pct", "dist-res": "rand-spec-res",
}

// Modern returns an option from a mail under its present name. The name is empty for one that needs no passing on.
func Modern(tool, name, value string) (string, string) {
	if tool == "sysbench" {
		name = strings.TrimPrefix(strings.ReplaceAll(name, "_", "-"), "oltp-")
		if now, ok := renamed[name]; ok {
			name = now
		}
	}
	if key, assigned, ok := strings.Cut(value, "="); ok && name == "define" {
		return Variable + key, assigned
	}
	if slices.Contains(handled, name) {
		return "", ""
	}
	return name, value
}

// Variables returns the names of the variables that some options define.
func Variables(given map[string]string) (names []string) {
	for option := range given {
		if name, ok := strings.CutPrefix(option, Variable); ok {
			names = append(names, name)
		}
	}
	return names
}
