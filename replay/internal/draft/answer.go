// Package draft asks a language model for what a plan lacks: it writes the prompt, and reads the answer.
//
// An answer is as untrusted as a mail. It has no place for a build, a patch, an address or a right.
package draft

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// An Answer is what a model has drafted.
type Answer struct {
	// Cannot is why it has drafted nothing.
	Cannot string `toml:"cannot"`

	Tool        string            `toml:"tool"`
	Builtin     string            `toml:"builtin"`
	Script      string            `toml:"script"`
	SetupBefore string            `toml:"setup_before"`
	Setup       string            `toml:"setup"`
	Clients     int               `toml:"clients"`
	Scale       int               `toml:"scale"`
	Rate        int               `toml:"rate"`
	Figure      string            `toml:"figure"`
	Variables   map[string]string `toml:"variables"`
	Settings    map[string]string `toml:"settings"`
	Baseline    Side              `toml:"baseline"`
	Candidate   Side              `toml:"candidate"`
}

// A Side is what one side has of its own.
type Side struct {
	Script   string            `toml:"script"`
	Setup    string            `toml:"setup"`
	Settings map[string]string `toml:"settings"`
}

// Empty reports whether it has nothing.
func (s Side) Empty() bool { return s.Script+s.Setup == "" && len(s.Settings) == 0 }

// A Key is a part of an answer that a plan may or may not have room for.
type Key string

// The keys.
const (
	Tool        Key = "tool"
	Builtin     Key = "builtin"
	Script      Key = "script"
	SetupBefore Key = "setup_before"
	Setup       Key = "setup"
	Clients     Key = "clients"
	Scale       Key = "scale"
	Rate        Key = "rate"
	Figure      Key = "figure"
	Variables   Key = "[variables]"
	Settings    Key = "[settings]"
	Sides       Key = "[baseline] and [candidate]"
	SideScripts Key = "a side's script"
)

var meanings = map[Key]string{
	Tool:        `"sql" to time one statement in one session, or "pgbench" for many short transactions`,
	Builtin:     `"tpcb-like", "select-only" or "simple-update", in place of a script, if the mail means one of pgbench's own`,
	Script:      "the statement that is timed, or pgbench's script",
	SetupBefore: "SQL that runs before the plan's setup, to make what that uses",
	Setup:       "SQL that runs once before the measuring, after any setup that the plan has",
	Clients:     "the number of pgbench's clients, if the mail tells it",
	Scale:       "the scale of pgbench's tables, if the mail tells it",
	Rate:        "the transactions a second that pgbench is held to, a whole number",
	Figure:      `"planning" or "execution", if the mail compares that time of an EXPLAIN ANALYZE, which the script then is`,
	Variables:   `name = "value" for each variable that nothing sets`,
	Settings:    `name = "value" for each server setting that the mail tells of and the plan lacks`,
	Sides:       "each with its own setup, or settings = { name = \"value\" }. Leave both out if the sides differ in their code",
	SideScripts: "script under both [baseline] and [candidate], in place of the shared one, if that is what they differ in",
}

// Keys returns those that the answer gives.
func (a *Answer) Keys() []Key {
	given := map[Key]bool{
		Tool: a.Tool != "", Builtin: a.Builtin != "", Script: a.Script != "", SetupBefore: a.SetupBefore != "", Setup: a.Setup != "",
		Clients: a.Clients != 0, Scale: a.Scale != 0, Rate: a.Rate != 0, Figure: a.Figure != "",
		Variables: len(a.Variables) > 0, Settings: len(a.Settings) > 0,
		Sides: !a.Baseline.Empty() || !a.Candidate.Empty(), SideScripts: a.Baseline.Script+a.Candidate.Script != "",
	}
	maps.DeleteFunc(given, func(_ Key, is bool) bool { return !is })
	return slices.Sorted(maps.Keys(given))
}

const longestAnswer = 64 << 10

var fenced = regexp.MustCompile("(?s)^```\\w*\n(.*)\n```$")

// Read reads an answer, which may stand in a Markdown fence.
func Read(text string) (*Answer, error) {
	if len(text) > longestAnswer {
		return nil, fmt.Errorf("the answer is over %d kB", longestAnswer>>10)
	}
	text = strings.TrimSpace(strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n"))
	a := &Answer{}
	err := toml.NewDecoder(strings.NewReader(fenced.ReplaceAllString(text, "$1"))).DisallowUnknownFields().Decode(a)
	var unknown *toml.StrictMissingError
	var malformed *toml.DecodeError
	switch {
	case errors.As(err, &unknown):
		return nil, fmt.Errorf("a draft has no key %.80q", strings.Join(unknown.Errors[0].Key(), "."))
	case errors.As(err, &malformed):
		line, _ := malformed.Position()
		return nil, fmt.Errorf("line %d of the answer: %w", line, err)
	case err != nil:
		return nil, err
	case a.Cannot == "" && len(a.Keys()) == 0:
		return nil, errors.New("the answer is empty")
	}
	return a, nil
}
