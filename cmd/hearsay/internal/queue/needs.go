package queue

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/internal/text/phrase"
)

// Means are what a job needs, or what a worker offers.
type Means struct {
	Cores    int  `json:"cores"`
	MemoryGB int  `json:"memory_gb"`
	Trust    bool `json:"trust"`
	Checkout bool `json:"checkout"`
}

// riverQueue names the River queue of the jobs with these needs, so that a worker never fetches what it cannot serve.
func (m Means) riverQueue() string {
	return fmt.Sprintf("c%d_m%d_%t_%t", m.Cores, m.MemoryGB, m.Trust, m.Checkout)
}

// beyond returns those of the needs that an offer does not meet, in words.
func (m Means) beyond(offer Means) (lacks []string) {
	if m.Cores > offer.Cores {
		lacks = append(lacks, phrase.Count(m.Cores, "core"))
	}
	if m.MemoryGB > offer.MemoryGB {
		lacks = append(lacks, fmt.Sprintf("%d GB", m.MemoryGB))
	}
	if m.Trust && !offer.Trust {
		lacks = append(lacks, "--trust")
	}
	if m.Checkout && !offer.Checkout {
		lacks = append(lacks, "--source")
	}
	return lacks
}

func (m Means) String() string { return strings.Join(m.beyond(Means{}), ", ") }

// unserved says why no worker can serve these needs, or returns "".
func (m Means) unserved(offers []Means) string {
	if len(offers) == 0 {
		return "no worker can serve it: none is running"
	}
	nearest := slices.MinFunc(offers, func(a, b Means) int { return len(m.beyond(a)) - len(m.beyond(b)) })
	if lacks := m.beyond(nearest); lacks != nil {
		return "no worker can serve it: it needs " + strings.Join(lacks, ", ")
	}
	return ""
}
