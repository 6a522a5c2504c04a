package main

import (
	"context"
	"os"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/hearsay/hearsay/internal/testenv"
)

// browser starts a headless Chromium that can reach only the loopback.
func browser(t *testing.T) context.Context {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(testenv.Program(t, "chromium")),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // it does not start as root otherwise
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	return ctx
}

func TestBrowserGoesFromClaimsToAMailAndAQuery(t *testing.T) {
	ctx, site := browser(t), serve(t, examplesDB(t))
	type css = chromedp.CSS
	follow := func(steps ...chromedp.Action[chromedp.Void]) {
		t.Helper()
		_, err := chromedp.RunResponse(ctx, steps...)
		must(t, err)
	}
	shows := func(selector css, wanted ...string) {
		t.Helper()
		text, err := chromedp.Run(ctx, chromedp.TextContent(selector, chromedp.NodeVisible))
		must(t, err)
		contains(t, text, wanted...)
	}
	holds := func(expression string) {
		t.Helper()
		ok, err := chromedp.Run(ctx, chromedp.Evaluate[bool](expression))
		if must(t, err); !ok {
			t.Errorf("not so: %s", expression)
		}
	}
	const nothingPlanted = `document.getElementById("planted") === null && document.title !== "ran"`

	must(t, chromedp.Do(ctx, chromedp.Navigate(site+"/claims")))
	shows("#total", "7 claims")
	follow(chromedp.SetValue(css("select[name=verdict]"), "overstated"), chromedp.SendKeys(css("input[name=q]"), "subject\r"))
	shows("#total", "1 claim")
	holds(`location.search.includes("verdict=overstated")`)
	holds(nothingPlanted)

	follow(chromedp.Click(css("a.said")))
	shows("h1", "<img id=planted src=x> in a subject")
	shows("pre.body", "<script id=planted>")
	shows("mark.stated.overstated", "At 8 clients the patch is 50% faster")
	shows("svg.chart", "clients", "master", "<i id=planted>")
	holds(nothingPlanted)
	must(t, chromedp.Do(ctx, chromedp.EmulateViewport(360, 700)))
	holds(`document.documentElement.scrollWidth <= 360`)

	follow(chromedp.Click(css(`nav a[href="/sql"]`)))
	follow(chromedp.SetValue(css("#query"), "SELECT candidate, round(ratio, 2) FROM comparisons WHERE message_id = 'markup@example.org'"), chromedp.Click(css("#run")))
	shows("#answer", "<i id=planted>", "1.1", "2 rows")
	holds(nothingPlanted)
}
