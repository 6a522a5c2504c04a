package model

import (
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/hearsay/hearsay/parser/internal/token"
)

var wordy = &Model[string]{
	Name: "wordy",
	Features: []Feature[string]{
		Number("length", func(text string) int { return len(text) }),
		Words("word", token.Of),
	},
	Places: func(string) []Place { return nil },
}

// Two trees: one adds 2 for a word of the list [better], and the other 1 for a text of over 12 bytes and else -1.
const twoTrees = "classes\t1\nsign\tword\t[better]\nsign\tlength\ntree\t0>0.5=0.5\t0\t2\ntree\t1>12=0\t-1\t1\n"

func weightsOf(text string) *Weights {
	return NewWeights(fstest.MapFS{"wordy.txt": {Data: []byte(text)}})
}

func TestChanceIsTheSumOfTheLeaves(t *testing.T) {
	w := weightsOf(twoTrees)
	for text, logOdds := range map[string]float64{"it is": -1, "it is faster": 1, "it is much faster": 3, "it is much the same": 1} {
		if got, want := wordy.Chance(w, text), 1/(1+math.Exp(-logOdds)); math.Abs(got-want) > 1e-9 {
			t.Errorf("%q has the chance %v, want %v", text, got, want)
		}
	}
}

func TestClassesTakeTurns(t *testing.T) {
	got := wordy.Chances(weightsOf(strings.Replace(twoTrees, "classes\t1", "classes\t2", 1)), "it is faster")
	if want := 1 / (1 + math.Exp(-3)); math.Abs(got[0]-want) > 1e-9 || math.Abs(got[0]+got[1]-1) > 1e-9 {
		t.Errorf("the chances are %v, want %v and the rest", got, want)
	}
}

func TestReasonsAreTheHeaviestFirst(t *testing.T) {
	got := wordy.Reasons(weightsOf(twoTrees), "it is faster")
	if len(got) != 2 || got[0].String() != "word [better] +1.5" || got[1].String() != "length 12 -1.0" {
		t.Errorf("the reasons are %v", got)
	}
}

func TestNoNameOrNumberIsASign(t *testing.T) {
	var words []string
	for _, s := range wordy.signs("Ada at ada@example.org ran rings_v2 in 12.5 s") {
		words = append(words, s.Word)
	}
	for _, word := range []string{"ada", "example", "rings_v2", "12.5"} {
		if slices.Contains(words, word) || !slices.Contains(words, "ran") {
			t.Errorf("the signs are %q", words)
		}
	}
}

func TestATreeThatIsCutShortIsRefused(t *testing.T) {
	if _, err := readForest(strings.TrimSuffix(twoTrees, "\t1\n")); err == nil {
		t.Error("it was read")
	}
}
