package checked_test

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/internal/mail/checked"
	"github.com/hearsay/hearsay/internal/mail/correction"
	"github.com/hearsay/hearsay/internal/testenv"
	"github.com/hearsay/hearsay/verify"
)

// storedAgain returns the correction that is kept when a mail's printed reading is stored as it is.
func storedAgain(t *testing.T, m *ingest.Message) *correction.File {
	t.Helper()
	text, report := checked.Text(m), checked.Uncorrected(m).Parsed
	var stored *correction.File
	if m.Correction != "" {
		stored, _ = correction.Read(m.Correction) // a mistake shows as a lost correction
	}
	file, err := correction.Read(correction.Reading(m.ID, "", text, report, stored))
	if err == nil {
		err = file.Reduce(text, report)
	}
	if err != nil {
		t.Fatalf("%s: %v", m.Subject, err)
	}
	return file
}

func eachPost(t *testing.T, test func(name string, m *ingest.Message)) {
	for _, pattern := range []string{"labelled/*.eml", "labelled/*.txt", "training/*.eml", "training/*.txt"} {
		names, _ := filepath.Glob(filepath.Join(testenv.Corpus(t, ""), pattern)) // the pattern is sound
		for _, name := range names {
			raw, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			for item, err := range ingest.Read(name, strings.NewReader(string(raw))) {
				if err != nil {
					t.Fatal(err)
				}
				if m, _ := item.Decode(); m != nil {
					test(name, m)
				}
			}
		}
	}
}

// An empty correction is not stored, so it changes no row.
func TestAPrintedReadingCorrectsNothing(t *testing.T) {
	posts := 0
	eachPost(t, func(name string, m *ingest.Message) {
		if file := storedAgain(t, m); !file.Empty() {
			t.Errorf("%s: its own reading corrects:\n%s", name, file.TOML())
		}
		posts++
	})
	if t.Log(posts, "posts"); posts == 0 {
		t.Error("the corpus has no posts")
	}
}

const (
	// The parser finds neither these figures nor this claim.
	story  = "Stray count 7.\nOn Monday the dial stood at 4000.\nOn Friday it stood at 5000.\nThe needle went 25% to the right.\n"
	answer = `setup 1 time | base "stray" 1:7
setup 2 throughput | base "Monday" 2:4000 | cand "Friday" 3:5000
claim 4 "25% to the right" better adjacent of 2
end
`
)

func verdicts(m *checked.Mail) (all []verify.Verdict) {
	for _, j := range m.Verified.Judgements {
		all = append(all, j.Verdict)
	}
	return all
}

func TestACorrectionOfAModelsReading(t *testing.T) {
	for file, want := range map[string]verify.Verdict{
		"":                                    verify.Supported,
		"[[result]]\nvalue = 7\ndrop = true":  verify.Supported,
		"[[result]]\nvalue = 4000\ndrop=true": verify.Unverifiable,
		"[[claim]]\ntext = 'needle'\nbaseline = [5000]\ncandidate = [4000]": verify.Contradicted,
	} {
		m := &ingest.Message{ID: "dial@example.org", Body: story, Reading: answer, Correction: file}
		mail, err := checked.Check(m)
		if got := verdicts(mail); err != nil || len(got) != 1 || got[0] != want {
			t.Errorf("%q gives %v, %v; want %s", file, got, err, want)
		}
		again := storedAgain(t, m)
		if again.Empty() != (file == "") {
			t.Errorf("%q, printed and stored, is:\n%s", file, again.TOML())
		} else if file != "" {
			m.Correction = again.TOML()
			if now, _ := checked.Check(m); !reflect.DeepEqual(now.Verified, mail.Verified) {
				t.Errorf("%q, printed and stored, gives %+v", file, now.Verified)
			}
		}
	}
}

func TestAReplyIsCheckedOnWhatAModelRead(t *testing.T) {
	earlier := &ingest.Message{ID: "dial@example.org", Author: "Ann", Body: story, Reading: answer}
	for body, want := range map[string]verify.Verdict{
		"Your numbers show that the patch is 25% faster.\n": verify.Supported,
		"Your numbers show that the patch is 60% faster.\n": verify.Unverifiable,
	} {
		reply := &ingest.Message{ID: "reply@example.org", References: []string{earlier.ID}, Body: body}
		if got := verdicts(checked.InThread(reply, earlier)); len(got) != 1 || got[0] != want {
			t.Errorf("%q gives %v; want %s", body, got, want)
		}
	}
}
