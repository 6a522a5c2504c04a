package build

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/replay/internal/sandbox"
)

// stepMark starts the line of a log that names a command of ours.
const stepMark = "hearsay$ "

func (j *job) failure(cause error) error {
	if _, is := errors.AsType[missingProgram](cause); is {
		return cause // no other commit would fare better
	}
	log, _ := os.ReadFile(j.log.Name()) // without it, the cause is all there is
	told := firstError(string(log))
	if j.Box.Confined() && strings.Contains(told, "No such file or directory") {
		told += "\n(" + sandbox.Hint + ")"
	}
	return fmt.Errorf("%w %s: %w\n%s\n%sThe whole log is in %s", ErrFailed, j.describe(), cause, told, warnings(string(log), told), j.log.Name())
}

var warning = regexp.MustCompile(`(?m)^configure: WARNING:.*(\n\*\*\*.*){0,6}`)

// warnings returns configure's, which say why a tool is taken for missing later.
func warnings(log, told string) string {
	const most = 4
	all := slices.DeleteFunc(warning.FindAllString(log, -1), func(w string) bool {
		return strings.Contains(told, w) || strings.Contains(w, "unrecognized options: --without-icu") // ours, which old trees lack
	})
	if len(all) == 0 {
		return ""
	}
	return "Before that, configure warned:\n" + clip(strings.Join(all[:min(len(all), most)], "\n")) + "\n"
}

func clip(text string) string {
	const widest = 300
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if len(line) > widest {
			lines[i] = strings.ToValidUTF8(line[:widest], "") + "..."
		}
	}
	return strings.Join(lines, "\n")
}

// complaints are how the tools say what is wrong, the most telling first. make's own line says only where.
var complaints = []*regexp.Regexp{
	regexp.MustCompile(`(^|: )(fatal )?(error|ERROR|FATAL)\b ?:|undefined reference to|multiple definition of|cannot find -l|: (command )?not found$|` +
		`^Hunk #\d+ FAILED|^can't find file to patch|^Reversed \(or previously applied\)|malformed patch`),
	regexp.MustCompile(`\*\*\* `),
}

// firstError returns the first complaint of a log's last command. After it, a parallel make prints much that is beside the point.
func firstError(log string) string {
	const before, after = 1, 4
	lines := strings.Split(clip(strings.TrimSpace(log[strings.LastIndex(log, "\n"+stepMark)+1:])), "\n")
	for _, complaint := range complaints {
		if i := slices.IndexFunc(lines, complaint.MatchString); i >= 0 {
			return "The first error is:\n" + strings.Join(lines[max(0, i-before):min(len(lines), i+1+after)], "\n")
		}
	}
	return "The log ends:\n" + sandbox.Tail(strings.Join(lines, "\n"), 15)
}
