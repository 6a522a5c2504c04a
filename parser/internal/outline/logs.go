package outline

import (
	"regexp"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/token"
)

var (
	// stamp is the time or the process that a log puts before each line.
	stamp = regexp.MustCompile(`^(<\d>\s*)?(\[\s*\d+\.\d{3,9}\]|\[?\d{4}[-/]\d\d[-/]\d\d[ T] ?\d\d?:\d\d|` +
		`\[?(\w{3} )?[A-Z][a-z]{2} [ \d]?\d \d\d:\d\d:\d\d|\[?\d\d:\d\d:\d\d[.,]\d{3}|\[\s*[TC]\d+\])`)
	uptime   = regexp.MustCompile(`^\[\s*\d+\.\d{6}\]`)
	severity = regexp.MustCompile(`(^|[\s\]])(LOG|ERROR|FATAL|PANIC|DETAIL|NOTICE|INFO|DEBUG\d?|WARNING|CONTEXT|HINT|BUG):\s`)
	// outcome is a line of a test suite's run.
	outcome = regexp.MustCompile(`^(not )?ok\s+\d+\s|\[(passed|failed|not run|PASS|FAIL|OK)\b|\s(OK|FAIL|SKIP|ERROR|PASS)\s+\d+\.\d+s|` +
		`\d+s?\s+\.\.\.\s+(\d[\d.]*s$|\[|-)|\.\.\. (ok|FAILED)\b|^runtime\s.*\.\.\.|\d+ (tests?|failures?),`)
	frame      = regexp.MustCompile(`^(#\d+\s+(0x[0-9a-f]+|\w+ \()|\[<[0-9a-f]+>\]|at [\w.$]+\(.*\)$)`)
	bucket     = regexp.MustCompile(`^[\d.]+ +- +[\d.]+: +\d+ [|#]`)
	traceEvent = regexp.MustCompile(`\[\d{3}\].* \d+\.\d{6}:|^\d+,\d+\s+\d+\s+\d+\s+\d+\.\d{9}\s`)
)

// benchmarkWords show that a line is a benchmark's own output, though it may quote the server's error.
var benchmarkWords = token.NewNeedles("tps = ", "transactions:", "transaction type:", "aborted in ", "was aborted", "pgbench: ")

// logSpan covers a line of a log or a test run, with the lines that it was wrapped onto or that give its detail.
func logSpan(d *Doc, i int, text string) int {
	if !isLogged(text[:min(len(text), longestMarked)]) || benchmarkWords.In(text) {
		return 0
	}
	const longest = 30
	j := i + 1
	for ; d.alongside(i, j) && j < i+longest && d.trimmed(j) != ""; j++ {
		indented := len(d.Lines[j].Text)-len(d.trimmed(j)) > len(d.Lines[i].Text)-len(text)
		wrapped := len(d.Lines[j-1].Text) >= wrapsAt && !isCapital(d.trimmed(j)[0]) && !endsIn(d.trimmed(j), ":")
		if _, typed := StripPrompt(d.trimmed(j)); typed || !indented && !wrapped || hasPrefix(d.trimmed(j), "real") || benchmarkWords.In(d.trimmed(j)) {
			break
		}
	}
	return j - i
}

func isLogged(text string) bool {
	head := text[:min(len(text), 24)]
	if (text[0] == '[' || text[0] == '<' || hasClock(head)) && token.HasDigit(head) && stamp.MatchString(head) {
		return true
	}
	if at := strings.IndexByte(text[:min(len(text), 48)], '['); at > 0 && strings.Contains(text[at:], ".") && uptime.MatchString(text[at:]) {
		return true
	}
	if at := strings.Index(text, ": "); at > 2 && hasCapitalsBeforeColon(text[:min(len(text), 100)]) && severity.MatchString(text) {
		return true
	}
	return hasPrefix(text, "Running test ") && (endsIn(text, "]") || strings.HasSuffix(text, " sec")) || mayBeOutcome(text) && outcome.MatchString(text)
}

func hasClock(text string) bool {
	return hasColon(text, func(before string) bool { return token.IsDigit(before[1]) })
}

func hasCapitalsBeforeColon(text string) bool {
	return hasColon(text, func(before string) bool { return isCapital(before[0]) })
}

// hasColon reports whether a test holds for the two bytes before some colon.
func hasColon(text string, test func(before string) bool) bool {
	for at := strings.IndexByte(text, ':'); at >= 0; at = strings.IndexByte(text, ':') {
		if at >= 2 && test(text[at-2:at]) {
			return true
		}
		text = text[at+1:]
	}
	return false
}

