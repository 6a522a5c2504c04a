package parser_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/verify"
)

var update = flag.Bool("update", false, "rewrite the expected readings in testdata")

// divider parts a case's mail from its expected reading.
const divider = "==== reads as\n"

// cases calls test with each made-up mail in testdata. It may change the file's Data.
func cases(t testing.TB, test func(name string, f *txtar.File)) {
	paths, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatal("no cases", err)
	}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for i := range archive.Files {
			test(filepath.Base(path)+"/"+archive.Files[i].Name, &archive.Files[i])
		}
		if *update {
			if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestCases(t *testing.T) {
	cases(t, func(name string, f *txtar.File) {
		mail, want, _ := strings.Cut(string(f.Data), divider)
		got := summary(parser.Mail{Body: mail})
		if *update {
			f.Data = []byte(mail + divider + got)
		} else if got != want {
			t.Errorf("%s", diff.Diff(name, []byte(want), "got", []byte(got)))
		}
	})
}

// TestCasesSurviveTheMail checks that quoting and line ends change nothing but the quoted flag.
func TestCasesSurviveTheMail(t *testing.T) {
	cases(t, func(name string, f *txtar.File) {
		mail, want, _ := strings.Cut(string(f.Data), divider)
		if got := summary(parser.Mail{Body: strings.ReplaceAll(mail, "\n", " \r\n")}); got != want {
			t.Errorf("%s", diff.Diff(name, []byte(want), "with CRLF and trailing spaces", []byte(got)))
		}
		if strings.Contains(mail, ">") && strings.Contains(mail, "wrote:") {
			return
		}
		if got := strings.ReplaceAll(summary(parser.Mail{Body: damages["quoted twice"](mail)}), " quoted", ""); got != want {
			t.Errorf("%s", diff.Diff(name, []byte(want), "quoted twice", []byte(got)))
		}
	})
}

// summary writes a line for each comparison, each result that is in none, each claim and each finding.
func summary(m parser.Mail) string {
	parsed := parser.Parse(m)
	checked := verify.Check(parsed)
	var out strings.Builder
	compared := map[int]bool{}
	side := func(s verify.Side) string {
		var values []string
		for _, id := range s.Results {
			compared[id], values = true, append(values, number(parsed.Results[id-1].Value))
		}
		return s.Variant + " " + strings.Join(values, " ")
	}
	for _, c := range checked.Comparisons {
		fmt.Fprintf(&out, "%s | %s | %s\n", side(c.Baseline), side(c.Candidate), context(parsed.Results[c.Candidate.Results[0]-1]))
	}
	for _, r := range parsed.Results {
		if r.Headline && !compared[r.ID] {
			fmt.Fprintf(&out, "%s | %s\n", strings.TrimSpace(r.Variant+" "+number(r.Value)), context(r))
		}
	}
	for _, run := range parsed.Runs {
		if len(run.Progress)+len(run.Parts) > 0 {
			fmt.Fprintf(&out, "run with %d progress lines and %d parts\n", len(run.Progress), len(run.Parts))
		}
	}
	for i, c := range parsed.Claims {
		fmt.Fprintf(&out, "claim %q: %s, %s\n", c.Phrase, checked.Judgements[i].Verdict, checked.Judgements[i].Evidence)
	}
	for _, f := range checked.Findings {
		fmt.Fprintf(&out, "finding %s: %s\n", f.Rule, f.Text)
	}
	for _, s := range parsed.Settings {
		fmt.Fprintf(&out, "setting %s=%s\n", s.Name, s.Value)
	}
	for _, e := range parsed.Machines {
		fmt.Fprintf(&out, "machine %q, %d cores, %g GB\n", e.CPU, e.Cores, e.MemoryGB)
	}
	if parsed.BaseCommit != "" {
		fmt.Fprintf(&out, "base %s\n", parsed.BaseCommit)
	}
	return out.String()
}

func context(r parser.Result) string {
	text := strings.TrimSpace(string(r.Kind) + " " + r.Unit)
	for _, f := range [][2]string{{"tool", r.Tool}, {"workload", r.Workload}, {"case", r.Label}, {"clients", number(float64(r.Clients))}, {"scale", number(float64(r.Scale))}, {"duration", number(r.Duration)}} {
		if f[1] != "" {
			text += fmt.Sprintf(" %s=%s", f[0], f[1])
		}
	}
	if r.Quoted {
		text += " quoted"
	}
	return text
}
