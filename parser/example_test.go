package parser_test

import (
	"fmt"

	"github.com/hearsay/hearsay/parser"
)

// The mail is made up.
func Example() {
	mail := parser.Mail{Body: `With pgbench -S -c 8:

patched: 57.2k tps
master:  52k tps

That is 10% faster.`}
	report := parser.Parse(mail)
	for _, r := range report.Results {
		fmt.Printf("%s (%s): %g %s at %d clients, from %q\n", r.Variant, r.Role, r.Value, r.Unit, r.Clients, mail.Text(r.Span))
	}
	fmt.Println(report.Claims[0].Text)
	// Output:
	// patched (candidate): 57200 tps at 8 clients, from "57.2k tps"
	// master (baseline): 52000 tps at 8 clients, from "52k tps"
	// That is 10% faster.
}
