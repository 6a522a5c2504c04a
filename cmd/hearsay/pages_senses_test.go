package main

import (
	"net/http"
	"strings"
	"testing"
)

func TestClaimsPageFiltersBySenseAndSpeedup(t *testing.T) {
	t.Parallel()
	const large, small = "about 70% faster", "is 25% faster"
	site := serve(t, examplesDB(t)) + "/claims?"
	contains(t, get(t, site+"sense=gain", http.StatusOK), large, small, "claims a gain, 1.70x")
	for query, want := range map[string][2]bool{"min_speedup=1.5": {true, false}, "max_speedup=1.5": {false, true}, "sense=none": {false, false}} {
		page := get(t, site+query, http.StatusOK)
		if got := [2]bool{strings.Contains(page, large), strings.Contains(page, small)}; got != want {
			t.Errorf("%s lists the large and the small gain: %v, want %v", query, got, want)
		}
	}
	contains(t, get(t, site+"min_speedup=fast", http.StatusBadRequest), "A speedup is a factor")
}
