// Package transcript follows the SQL that a mail shows, to tell what was timed and what made the state that it ran in.
package transcript

import (
	"slices"
	"strings"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/internal/text/pattern"
	"github.com/hearsay/hearsay/internal/text/sqlscan"
	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/replay/internal/list"
	"github.com/hearsay/hearsay/replay/internal/prose"
	"github.com/hearsay/hearsay/replay/internal/script"
	"github.com/hearsay/hearsay/replay/internal/series"
	"github.com/hearsay/hearsay/replay/internal/settings"
	"github.com/hearsay/hearsay/replay/internal/thread"
)

// A Reader reads the SQL of a thread for one claim.
type Reader struct {
	*thread.Thread
	// Claim is the claim's text, and Part the part of the mail that has its figures.
	Claim string
	Part  int

	patches     *series.Finder
	sql         map[*ingest.Message][]*passage
	transcripts map[way]transcript
}

// NewReader returns a Reader. A function that the patches have is not missing.
func NewReader(t *thread.Thread, patches *series.Finder, claim string) *Reader {
	return &Reader{Thread: t, Claim: claim, patches: patches, sql: map[*ingest.Message][]*passage{}, transcripts: map[way]transcript{}}
}

// Work is the SQL behind two figures.
type Work struct {
	Setup   string
	Scripts []File
	Own     [2]Side
	// Figure is which of EXPLAIN's times was taken, if one was.
	Figure    string
	Superuser bool

	Missing, Deviations []string
	Origins             []Origin
}

// A Side is what only one of the figures had.
type Side struct {
	Setup    string
	Scripts  []File
	Settings map[string]string
}

// A File is a script.
type File struct {
	Name   string
	Weight int
	Text   string
}

// An Origin says where a part of the work stands, and whether it had to be rewritten.
type Origin struct {
	Of, Where string
	Adapted   bool
}

// These start some of the things that can be missing.
const (
	LacksScript     = "the script"
	LacksStatement  = "the statement that was timed"
	LacksChoice     = "which statement was timed"
	LacksSetup      = "the setup that makes the "
	LacksRows       = "the rows of the table"
	LacksPartitions = "the partitions of the table"
	LacksFile       = "the data to copy from the file"
	LacksValue      = "what stands in the SQL for"
)

func (w *Work) lack(what string) { w.Missing = append(w.Missing, what) }

func (w *Work) deviate(how string) { w.Deviations = append(w.Deviations, how) }

func (w *Work) note(of, where string) { w.Origins = append(w.Origins, Origin{Of: of, Where: where}) }

// Statement returns the timed SQL that two results are the times of.
func (k *Reader) Statement(pair [2]*parser.Result) *Work {
	w := &Work{Scripts: []File{{Name: "statement"}}}
	t := k.transcript(pair[0])
	timed, unclear := t.timedPair(pair)
	if !timed[0].found() || !timed[1].found() {
		var steps []step
		for _, m := range unclear {
			steps = append(steps, t.all[m.from])
		}
		if len(steps) > 1 {
			w.lack(LacksChoice + ", of those at " + k.placesOf(steps))
		} else {
			w.lack(LacksStatement)
		}
		return w
	}
	if others := t.claimedInstead(timed[0]); len(others) > 0 {
		w.lack(LacksChoice + ": the mail is about the one at " + k.placesOf([]step{t.all[others[0].from]}) + ", and the figure seems to be of loading its data")
	}
	var measured, histories [2][]step
	for i, r := range pair {
		measured[i] = list.Only(t.all[timed[i].from:timed[i].to], func(s step) bool { return !script.Displays(s.Command) })
		histories[i] = k.completed(t.history(r, timed[i], timed[1-i]), measured[i])
		k.checkData(w, histories[i], measured[i], nil)
	}
	if keyOf(measured[0]) == keyOf(measured[1]) {
		w.Scripts[0].Text = textOf(measured[0])
	} else {
		w.Scripts = nil
		if a, b := t.all[timed[0].to-1], t.all[timed[1].to-1]; !areAlternatives(a, b) {
			w.lack("two statements that do the same work: those at " + k.placesOf([]step{a, b}) + " do not")
		}
		for i := range w.Own {
			w.Own[i].Scripts = []File{{Name: "statement", Text: textOf(measured[i])}}
		}
	}
	w.note("script statement", k.placesOf(slices.Concat(measured[:]...)))
	figure, _, _ := strings.Cut(strings.Replace(pair[0].Metric, "total runtime", "execution", 1), " ")
	explains := slices.ContainsFunc(measured[:], func(m []step) bool { return len(m) > 0 && m[len(m)-1].Verb() == "explain" })
	switch {
	case explains && (figure == "planning" || figure == "execution") && strings.Contains(keyOf(measured[1]), "analy"):
		w.Figure = figure
	case figure == "planning" && !explains:
		w.lack("the EXPLAIN that gave the planning time")
	case pair[0].Tool == "time":
		w.deviate("the statement is timed, without the start of psql")
	}
	k.planHistories(w, histories)
	return w
}

