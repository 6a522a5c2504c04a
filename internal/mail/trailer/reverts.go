package trailer

import (
	"regexp"
	"slices"
	"strings"
)

const (
	hashPattern = `\b[0-9a-f]{7,64}\b`
	// aside is the title that may follow a hash.
	aside = `(?:,? ?(?:\([^()]{0,200}\)|"[^"]{0,200}"))?`
	// opening is what may stand before the verb in a statement of what this commit does. Anything else may be
	// a hedge, a plan or a tale of the past: "partially reverts", "we could revert", "was reverted".
	opening = `(?:^|[.!?]["')]* |: |\()(?:(?:hence|therefore|thus|so|instead|also|additionally|to fix|for now|in passing|while at it),? )?` +
		`(?:(?:this|it)(?: commit| patch| change)? )?(?:(?:also|just|simply|fully|completely|effectively|essentially|basically|temporary|temporarily) )*`
	verb = `(?:revert(?:s|ing)?|(?:is )?(?:an? )?(?:full |combined )?revert of):? `
	// filler may describe the commits, but has no room for a piece of them, as in "the tests of commit".
	filler = `(?:"[^"]{0,200}" \(|(?:the work (?:done by|of) )?(?:(?:the|my|two|three|recent|following) )*(?:(?:[a-z-]{4,} )?(?:commits?|patch(?:es)?):? )?)`
	// joint is what stands between the hashes of a list.
	joint = `(?:,? (?:and|as well as|along with|plus)|,|;)? (?:(?:the|its|associated|related|subsequent|follow-?(?:up|on)|fix(?:es)?|commits?) )*`
)

var (
	hash      = regexp.MustCompile(hashPattern)
	statement = regexp.MustCompile(opening + verb + filler + `(` + hashPattern + aside + `(?:` + joint + hashPattern + aside + `)*)`)
	asides    = regexp.MustCompile(`\([^()]*\)|"[^"]*"`)
	// limited follows the hashes where only some of a commit goes.
	limited = regexp.MustCompile(`^(?:['’]s\b|\.\.|,? \(?(?:except|leaving|keeping|apart from|in part|partly|partially|but (?:keep|leav|not|only)))`)
	// partial says that something of what is reverted stays.
	partial = regexp.MustCompile(`\b(?:part(?:ly|ial|ially)|mostly|largely) revert|` +
		`\brevert\w* (?:\w+ ){0,2}(?:parts?|portions?|most|much|some|half|all but) `)
	// heading announces a list of commits, one to a line.
	heading = regexp.MustCompile(`^revert(?:ed)?\b[^.]*[:.]$|(?:\breverts? (?:of )?(?:\w+ ){0,3}(?:following|these|commits)|\bcommits (?:are |being )?reverted)[^.]*[:.]?$`)
	item    = regexp.MustCompile(`^\s*(?:[-*] +)?(?:commit )?(` + hashPattern + `)`)
	bullet  = regexp.MustCompile(`^[-*] `)
	title   = regexp.MustCompile(`(?i)^revert:? (?:commit |patch )?(.+)`)
)

// A Revert is what a commit's message says that it undoes in whole.
type Revert struct {
	Hashes []string // which may be cut short
	// Title is the subject of the commit to look for if none of the hashes is known, as [Title] gives it.
	Title string
}

// MayRevert reports whether [Reverts] could find anything in a message.
func MayRevert(message string) bool { return strings.Contains(strings.ToLower(message), "revert") }

// Title returns a subject without what is added or lost when it is quoted.
func Title(subject string) string { return strings.Trim(subject, `"'“”. `) }

// Reverts reads a commit's message. What it undoes only in part is left out, since the rest of that stands.
func Reverts(message string) (r Revert) {
	subject, body, _ := strings.Cut(message, "\n")
	inPart, listing := false, false
	for i, paragraph := range slices.Concat([]string{subject}, strings.Split(strings.TrimSpace(body), "\n\n")) {
		lines := strings.Split(strings.TrimSpace(strings.ToLower(paragraph)), "\n")
		text := oneLine(lines)
		for _, m := range statement.FindAllStringSubmatchIndex(text, -1) {
			if limited.MatchString(text[m[1]:]) || partial.MatchString(text[m[0]:m[2]]) {
				inPart = true
			} else {
				r.Hashes = append(r.Hashes, hash.FindAllString(asides.ReplaceAllString(text[m[2]:m[3]], ""), -1)...)
			}
		}
		if partial.MatchString(text) {
			inPart = true
			if i == 1 && len(hash.FindAllString(subject, 2)) > 0 {
				r.Hashes = nil // the text takes back what the subject says
			}
		}
		// Below a subject, a hash that starts the text may be that of a sentence, so only a bullet makes a list.
		if listing = listing && item.MatchString(lines[0]) && (i > 1 || bullet.MatchString(lines[0])); !listing {
			first := slices.IndexFunc(lines, item.MatchString)
			if first < 0 {
				first = len(lines)
			}
			listing, lines = announcesList(oneLine(lines[:first])), lines[first:]
		}
		for _, line := range lines {
			if m := item.FindStringSubmatch(line); listing && m != nil {
				r.Hashes = append(r.Hashes, m[1])
			}
		}
	}
	if m := title.FindStringSubmatch(subject); m != nil && !inPart {
		r.Title = Title(m[1])
	}
	slices.Sort(r.Hashes)
	r.Hashes = slices.Compact(r.Hashes)
	return r
}

func oneLine(lines []string) string {
	return strings.Join(strings.Fields(strings.Join(lines, " ")), " ")
}

func announcesList(text string) bool {
	last := text[strings.LastIndex(text, ". ")+1:]
	return heading.MatchString(strings.TrimSpace(last)) && !partial.MatchString(last) && !hash.MatchString(last)
}
