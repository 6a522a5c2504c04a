package correction

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/verify"
)

const (
	pair  = "master: 1000 tps\npatched: 1200 tps\n\nThat is 20% faster.\n"
	table = "clients | master tps | patched tps\n1 | 100 | 100\n8 | 700 | 900\n16 | 900 | 1500\n\nAt 8 clients the patch is 50% faster.\n"
	three = "master: 1000 tps\nv1: 1400 tps\nv2: 1500 tps\n\nThe rewrite is 50% faster than my first attempt.\n"
	four  = "master: 1000 tps\nv1: 1400 tps\nv2: 1500 tps\nv3: 2100 tps\n\nThe rewrite is 50% faster.\n"
	aside = "master: 1000 tps\npatched: 1200 tps\n\nThe needle sits at 20% to the right of the dial, with 5% of the tank in reserve.\n"
	loose = "The counter stood at 4,000 on Monday and at 5k on Friday.\n\nThe patch is 25% faster.\n"
)

// outcome lists the ratios and verdicts of a corrected mail, or gives the file's mistake.
func outcome(body, file string) string {
	f, err := Read(file)
	mail := parser.Mail{Body: body}
	report := parser.Parse(mail)
	if err == nil {
		err = f.Reduce(mail, report)
	}
	if err != nil {
		return err.Error()
	}
	edits := f.Resolve(mail, report)
	if edits.Misfit != nil {
		return edits.Misfit.Error()
	}
	if edits.Idle != nil {
		return edits.Idle.Error()
	}
	Apply(report, edits)
	checked := verify.Check(report)
	all := []string{fmt.Sprint(len(report.Results), " results")}
	for _, c := range checked.Comparisons {
		all = append(all, fmt.Sprintf("%v>%v", c.Baseline.Value, c.Candidate.Value))
	}
	for _, j := range checked.Judgements {
		all = append(all, string(j.Verdict))
	}
	return strings.Join(all, ", ")
}

var shorthand = strings.NewReplacer("R ", "[[result]]\nvalue = ", "C ", "[[claim]]\ntext = ", "; ", "\n")

