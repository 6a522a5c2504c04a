package news

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/hint"
	"github.com/hearsay/hearsay/internal/text/mask"
	"github.com/hearsay/hearsay/internal/text/phrase"
	"github.com/hearsay/hearsay/warehouse"
)

// Summary says which span the digest covers, and what it leaves out.
func (d *Digest) Summary() string {
	day := d.Since.Format(time.DateOnly)
	span := map[Basis]string{
		FirstLook: "This is the first look, so it covers only the newest week of mail, from " + day,
		LastLook:  "Since the last look, " + d.Since.Format("2006-01-02 15:04 UTC"),
		Date:      "Since " + day,
	}[d.Basis]
	text := fmt.Sprintf("%s: %s, %d with news, in %s.", span, phrase.Count(d.Mails, "message"), len(d.Entries()), phrase.Count(len(d.Threads), "thread"))
	switch {
	case d.Mails == 0:
		text = span + ": nothing new."
	case len(d.Threads) == 0:
		text = fmt.Sprintf("%s: %s, with no news of speed.", span, phrase.Count(d.Mails, "message"))
	}
	if d.Backfill > 0 && d.Basis == LastLook {
		text += fmt.Sprintf(" Left out as a back-fill of the archive: %s.", phrase.Count(d.Backfill, "older message"))
	}
	return text
}

// Legend explains the commands of some entries.
func Legend(entries []*Entry) string {
	var notes []string
	for _, e := range entries {
		if e.Replay == nil {
			continue
		}
		if e.Replay.Sides != nil {
			notes = append(notes, "BASELINE and CANDIDATE are the install prefixes of the two builds.")
		}
		if e.Replay.Source {
			notes = append(notes, "SOURCE is a git checkout.")
		}
		if len(e.Replay.Risks) > 0 {
			notes = append(notes, "With --trust, read the plan before you agree to it.")
		}
	}
	slices.Sort(notes)
	return strings.Join(slices.Compact(notes), " ")
}

// isPointer is true of a claim whose figures differ on a reading too unsure to hold against its author.
func isPointer(c *warehouse.Claim) bool { return c.Cause == "figures_differ" }

// Label names the entry's kind.
func (e *Entry) Label() string {
	switch {
	case e.Kind == "version":
		return "new version"
	case e.Kind != "differs":
		return e.Kind
	case isPointer(e.Claim):
		return "worth a look"
	}
	return "figures differ"
}

// Line tells the entry in one line.
func (e *Entry) Line() string {
	var parts []string
	switch {
	case e.Kind == "reverted":
		parts = append(parts, fmt.Sprintf("%.10s undoes %s", e.Commit, shortHashes(e.Reverts)))
	case e.Commit != "":
		parts = append(parts, fmt.Sprintf("%.10s %s", e.Commit, around(e.Subject, "")))
	}
	if e.Claim != nil {
		parts = append(parts, fmt.Sprintf("“%s” (%s)", around(e.Claim.Text, e.Claim.Phrase), standing(e.Claim)))
	}
	if e.Regression != "" {
		parts = append(parts, e.Regression)
	}
	if e.Version != nil {
		parts = append(parts, versionChange(e.Version))
	}
	if e.Claim != nil && e.Claims > 1 {
		parts = append(parts, phrase.Count(e.Claims-1, "more claim"))
	}
	day := "undated"
	if !e.Sent.IsZero() {
		day = e.Sent.Format(time.DateOnly)
	}
	return oneLine(fmt.Sprintf("%s, %s: %s", cmp.Or(around(e.Author, ""), "Unknown author"), day, strings.Join(parts, "; ")))
}

func shortHashes(hashes []string) string {
	const most = 3
	if len(hashes) > most {
		return phrase.Count(len(hashes), "commit")
	}
	var short []string
	for _, hash := range hashes {
		short = append(short, fmt.Sprintf("%.10s", hash))
	}
	return strings.Join(short, ", ")
}

// standing says how a claim stands with its figures. What is against it never comes without its arithmetic.
func standing(c *warehouse.Claim) string {
	spaced := strings.NewReplacer("_", " ")
	text := c.Verdict + ": " + c.Reason
	switch {
	case isPointer(c):
		text = "no verdict, since hearsay may have misread the mail: " + c.Reason
	case c.Verdict == "supported" && c.Evidence != "none":
		text = "supported, " + spaced.Replace(c.Evidence)
	case c.Verdict == "supported":
		text = c.Verdict
	case c.Verdict == "unverifiable" && c.Cause != "":
		text = "unverifiable: " + spaced.Replace(c.Cause)
	}
	if c.ReadBy == "model" {
		text += "; read by a model"
	}
	return text
}

func versionChange(v *warehouse.VersionChange) string {
	text := fmt.Sprintf("v%d", v.Version)
	if v.Inherited {
		text += " (the version that it answers)"
	}
	text += fmt.Sprintf(" has a speedup of %.2fx over %s in %s", v.Speedup, v.Baseline, v.Metric)
	if v.Clients > 0 {
		text += " at " + phrase.Count(v.Clients, "client")
	}
	if v.EarlierSpeedup > 0 {
		text += fmt.Sprintf(", where v%d had %.2fx", v.Earlier, v.EarlierSpeedup)
	}
	return text
}

func oneLine(text string) string { return strings.Join(strings.Fields(mask.Text(text)), " ") }

// around cuts long text down to the part that ends a little after some words of it. It masks first, since
// an address that is cut is no longer known for one.
func around(text, words string) string {
	const most, after = 160, 60
	text, words = oneLine(text), oneLine(words)
	runes, end := []rune(text), most
	if at := strings.Index(text, words); at >= 0 {
		end = max(most, utf8.RuneCountInString(text[:at+len(words)])+after)
	}
	end = min(end, len(runes))
	start := max(0, end-most)
	cut := strings.Fields(string(runes[start:end]))
	if start > 0 {
		cut = append([]string{"…"}, cut[min(1, len(cut)-1):]...)
	}
	if end < len(runes) {
		cut = append(cut[:max(1, len(cut)-1)], "…")
	}
	return strings.Join(cut, " ")
}

var unsafeInLink = regexp.MustCompile(`[^\w.~:/?#@!$&*+,;=%-]`)

// Archive returns the entry's address in a public archive, with nothing in it that could end a link, or "".
func (e *Entry) Archive() string {
	if !strings.HasPrefix(e.URL, "https://") && !strings.HasPrefix(e.URL, "http://") {
		return ""
	}
	return unsafeInLink.ReplaceAllStringFunc(e.URL, url.PathEscape)
}

// Show returns the command that shows the entry.
func (e *Entry) Show(hints hint.Place) string {
	if e.Claim != nil {
		return hints.Command("show", e.Claim.ID)
	}
	return hints.Command("show", hint.Argument(cmp.Or(fmt.Sprintf("%.12s", e.Commit), e.MessageID)))
}
