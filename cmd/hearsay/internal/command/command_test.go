package command_test

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/command"
)

func ask(t *testing.T, line, prompt string, timeout time.Duration) (string, error) {
	t.Helper()
	c, err := command.New(line, timeout)
	if err != nil {
		return "", err
	}
	return c.Ask(t.Context(), prompt)
}

func TestAnswers(t *testing.T) {
	long := strings.Repeat("$(x) ", 100_000)
	for _, c := range []struct{ line, prompt, want string }{
		{"cat", long, long},
		{`printf '%s,' "a b" c\ d * '|'`, long, "a b,c d,*,|,"},
		{"ls -A", "", ""},
	} {
		if got, err := ask(t, c.line, c.prompt, time.Minute); got != c.want || err != nil {
			t.Errorf("%s: %.40q, %v", c.line, got, err)
		}
	}
	dir, _ := ask(t, "pwd", "", time.Minute)
	if _, err := os.Stat(strings.TrimSpace(dir)); dir == "" || !os.IsNotExist(err) {
		t.Errorf("its folder %q is left: %v", dir, err)
	}
}

func TestFailures(t *testing.T) {
	for line, want := range map[string]string{
		" ":                          "names no program",
		"cat | cat":                  "no shell",
		"cat > out":                  "no shell",
		"echo $(pwd)":                "no shell",
		"./not-there":                "cannot run ./not-there",
		"yes":                        "printed more than 1 MB",
		"sh -c 'echo a >&2; exit 7'": "sh failed: exit status 7: a",
	} {
		if _, err := ask(t, line, "", time.Minute); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %q", line, err, want)
		}
	}
}

// The child holds a pipe open, which therefore ends only when the child does.
func TestChildrenAreKilled(t *testing.T) {
	for last, want := range map[string]string{"wait": "no answer in 2s", "exit": ""} {
		t.Run(last, func(t *testing.T) {
			t.Parallel()
			pipe := filepath.Join(t.TempDir(), "pipe")
			if err := syscall.Mkfifo(pipe, 0o600); err != nil {
				t.Fatal(err)
			}
			said := make(chan string)
			go func() {
				f, _ := os.Open(pipe) // nothing is read if it fails
				defer f.Close()
				text, _ := io.ReadAll(f)
				said <- string(text)
			}()
			_, err := ask(t, `sh -c 'exec 3>"$0"; echo began >&3; (sleep 20; echo lived >&3) & `+last+`' `+pipe, "", 2*time.Second)
			if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
			if got := <-said; got != "began\n" {
				t.Errorf("the child said %q", got)
			}
		})
	}
}
