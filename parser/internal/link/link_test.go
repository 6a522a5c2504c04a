package link

import (
	"fmt"
	"testing"

	"github.com/hearsay/hearsay/parser/internal/claim"
	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/model"
	"github.com/hearsay/hearsay/parser/internal/outline"
	"github.com/hearsay/hearsay/parser/internal/pair"
	"github.com/hearsay/hearsay/parser/internal/result"
)

const sweep = "Results in tps:\n\nclients  master  patched\n1        1210    1220\n16       9100    10920\n\n"

func optionsOf(t *testing.T, text string) []*option {
	t.Helper()
	page := layout.Read(outline.Read("", text))
	paired := pair.Read(page, result.Sift(page, model.InUse), model.InUse)
	claims, _ := claim.Find(page, paired, model.InUse)
	if len(claims) != 1 {
		t.Fatalf("%d claims in %q", len(claims), text)
	}
	return newLinker(page, paired, claims, Answered{}).options(claims[0])
}

func TestOptionsKnowTheRowThatIsNamed(t *testing.T) {
	var got string
	for _, o := range optionsOf(t, sweep+"At 16 clients the patch is 20% faster.") {
		got += fmt.Sprintf("%d %s %.1f; ", o.counts, o.ground(), o.fit.gap)
	}
	if want := "-1 adjacent 0.9; 1 named 0.0; "; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheBlindLookDoesNotSeeTheAmount(t *testing.T) {
	right, wrong := optionsOf(t, sweep+"The patch is 20% faster."), optionsOf(t, sweep+"The patch is 60% faster.")
	for i, o := range right {
		a, amount := blindLook.Chance(model.InUse, o), o.claim.Amount
		o.claim.Amount, o.fit = wrong[i].claim.Amount, wrong[i].fit
		b := blindLook.Chance(model.InUse, o)
		if o.claim.Amount = amount; a != b || a == 0 {
			t.Errorf("row %d has the chance %v with the right amount, and %v with a wrong one", i, a, b)
		}
	}
}