var outcomeWords = token.NewNeedles("pass", "fail", "not run", "ok ", "ok]", "skip", "error", "test", "runtime")

func mayBeOutcome(text string) bool {
	return token.HasDigit(text) && (hasPrefix(text, "ok ", "not ok ") || strings.Contains(text, " ...") ||
		strings.Contains(text, "  ") && outcomeWords.In(text) || strings.Contains(text, " tests, "))
}

func isCapital(c byte) bool { return c >= 'A' && c <= 'Z' }

func isTrace(text string) bool {
	switch {
	case strings.Contains(text, "+0x"), endsIn(text, "|") && strings.ContainsAny(text, ":)]") && isBar(text):
		return true
	case endsIn(text, "|+") && len(text) > 40 && strings.Trim(strings.TrimLeft(text, "0123456789.e+"), " .+-:|*Oo") == "": // a plot
		return true
	case endsIn(text, "|#") && bucket.MatchString(text), strings.Contains(text, ") ") && strings.Contains(text, " |  ") && endsIn(text, ";{}/"):
		return true
	case hasPrefix(text, "#", "[", "at "):
		return frame.MatchString(text) || traceEvent.MatchString(text)
	}
	return (strings.Contains(text, "] ") || token.IsDigit(text[0])) && traceEvent.MatchString(text)
}

// isProgress reports whether a line is a running program's status, with the time that it expects to take.
func isProgress(text string) bool {
	return endsIn(text, "]") && (strings.Contains(text, "][") || strings.Contains(text, "[eta") || strings.Count(text, ":") > 1 && !strings.Contains(text, " ")) ||
		strings.Contains(text, "%][") || hasPrefix(text, "[eta", "Jobs: ") && strings.ContainsAny(text, "[(")
}

// isDump reports whether a line is mostly bytes in hex.
func isDump(text string) bool {
	const fewest = 8
	if len(text) < 3*fewest {
		return false
	}
	bytes, lettered := 0, false
	for field := range strings.FieldsSeq(text) {
		if len(field) == 2 && isHexDigit(field[0]) && isHexDigit(field[1]) {
			bytes, lettered = bytes+1, lettered || !token.IsDigit(field[0]) || !token.IsDigit(field[1]) || field == "00"
		} else if len(field) > 6 && bytes == 0 && !endsIn(field, ":") {
			return false
		}
	}
	return bytes >= fewest && lettered
}

func isHexDigit(c byte) bool { return token.IsDigit(c) || c >= 'a' && c <= 'f' }

var blamed = regexp.MustCompile(`^\^?[0-9a-f]{8,40} .* \d{4}-\d\d-\d\d `)

// isBlamed reports whether a line is source code after the commit that wrote it.
func isBlamed(text string) bool {
	return len(text) > 24 && isHexDigit(text[1]) && isHexDigit(text[2]) && isHexDigit(text[5]) && isHexDigit(text[7]) && blamed.MatchString(text)
}

// isBar reports whether a line ends in the bar of a histogram.
func isBar(text string) bool {
	const narrowest = 12
	bar := text[strings.LastIndexByte(text[:len(text)-1], '|')+1 : len(text)-1]
	return len(bar) >= narrowest && len(bar) < len(text)-1 && strings.Trim(bar, "*@# ") == ""
}

var (
	profileRow  = regexp.MustCompile(`^[-+|\s]*\d+[.,]\d+%.*\s\[[.k]\](\s|$)|^[-+|\s]*\d+\.\d+%-+`)
	profileHead = regexp.MustCompile(`(?i)symbol name|^#?\s*(overhead|children)\s+(command|self|shared)|^%\s+cumulative|` +
		`^samples\s+%|^%\s*time\s+seconds|^syscall\s+calls|^time\s+seconds\s+seconds|^Latency histogram`)
	profileWords = token.NewNeedles("symbol name", "overhead", "children", "cumulative", "samples", "seconds", "syscall", "histogram")
)

// profileSpan covers the listings of perf, oprofile, gprof and strace -c.
func profileSpan(d *Doc, i int, text string) int {
	likely := strings.Contains(text, "%") || hasPrefix(text, "#", "Overhead", "Children", "syscall", "time ", "Latency hist")
	if !likely || len(text) > longestMarked {
		return 0
	}
	if (strings.Contains(text, "%-") || strings.Contains(text, "] ")) && profileRow.MatchString(text) {
		return 1
	}
	if !profileWords.In(text) || !profileHead.MatchString(text) {
		return 0
	}
	j := i + 1
	for d.alongside(i, j) && d.trimmed(j) != "" {
		j++
	}
	return j - i
}
