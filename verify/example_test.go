package verify_test

import (
	"fmt"

	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/verify"
)

// The mail is made up.
func Example() {
	parsed := parser.Parse(parser.Mail{Body: "master:  1000 tps\npatched: 1100 tps\n\nThe patch is 30% faster."})
	for _, j := range verify.Check(parsed).Judgements {
		fmt.Printf("%s, %s: %s\n", j.Verdict, j.Evidence, j.Reason)
	}
	// Output: overstated, single_run: claims 30%; 1000 to 1100 tps is +10.0%
}
