package hint

import (
	"encoding/json"
	"path/filepath"
	"strings"

	"github.com/hearsay/hearsay/replay"
)

// Given is what the user gave a replay, and a stored one does not keep. It is empty if that is no longer known.
type Given struct {
	Source, Baseline, Candidate string
	Trust, Superuser            bool
}

// Resume returns the command that adds rounds to a replay or a bench.
func (p Place) Resume(r *replay.Report, given Given) string {
	name, words := "replay", []string{"--resume", Word(r.ID)}
	if r.Plan.Own {
		name = "bench"
	}
	switch {
	case !isBuilt(r.Plan.Baseline) && !isBuilt(r.Plan.Candidate):
	case given.Source == "":
		words = append(words, variable("source"))
	default:
		words = append(words, Flag("source", absolute(given.Source)))
	}
	for _, side := range [][2]string{{"baseline", given.Baseline}, {"candidate", given.Candidate}} {
		if password.MatchString(side[1]) {
			words = append(words, variable(side[0]))
		}
	}
	// Consent is only repeated: a replay that came from a queue never had this user's.
	if given.Trust || r.Local && needsTrustOnceStored(r.Plan) {
		words = append(words, "--trust")
	}
	if r.Plan.Superuser && (given.Superuser || r.Local && r.Plan.Own) {
		words = append(words, "--superuser")
	}
	return p.Command(name, words...)
}

func isBuilt(s replay.Side) bool {
	return s.Build != "" && !filepath.IsAbs(s.Build) && !strings.Contains(s.Build, "://")
}

// needsTrustOnceStored asks a copy of the plan, since a stored one no longer knows which of its SQL is the user's.
func needsTrustOnceStored(plan *replay.Plan) bool {
	var stored replay.Plan
	text, err := json.Marshal(plan)
	return err == nil && json.Unmarshal(text, &stored) == nil && !stored.Own && len(stored.Risks()) > 0
}
