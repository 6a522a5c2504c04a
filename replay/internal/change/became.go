package change

import (
	"cmp"
	"context"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/internal/mail/trailer"
	"github.com/hearsay/hearsay/replay/internal/list"
	"github.com/hearsay/hearsay/replay/internal/prose"
	"github.com/hearsay/hearsay/replay/internal/source"
)

// A Successor is a commit that a mail may have become.
type Successor struct {
	Hash, Title string
	Committed   time.Time
	Signs       []string // why it may be
}

const (
	day = 24 * time.Hour
	// A mail may report on what has just been committed. Past two years, only a trailer counts.
	earliest, latest = -30 * day, 730 * day
	mostSuccessors   = 3
)

// Became returns the likeliest commits for a mail, the best first. Claim is its sentence that is being replayed.
func Became(ctx context.Context, checkout string, mail *ingest.Message, thread []*ingest.Message, claim string) ([]Successor, error) {
	repo, err := source.Open(ctx, checkout)
	if err != nil {
		return nil, err
	}
	var from time.Time
	if !mail.Sent.IsZero() {
		from = mail.Sent.Add(earliest)
	}
	log, err := repo.Since(ctx, from)
	if err != nil {
		return nil, err
	}
	s := newSearch(mail, thread, claim, log)
	var found []Successor
	scores := map[string]float64{}
	for i, c := range log {
		if score, signs := s.weigh(c, s.words[i]); signs != nil {
			title, _, _ := strings.Cut(c.Message, "\n")
			found, scores[c.Hash] = append(found, Successor{c.Hash, title, c.Committed, signs}), score
		}
	}
	slices.SortStableFunc(found, func(a, b Successor) int { return cmp.Compare(scores[b.Hash], scores[a.Hash]) })
	return found[:min(len(found), mostSuccessors)], nil
}

type search struct {
	mail           *ingest.Message
	ids            map[string]bool // of its thread
	subject, claim []string
	words          [][]string     // those of the subject and the claim that each commit has
	commits        map[string]int // how many have a word
}

func newSearch(mail *ingest.Message, thread []*ingest.Message, claim string, log []source.Logged) *search {
	s := &search{mail: mail, ids: map[string]bool{}, subject: stems(tags.ReplaceAllString(mail.Subject, "")), claim: stems(claim), commits: map[string]int{}}
	for _, m := range append([]*ingest.Message{mail}, thread...) {
		for _, id := range append([]string{m.ID}, m.References...) {
			s.ids[id] = true
		}
	}
	for _, c := range log {
		shared := slices.DeleteFunc(stems(c.Message), func(w string) bool { return !slices.Contains(s.subject, w) && !slices.Contains(s.claim, w) })
		for _, w := range shared {
			s.commits[w]++
		}
		s.words = append(s.words, slices.Clone(shared))
	}
	return s
}

// share returns how much of some words a commit has. A word weighs more the fewer commits have it.
func (s *search) share(wanted, has []string) float64 {
	var met, all float64
	for _, w := range wanted {
		weight := math.Log(1 + float64(len(s.words))/float64(1+s.commits[w]))
		if all += weight; slices.Contains(has, w) {
			met += weight
		}
	}
	return met / max(all, 1e-9)
}

// weigh returns no signs for a commit that too little speaks for.
func (s *search) weigh(c source.Logged, words []string) (score float64, signs []string) {
	cited, _ := trailer.Discussions(c.Message)
	cites := slices.ContainsFunc(cited, func(id string) bool { return s.ids[id] })
	wait := c.Committed.Sub(s.mail.Sent)
	if s.mail.Sent.IsZero() {
		wait = latest
	}
	subject := s.share(s.subject, words)
	if !cites && (wait > latest || subject < 0.3) {
		return 0, nil
	}
	title, _, _ := strings.Cut(c.Message, "\n")
	score = subject + s.share(s.subject, stems(title)) + s.share(s.claim, words)/2 + math.Exp(-float64(wait.Abs())/float64(180*day))/2
	if cites {
		score, signs = score+10, append(signs, "cites the thread")
	}
	if s.isBySender(c) {
		score, signs = score+1, append(signs, "names the sender")
	}
	// Words alone fit some commit of a long history by chance, unless they are several and the date fits too.
	if signs == nil && (subject < 0.7 || s.mail.Sent.IsZero() || len(list.Only(s.subject, func(w string) bool { return slices.Contains(words, w) })) < 2) {
		return 0, nil
	}
	if subject >= 0.3 {
		signs = append(signs, "has words of the subject")
	}
	return score, signs
}

func (s *search) isBySender(c source.Logged) bool {
	all, m := c.Author+" <"+c.Address+">\n"+c.Message, s.mail
	// One word is too common to be taken for a name in running text.
	return m.Address != "" && strings.Contains(strings.ToLower(all), "<"+strings.ToLower(m.Address)+">") ||
		m.Author != "" && strings.EqualFold(m.Author, c.Author) || strings.Contains(m.Author, " ") && prose.Names(all, m.Author)
}

var (
	tags    = regexp.MustCompile(`(?i)\[[^\]]*\]|\b(re|fwd?|wip|poc|rfc|patch|proposal):`)
	fillers = strings.Fields("the and for with from that this are was about into when not its our")
)

// stems returns the starts of a text's words, so that "sorting" meets "sorts", each once.
func stems(text string) (all []string) {
	for _, w := range strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '_' }) {
		if len(w) < 3 || slices.Contains(fillers, w) {
			continue
		}
		for _, ending := range []string{"ing", "ed", "es", "s", "e"} {
			if stem, cut := strings.CutSuffix(w, ending); cut && len(stem) >= 3 {
				w = stem
				break
			}
		}
		all = append(all, w)
	}
	slices.Sort(all)
	return slices.Compact(all)
}
