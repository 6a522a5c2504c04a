package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/hearsay/hearsay/internal/testenv"
)

// A tab is a page in a browser.
type tab struct {
	*testing.T
	ctx context.Context
}

type css = chromedp.CSS

// browser starts a headless Chromium that can reach only the loopback.
func browser(t *testing.T) tab {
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
	return tab{t, ctx}
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	must(b, chromedp.Do(b.ctx, steps...))
}

// follow takes steps that lead to another page.
func (b tab) follow(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	_, err := chromedp.RunResponse(b.ctx, steps...)
	must(b, err)
}

func (b tab) shows(selector css, wanted ...string) {
	b.Helper()
	text, err := chromedp.Run(b.ctx, chromedp.TextContent(selector, chromedp.NodeVisible))
	must(b, err)
	contains(b.T, text, wanted...)
}

// holds waits for something to be so, across any change of page.
func (b tab) holds(expression string) {
	b.Helper()
	for deadline := time.Now().Add(20 * time.Second); ; time.Sleep(50 * time.Millisecond) {
		if ok, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](expression)); ok {
			return
		} else if time.Now().After(deadline) {
			b.Fatalf("not so: %s (%v)", expression, err)
		}
	}
}

// texts returns those of the elements that match a selector, and of whose element e and style s something is so.
func (b tab) texts(selector, condition string) []string {
	b.Helper()
	texts, err := chromedp.Run(b.ctx, chromedp.Evaluate[[]string](fmt.Sprintf(
		`[...document.querySelectorAll(%q)].filter(e => (s => %s)(getComputedStyle(e))).map(e => e.textContent)`, selector, condition)))
	must(b, err)
	return texts
}

// faint is true of an element whose own letters have less than WCAG's 4.5:1 against all that lies behind them.
const faint = `e.checkVisibility() && [...e.childNodes].some(n => n.nodeType === 3 && n.data.trim()) && (() => {
	const pixel = document.createElement("canvas").getContext("2d", {willReadFrequently: true});
	const paint = colour => { pixel.fillStyle = colour; pixel.fillRect(0, 0, 1, 1); };
	const linear = v => v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4;
	const light = () => [0.2126, 0.7152, 0.0722].reduce((sum, w, i) => sum + w * linear(pixel.getImageData(0, 0, 1, 1).data[i] / 255), 0.05);
	const behind = x => { if (x) { behind(x.parentElement); paint(getComputedStyle(x).backgroundColor); } };
	behind(e);
	const ground = light();
	paint(s.color);
	return Math.max(ground / light(), light() / ground) < 4.5;
})()`

// legible checks the contrast of all the page's text, in both themes.
func (b tab) legible() {
	b.Helper()
	for _, theme := range []string{"dark", "light"} {
		_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia,
			emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: theme}}})
		must(b, err)
		same(b.T, "too faint in the "+theme+" theme", b.texts("body *", faint))
	}
}

// tabsInto waits for a followed claim's card to have the focus, and checks that Tab stays in it.
func (b tab) tabsInto(claim string) {
	b.Helper()
	b.holds(`document.activeElement.matches(".judgement")`)
	b.do(chromedp.KeyEvent("\t"))
	same(b.T, "the card that Tab is in", b.texts(".judgement:has(a:focus) .said", "true"), claim)
}

func TestBrowserGoesFromClaimsToAMailAndAQuery(t *testing.T) {
	t.Parallel()
	b, site := browser(t), serve(t, examplesDB(t))
	const nothingPlanted = `document.getElementById("planted") === null && document.title !== "ran"`

	b.do(chromedp.EmulateViewport(1280, 800), chromedp.Navigate(site+"/claims"))
	b.shows("#total", "7 claims")
	b.legible()
	b.follow(chromedp.SetValue(css("select[name=verdict]"), "overstated"), chromedp.SendKeys(css("input[name=q]"), "subject\r"))
	b.shows("#total", "1 claim")
	b.holds(`location.search.includes("verdict=overstated")`)
	b.holds(nothingPlanted)

	// After Back the form is that of the list below it, and so it is after Forward.
	const form = `total.textContent.split(" ")[0] + "," + document.forms[0].verdict.value + "," + document.forms[0].q.value`
	b.holds(`history.back(), true`)
	b.holds(form + ` === "7,,"`)
	b.holds(`history.forward(), true`)
	b.holds(form + ` === "1,overstated,subject"`)

	b.holds(`document.querySelector("a.said").click(), true`)
	b.holds(`location.hash.startsWith("#claim-") && document.readyState === "complete"`)
	b.do(chromedp.Reload()) // the driver loses track of a page that came from the browser's history
	b.shows("h1", "<img id=planted src=x> in a subject")
	b.shows("pre.body", "<script id=planted>")
	b.shows("mark.stated.overstated", "At 8 clients the patch is 50% faster")
	b.shows("svg.chart.wide", "clients", "master", "<i id=planted>")
	b.holds(nothingPlanted)

	b.follow(chromedp.Click(css(`nav a[href="/sql"]`)))
	b.follow(chromedp.SetValue(css("#query"), "SELECT candidate, round(ratio, 2) FROM comparisons WHERE message_id = 'markup@example.org'"), chromedp.Click(css("#run")))
	b.shows("#answer", "<i id=planted>", "1.1", "2 rows")
	b.holds(nothingPlanted)
}

