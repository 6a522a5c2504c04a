package result

import (
	"slices"
	"testing"

	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/model"
	"github.com/hearsay/hearsay/parser/internal/outline"
)

func candidate(t *testing.T, text string, value float64) *Result {
	t.Helper()
	sifted := Sift(layout.Read(outline.Read("", text)), model.InUse)
	for _, r := range slices.Concat(sifted.Results, sifted.Dropped) {
		if r.Value == value {
			return r
		}
	}
	t.Fatalf("%v is no candidate in %q", value, text)
	return nil
}

func TestEveryNumberThatCouldBeASpeedIsACandidate(t *testing.T) {
	for text, value := range map[string]float64{
		"It does 63-65M IOPS here.":                       63e6,
		"SELECT count(*) FROM rings; -- 811 msec":         811,
		"[    3.521725] ring walk : 1660 MB/sec":          1660,
		"walk 2.23(4.19+0.24) 1.72(3.79+0.18) -22.9%":     1.72,
		"The walk is set to time out after 30 s, I read.": 30,
	} {
		candidate(t, text, value)
	}
}

func TestDerivation(t *testing.T) {
	for value, want := range map[float64]string{1.25: "ratio", 137: "difference", 1233: "sum", 771: ""} {
		text := "rings 548 685 " + map[float64]string{1.25: "1.25", 137: "137", 1233: "1233", 771: "771"}[value]
		if got := candidate(t, text, value).derivation(); got != want {
			t.Errorf("the last of %q is the %q of the others, want %q", text, got, want)
		}
	}
}

func TestEchoFindsAPrintedChange(t *testing.T) {
	const text = "old: 400 ms\nnew: 310 ms\nodd: 170 ms\n\nThat saves 22.5% of it."
	from := candidate(t, text, 400)
	if echo := from.Echo(candidate(t, text, 310)); echo.Digits != 225 || !echo.Rising {
		t.Errorf("400 to 310 has the echo %+v", echo)
	}
	if echo := from.Echo(candidate(t, text, 170)); echo.Digits != 0 {
		t.Errorf("400 to 170 has the echo %+v", echo)
	}
}

func TestAColumnSharesItsHead(t *testing.T) {
	r := candidate(t, "walk      spins (us)\nfirst     12.5 x\nsecond    14.5 y\n", 14.5)
	if r.Head.String() != "spins (us)" || r.Above == nil || r.Above.Value != 12.5 {
		t.Errorf("the head is %q", r.Head)
	}
}