var cases = []struct{ body, file, want string }{
	{pair, ``, "2 results, 1000>1200, supported"},
	{pair, `R 1200; role = "baseline"`, "2 results, 1200>1000, contradicted"},
	{pair, `R 1000; role = "candidate"`, "2 results, 1200>1000, contradicted"},
	{pair, `R 1000; variant = "patched"; R 1200; variant = "master"`, "2 results, 1200>1000, contradicted"},
	{"master: 1200 tps\npatched: 1000 tps\n\nThe patch is 20% faster.\n", `R 1000; role = "baseline"`, "2 results, 1000>1200, supported"},
	{pair, `R 1000; drop = true`, "1 results, unverifiable"},
	{pair, `R 1000; drop = true; R 1200; drop = true`, "0 results, unverifiable"},
	{pair, `R 1000; clients = 8`, "2 results, unverifiable"},
	{pair, `R 1000; clients = 8; R 1200; clients = 8`, "2 results, 1000>1200, supported"},
	{pair, `R 1000; unit = "ms"; R 1200; unit = "ms"`, "2 results, 1000>1200, contradicted"},
	{pair, `C "20%  FASTER"; drop = true`, "2 results, 1000>1200"},
	{pair, `C "20% faster"; results = []`, "2 results, 1000>1200, unverifiable"},
	{pair + "\nThe log has 1210 too.\n", `R 1210; unit = "tps"; variant = "patched"`, "3 results, 1000>1205, supported"},
	{table, `C "50% faster"; results = [900, 1500]`, "6 results, 100>100, 700>900, 900>1500, understated"},
	{table, `R 100; line = 2; nth = 2; drop = true`, "5 results, 700>900, 900>1500, overstated"},
	{table, `R 700; setup = 1; R 1500; setup = 1`, "6 results, 100>100, 700>1500, unverifiable"},
	{loose, `R 4000; unit = "tps"; role = "baseline"; R 5000; unit = "tps"; role = "candidate"; C "25% faster"; results = [4000, 5000]`, "2 results, 4000>5000, supported"},
	{"patched: 1000 tps, 1010 tps\n", `R 1010; role = "baseline"; R 1000; role = "candidate"`, "2 results, 1010>1000"},
	{"apples: 1000 tps\npears: 1200 tps\n", `R 1200; role = "baseline"; R 1000; role = "candidate"`, "2 results, 1200>1000"},

	{three, `C "50%"; results = [1400, 1500]`, "3 results, 1000>1400, 1000>1500, 1400>1500, overstated"},
	{three, `C "50%"; results = [1500, 1400]`, "3 results, 1000>1400, 1000>1500, 1400>1500, overstated"},
	{three, `C "50%"; results = [1000, 1400]`, "3 results, 1000>1400, 1000>1500, overstated"},
	{three, `R 1400; role = "baseline"; C "50%"; results = [1000, 1500]`, "3 results, 1400>1000, 1400>1500, 1000>1500, supported"},
	{three, `R 1500; role = "baseline"; C "50%"; baseline = [1000]; candidate = [1500]`, "3 results, 1500>1000, 1500>1400, supported"},
	{three, `C "50%"; baseline = [1500]; candidate = [1400]`, "3 results, 1000>1400, 1000>1500, 1500>1400, contradicted"},
	{four, `C "50%"; baseline = [1400]; candidate = [2100]`, "4 results, 1000>1400, 1000>1500, 1000>2100, 1400>2100, supported"},
	{four, `C "50%"; results = [1400, 1500, 2100]`, "4 results, 1000>1400, 1000>1500, 1000>2100, 1400>2100, supported"},
	{four, `C "50%"; amount = "50x"; results = [1400, 1500, 2100]`, "4 results, 1000>1400, 1000>1500, 1000>2100, unverifiable"},
	{four, `C "50%"; results = [1000, 2100]`, "4 results, 1000>1400, 1000>1500, 1000>2100, understated"},
	{table, `C "50%"; baseline = [700]; candidate = [1500]`, "6 results, 100>100, 700>900, 900>1500, 700>1500, understated"},
	{pair, `C "20%"; results = [1200]`, "2 results, 1000>1200, supported"},
	{pair, `C "20%"; direction = "worse"; results = [1000, 1200]`, "2 results, 1000>1200, contradicted"},
	{pair, `C "20%"; amount = "20x"; results = [1000, 1200]`, "2 results, 1000>1200, overstated"},
	{aside, `C "20% to the right"; direction = "better"; results = [1000, 1200]`, "2 results, 1000>1200, supported"},
	{aside, `C "The needle"; direction = "better"; amount = "5%"; results = [1000, 1200]`, "2 results, 1000>1200, understated"},
	{aside, `C "20% to the right"; direction = "better"`, "2 results, 1000>1200, unverifiable"},
	{pair + "\nThe log has 2400 too.\n", `C "20%"; baseline = [1200]; candidate = [2400]`, "3 results, 1000>1200, 1200>2400, understated"},
	{"The dial read 63-65M IOPS.\n", `R 63000000; kind = "throughput"; role = "baseline"; R 65000000; kind = "throughput"; role = "candidate"`, "2 results, 6.3e+07>6.5e+07"},

	{three, `C "50%"; results = [1400]`, "line 3: nothing is named to set 1400 against; name the sides with baseline and candidate"},
	{pair, `C "20%"; baseline = [1000]`, "line 1: a claim needs a figure in both baseline and candidate"},
	{pair, `C "20%"; baseline = [1000]; candidate = [1000]`, "line 3: 1000 is named more often than it is a result"},
	{pair, `C "20%"; amount = "90%"`, `line 3: the sentence does not give the amount "90%"; write it with the sentence's own number or words`},
	{aside, `C "The needle"; results = [1000, 1200]`, `line 2: "The needle" is not read as a claim; to add it, give its direction`},
	{table, `R 900; drop = true`, "line 2: 900 recurs, on line 3, line 4; say which with line"},
	{table, `R 100; line = 2; drop = true`, "line 3: 100 is on that line 2 times; say which with nth"},
	{table, `R 700; line = 4; drop = true`, "line 3: 700 is not at that place, but on line 3"},
	{loose, `R 4000; role = "baseline"`, "line 2: 4000 is not read as a result; to add it, give its kind or unit"},
	{pair, `R 1000; drop = true; C "20%"; results = [1000]`, "line 6: 1000 is not a result; add it with a [[result]]"},
	{pair, `R 1000; scale = 1; R 1000; scale = 2`, "line 5: the entry on line 1 names this result too"},
	{pair, `R 1000; role = "baseline"; R 1200; role = "baseline"`, "line 6: 1200 is compared with 1000, which is given the role baseline too"},
	{pair, `C "30% faster"; drop = true`, `line 2: the mail does not say "30% faster"`},
	{pair, `R 1000; clients = -1`, "line 3: clients must be from 0 to 2147483647"},
	{pair, `R 1000; clients = "8"`, "line 3: the value must be a whole number"},
	{pair, `R "1000"`, "line 2: the value must be a number, with no quotes or commas"},
	{pair, `R 1000; kind = "time"; unit = "tps"`, `line 4: tps is a unit of the kind "throughput", and the kind is given as "time"`},
	{pair, `R 1000; rol = "baseline"`, `line 3: a correction has no key "rol" here`},
	{pair, "\n[[result]]; drop = true", "line 2: a result needs its value"},
}

