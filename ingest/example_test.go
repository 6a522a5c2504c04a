package ingest_test

import (
	"fmt"
	"strings"

	"github.com/hearsay/hearsay/ingest"
)

// The mail is made up.
func Example() {
	const mbox = `From author@example.org Mon Jul  1 10:00:00 2024
From: Example Author <author@example.org>
Subject: =?utf-8?q?Latency_in_=C2=B5s?=

It is down to 80.
`
	for item, err := range ingest.Read("july.mbox", strings.NewReader(mbox)) {
		if err != nil {
			fmt.Println(err) // a Problem; the rest is still read
			continue
		}
		message, _ := item.Decode()
		fmt.Printf("%s: %s\n%s", message.Author, message.Subject, message.Body)
	}
	// Output:
	// Example Author: Latency in µs
	// It is down to 80.
}
