package checked

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/internal/mail/correction"
	"github.com/hearsay/hearsay/parser"
)

// A joint is the text of a reply that begins with the text of an earlier mail.
type joint struct {
	ingest.Message
	earlier *ingest.Message
	own     bool        // the two have one sender
	lead    int         // where the earlier text ends
	shifts  map[int]int // how far each of its lines moves, by where it started
	parts   map[int]int // what its attachments have become
}

func newJoint(reply, earlier *ingest.Message) *joint {
	j := &joint{Message: *reply, earlier: earlier, shifts: map[int]int{}, parts: map[int]int{}}
	var lead strings.Builder
	// People who follow up their own mail speak of their own figures. Anyone else is quoting.
	if j.own = reply.Address != "" && strings.EqualFold(reply.Address, earlier.Address); !j.own {
		lead.WriteString(cmp.Or(earlier.Author, "Someone") + " wrote:\n")
	}
	body, _, _ := strings.Cut(earlier.Body, "\n-- \n")
	at := 0
	for line := range strings.Lines(body + "\n") {
		if at += len(line); strings.HasPrefix(line, ">") {
			continue
		}
		if !j.own {
			lead.WriteString("> ")
		}
		lead.WriteString(line)
		j.shifts[at-len(line)] = lead.Len() - at
	}
	j.lead, j.Body, j.Attachments = lead.Len(), lead.String()+"\n"+reply.Body, slices.Clip(reply.Attachments)
	return j
}

// fromReply moves a place of the reply into the joint.
func (j *joint) fromReply(s *parser.Source) bool {
	if s.Part == 0 {
		s.Start, s.End = s.Start+j.lead+1, s.End+j.lead+1
	}
	return true
}

// fromEarlier moves a place of the earlier mail into the joint, if that has it. An attachment is taken in as it is needed.
func (j *joint) fromEarlier(s *parser.Source) bool {
	if !j.own && !s.Quoted {
		s.Quoted, s.Author = true, j.earlier.Author
	}
	if s.Part > 0 {
		if j.parts[s.Part] == 0 {
			j.Attachments = append(j.Attachments, j.earlier.Attachments[s.Part-1])
			j.parts[s.Part] = len(j.Attachments)
		}
		s.Part = j.parts[s.Part]
		return true
	}
	shiftAt := func(at int) (int, bool) {
		shift, kept := j.shifts[strings.LastIndexByte(j.earlier.Body[:at], '\n')+1]
		return shift, kept
	}
	first, starts := shiftAt(s.Start)
	last, ends := shiftAt(max(s.Start, s.End-1))
	s.Start, s.End = s.Start+first, s.End+last
	return starts && ends
}

// take adds another mail's reading to m's, less what move leaves out. It returns the new ID of each result.
func (m *Mail) take(from *Mail, move func(*parser.Source) bool) map[int]int {
	to, setups, runs := m.Parsed, 0, 0
	for _, r := range to.Results {
		setups, runs = max(setups, r.Setup+1), max(runs, r.Run)
	}
	ids := map[int]int{}
	for _, r := range from.Parsed.Results {
		if was := r; move(&r.Source) {
			r.ID, r.Setup, r.Run = len(to.Results)+1, r.Setup+setups, r.Run+runs
			to.Results, ids[was.ID] = append(to.Results, r), r.ID
			if from.Marks.Results[was.ID] {
				m.Marks.Results[r.ID] = true
			}
			if from.Marks.Setups[was.Setup] {
				m.Marks.Setups[r.Setup] = true
			}
		}
	}
	renumber := func(before []int) (now []int) {
		for _, id := range before {
			if ids[id] > 0 {
				now = append(now, ids[id])
			}
		}
		return now
	}
	for _, run := range from.Parsed.Runs {
		if run.ID += runs; move(&run.Source) {
			to.Runs = append(to.Runs, run)
		}
	}
	columns := 0
	for _, c := range to.Changes {
		columns = max(columns, c.Column)
	}
	for _, c := range from.Parsed.Changes {
		if now := renumber(c.Results); len(now) == len(c.Results) && move(&c.Source) {
			c.Results, c.Column = now, c.Column+columns
			to.Changes = append(to.Changes, c)
		}
	}
	re := correction.Rereading{Before: from.Parsed.Results, Now: map[int]parser.Result{}}
	for before, now := range ids {
		re.Now[before] = *m.Result(now)
	}
	for _, c := range from.Parsed.Claims {
		if len(renumber(c.Results)) == len(c.Results) && move(&c.Source) {
			re.Relink(&c)
			to.Claims = append(to.Claims, c)
		}
	}
	to.Concedes = to.Concedes || from.Parsed.Concedes
	return ids
}