var sweep = madeUp("sweep", 1, `
I ran the read-only workload on the big machine last night, with the data in
memory and nothing else running, and kept the median of five runs for each.

 clients |           master tps |          patched tps
---------+----------------------+---------------------
       1 |                 1000 |                 1010
       8 |                 5000 |                 5500
      64 |                20000 |                30000

At 8 clients the patch is 10% faster.

At 64 clients the patch is 80% faster.`)

func TestBrowserFollowsAClaimWhileAnIngestHoldsTheWarehouse(t *testing.T) {
	t.Parallel()
	db := mailDB(t, sweep)
	b, site := browser(t), serve(t, db)
	b.do(chromedp.EmulateViewport(1280, 800), chromedp.Navigate(site+"/claims?verdict=overstated"))

	// An ingest has the warehouse for as long as its input is open.
	ingest := exec.CommandContext(t.Context(), "hearsay", "ingest", "--db", db, "-")
	input, err := ingest.StdinPipe()
	must(t, err)
	must(t, ingest.Start())
	_, err = io.WriteString(input, madeUp("reply", 2, "In-Reply-To: <sweep@example.org>\n\nSo at 8 clients the patch is 10% faster."))
	must(t, err)
	for busy := false; !busy && b.ctx.Err() == nil; time.Sleep(50 * time.Millisecond) {
		response, err := http.Get(site)
		must(t, err)
		busy = response.StatusCode == http.StatusServiceUnavailable
		must(t, response.Body.Close())
	}
	b.follow(chromedp.Click(css("a.said")))
	b.shows("h1", "The warehouse is busy")
	must(t, input.Close())
	must(t, ingest.Wait())

	b.holds(`document.querySelector(".anchor:target") !== null && document.readyState === "complete"`)
	const seen, outlined, shaded = `e.checkVisibility()`, `s.outlineStyle === "solid"`, `s.getPropertyValue("--shade") !== "0%"`
	same(t, "verdicts", b.texts(".judgement .said", seen), "At 64 clients the patch is 80% faster.")
	same(t, "outlined", b.texts(".body mark", outlined), "20000", "30000")
	same(t, "shaded", b.texts(".body mark", shaded), "20000", "30000", "At 64 clients the patch is 80% faster.")
	b.tabsInto("At 64 clients the patch is 80% faster.")
	b.legible()

	b.do(chromedp.Click(css(".body mark.supported")))
	same(t, "verdicts", b.texts(".judgement .said", seen), "At 8 clients the patch is 10% faster.")
	same(t, "outlined", b.texts(".body mark", outlined), "5000", "5500")
	b.tabsInto("At 8 clients the patch is 10% faster.")

	// A reply shows the figures of the mail that it answers.
	b.do(chromedp.Navigate(site + "/claims/" + ask(t, db, "SELECT claim_id FROM claims WHERE message_id = 'reply@example.org'")))
	same(t, "figures", b.texts(".grounds .line mark", seen), "5000", "5500")
}

func TestBrowserOnAPhone(t *testing.T) {
	t.Parallel()
	b, site := browser(t), serve(t, mailDB(t, sweep))
	b.do(chromedp.EmulateViewport(360, 700))

	// The filters in use are named, and leave the first screen to the list.
	b.do(chromedp.Navigate(site + "/claims?verdict=overstated&since=March+2020"))
	b.shows(".filters summary", "verdict: overstated", "since: March 2020")
	b.holds(`document.querySelector("a.said").getBoundingClientRect().bottom < innerHeight * 0.75`)
	b.do(chromedp.Click(css(".filters summary")))
	b.follow(chromedp.SendKeys(css("input[name=until]"), "soon\r"))
	b.shows("[role=alert]", "“soon” cannot be read as the date for until")
	same(t, "marked", b.texts("label:has([aria-invalid])", "e.checkVisibility()"), "until ")
	b.holds(`document.forms[0].verdict.value + document.forms[0].until.value === "overstatedsoon" && document.documentElement.scrollWidth <= 360`)

	for _, path := range []string{"/", "/claims", "/search?q=workload", "/thread/sweep@example.org", "/sql?q=FROM+results", "/notebooks", "/notebooks/thread", "/mail/sweep@example.org"} {
		b.do(chromedp.Navigate(site + path))
		b.holds(`document.documentElement.scrollWidth <= 360`)
		same(t, path+": small letters", b.texts("svg text", `e.checkVisibility() && parseFloat(s.fontSize) * Math.abs(e.getScreenCTM().a) < 11`))
		same(t, path+": no sign of more", b.texts(".scroll", `e.checkVisibility() && e.scrollWidth > e.clientWidth && getComputedStyle(e, "::before").height === "0px"`))
	}
	b.shows("svg.chart.narrow", "clients")
	b.legible()
	b.holds(`(e => e.scrollWidth === e.clientWidth)(document.querySelector(".body"))`)
	if scrolling := b.texts(".body .scroll", `e.scrollWidth > e.clientWidth`); len(scrolling) != 1 || strings.Count(scrolling[0], "\n") != 5 {
		t.Errorf("the table alone should scroll, and not %q", scrolling)
	}
}