func TestCorrections(t *testing.T) {
	for _, c := range cases {
		if got := outcome(c.body, shorthand.Replace(c.file)); got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.file, got, c.want)
		}
	}
}

// Whatever is corrected, storing the printed reading keeps it.
func TestAPrintedReadingMeansWhatItShows(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	changes := []string{`drop = true`, `role = "baseline"`, `role = "candidate"`, `clients = 8`, `variant = "v\"2\u001b"`, `unit = "ms"`, `label = "cold"`}
	mail := parser.Mail{Body: table}
	for range 200 {
		var text string
		for _, value := range []string{"100; line = 2; nth = 2", "700", "900; line = 3", "1500"} {
			if random.IntN(2) == 0 {
				text += shorthand.Replace("R "+value+"; ") + changes[random.IntN(len(changes))] + "\n"
			}
		}
		stored, err := Read(text)
		if err != nil {
			t.Fatal(err)
		}
		report := parser.Parse(mail)
		if stored.Resolve(mail, report).Misfit != nil {
			continue // both sides got one role
		}
		printed := Reading("id", "", mail, report, stored)
		if got, want := outcome(table, printed), outcome(table, text); got != want {
			t.Fatalf("%s\ngives %s, but printed %s\n%s", text, want, got, printed)
		}
		if !reflect.DeepEqual(report, parser.Parse(mail)) {
			t.Fatalf("printing changes the report:\n%s", text)
		}
	}
}

// A stored correction outlasts the parser that it was written against.
func TestATieHoldsWhateverTheParserFinds(t *testing.T) {
	mail := parser.Mail{Body: pair}
	file, err := Read(shorthand.Replace(`C "That is 20% faster."; baseline = [1000]; candidate = [1200]`))
	if err != nil {
		t.Fatal(err)
	}
	whole := parser.Parse(mail)
	for name, report := range map[string]*parser.Report{"all": whole, "no claim": {Results: whole.Results}, "nothing": {}} {
		marks := Apply(report, file.Resolve(mail, report))
		if j := verify.Check(report).Judgements; len(j) != 1 || j[0].Verdict != verify.Supported || j[0].Ground != parser.Corrected {
			t.Errorf("where the parser finds %s: %+v, %s", name, j, marks.Misfit)
		}
	}
}

func FuzzCorrection(f *testing.F) {
	for _, c := range cases {
		f.Add(c.body, shorthand.Replace(c.file))
	}
	f.Fuzz(func(t *testing.T, body, text string) {
		mail := parser.Mail{Body: strings.ToValidUTF8(body, "")}
		outcome(mail.Body, text)
		report := parser.Parse(mail)
		file, err := Read(Reading("id", "", mail, report, nil))
		if err == nil {
			err = file.Reduce(mail, report)
		}
		if err != nil || !file.Empty() {
			t.Errorf("the parser's own reading is a correction: %v", err)
		}
	})
}

func TestAUsualSlipIsNamed(t *testing.T) {
	for line, want := range map[string]string{
		"role = “baseline”":  "straight quotes",
		"role = baseline":    "in quotes",
		"drop = True":        "lower case",
		"clients = 1,024":    "no comma",
		"memory_gb = 64 GB":  "or unit",
		"drop = true\rnth=1": "line ends",
		"<<<<<<< HEAD":       "merge conflict",
	} {
		_, err := Read("[[result]]\r\nvalue = 1\r\n" + line + "\r\n")
		if err == nil || !strings.HasPrefix(err.Error(), "line 3: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v; want line 3 and %q", line, err, want)
		}
	}
}
