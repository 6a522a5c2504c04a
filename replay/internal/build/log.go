package build

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/replay/internal/sandbox"
)

// stepMark starts the line of a log that names a command of ours.
const stepMark = "hearsay$ "

func (j job) failure(cause error) error {
	log, _ := os.ReadFile(j.log.Name()) // without it, the cause is all there is
	return fmt.Errorf("cannot build %s: %w\n%s\nThe whole log is in %s", j.describe(), cause, firstError(string(log)), j.log.Name())
}

// complaints are how the tools say what is wrong, the most telling first. make's own line says only where.
var complaints = []*regexp.Regexp{
	regexp.MustCompile(`(^|: )(fatal )?(error|ERROR|FATAL)\b ?:|undefined reference to|multiple definition of|cannot find -l|: (command )?not found$|` +
		`^Hunk #\d+ FAILED|^can't find file to patch|^Reversed \(or previously applied\)|malformed patch`),
	regexp.MustCompile(`\*\*\* `),
}

// firstError returns the first complaint of a log's last command. After it, a parallel make prints much that is beside the point.
func firstError(log string) string {
	const before, after, widest = 1, 4, 300
	lines := strings.Split(strings.TrimSpace(log[strings.LastIndex(log, "\n"+stepMark)+1:]), "\n")
	for i, line := range lines {
		if len(line) > widest {
			lines[i] = strings.ToValidUTF8(line[:widest], "") + "..."
		}
	}
	for _, complaint := range complaints {
		if i := slices.IndexFunc(lines, complaint.MatchString); i >= 0 {
			return "The first error is:\n" + strings.Join(lines[max(0, i-before):min(len(lines), i+1+after)], "\n")
		}
	}
	return "The log ends:\n" + sandbox.Tail(strings.Join(lines, "\n"), 15)
}