// planHistories makes the setup of what the sides' histories have in common, and gives each side the rest. SETs become settings.
func (k *Reader) planHistories(w *Work, histories [2][]step) {
	var set [2]map[string]string
	for i := range histories {
		histories[i], set[i] = k.takeSettings(w, histories[i])
	}
	shared := 0
	for shared < min(len(histories[0]), len(histories[1])) && histories[0][shared].Key() == histories[1][shared].Key() {
		shared++
	}
	w.Setup = textOf(histories[0][:shared])
	for i := range w.Own {
		w.Own[i].Setup, w.Own[i].Settings = textOf(histories[i][shared:]), set[i]
	}
	if all := slices.Concat(histories[:]...); len(all) > 0 {
		w.note("setup", k.placesOf(all))
	}
}

// takeSettings returns a history without its SETs, and the values that they leave. One that only a session has stays in it.
func (k *Reader) takeSettings(w *Work, history []step) (rest []step, set map[string]string) {
	set = map[string]string{}
	for _, s := range history {
		name, value := s.Assignment()
		ofSession := settings.UseOf(name, value) == settings.Ignore && s.Verb() != "alter" || slices.Contains([]string{"time", "role", "authorization", "schema"}, name)
		switch {
		case s.Kind() != script.Setting || ofSession:
			rest = append(rest, s)
		case name == "all":
			clear(set)
		case value == "":
			delete(set, name)
		default:
			set[name] = value
			w.note("setting "+name, k.PlaceOf(s.in.mail, s.in.Span))
		}
	}
	return rest, set
}

// checkData lists as missing what a workload uses and nothing makes. Given are the variables that the tool sets.
func (k *Reader) checkData(w *Work, history, measured []step, given []string) {
	lack := func(what string, names []string) {
		if len(names) > 0 {
			w.lack(what + " " + strings.Join(names[:min(len(names), 10)], ", "))
		}
	}
	all := slices.Concat(history, measured)
	for _, s := range all {
		if s.absent != "" {
			w.lack(LacksScript + " " + s.absent)
		}
		if !s.IsMeta() && s.Rows == nil && sqlscan.EndingOf(s.Source()) == sqlscan.Open {
			w.lack("the end of the statement at " + k.PlaceOf(s.in.mail, s.in.Span))
		}
	}
	l := script.Lacking(statementsOf(history), statementsOf(measured), given...)
	// A file that is named for setting up is all of it, and a mail may be about empty tables.
	whole := slices.ContainsFunc(history, func(s step) bool { return wholeSetup.MatchString(s.in.File) })
	if whole || prose.SaysEmpty(k.Mail.Body) {
		l.Rows = nil
	}
	lack(LacksSetup+"table", l.Tables)
	lack(LacksSetup+"index", l.Indexes)
	lack(LacksSetup+"prepared statement", l.Prepared)
	lack(LacksRows, l.Rows)
	lack(LacksPartitions, l.Partitions)
	lack(LacksSetup+"function", list.Only(l.Functions, func(name string) bool { return !k.patches.Has(name) }))
	lack(LacksFile, l.Files)
	lack(LacksValue, l.Values)
	w.Superuser = w.Superuser || slices.ContainsFunc(all, step.NeedsSuperuser) ||
		slices.ContainsFunc(measured, func(s step) bool { return s.Verb() == "checkpoint" })
}

var wholeSetup = pattern.MustCompile(`(?i)set-?up|init`)
