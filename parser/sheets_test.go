package parser_test

import (
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/verify"
)

// placings returns mails that have a table attached, pasted and quoted.
func placings(sentence, table string) map[string]parser.Mail {
	return map[string]parser.Mail{
		"attached": {Body: sentence + "\n", Attachments: []string{table}},
		"pasted":   {Body: table + "\n" + sentence + "\n"},
		"quoted":   {Body: "> " + strings.ReplaceAll(table, "\n", "\n> ") + "\n\n" + sentence + "\n"},
	}
}

func TestSheetsAreReadAsCells(t *testing.T) {
	const head, rates = "clients,master tps,patched tps\n", "182 181 540 610"
	const semicolons = "clients;master tps;patched tps\n"
	for name, c := range map[string]struct{ table, want string }{
		"commas":               {head + "1,182,181\n64,540,610\n", rates},
		"one row of times":     {"query,master (ms),patched (ms)\nq1,540,610\n", "540 610"},
		"commas and spaces":    {"clients, master tps, patched tps\n1, 182, 181\n64, 540, 610\n", rates},
		"spaces in the head":   {"clients, master tps, patched tps\n1,182,181\n64,540,610\n", rates},
		"spaces and thousands": {"clients, master tps, patched tps\n1, 182, 181\n64, 5,400, 6,100\n", "182 181 5400 6100"},
		"padded":               {"clients, master tps, patched tps\n1,       182,        181\n64,      540,        610\n", rates},
		"tabs and a gap":       {"clients\tmaster tps\tpatched tps\n1\t182\t181\n8\t\t300\n64\t540\t610\n", "182 181 300 540 610"},
		"all quoted":           {`"clients","master, tps","patched, tps"` + "\n" + `"64","5,400","6,100.5"` + "\n", "5400 6100.5"},
		"a break in a head":    {"clients,\"master\ntps\",\"patched\ntps\"\n1,182,181\n64,540,610\n", rates},
		"a title":              {"Lock patch,,\n,,\n" + head + "1,182,181\n,,\n64,540,610\n,,\n", rates},
		"a title with a comma": {"Lock patch, second try\n" + head + "1,182,181\n64,540,610\n", rates},
		"margins":              {";clients;master (tps);patched (tps);\n;1;182;181;\n;64;540;610;\n", rates},
		"notes":                {"clients,master tps,patched tps,note\n1,182,181,\"warm, \"\"quiet\"\"\"\n64,540,610,\n", rates},
		"two lines of heads":   {",master,patched\nclients,tps,tps\n1,182,181\n64,540,610\n", rates},
		"counts as heads":      {"clients,1,64\nmaster tps,182,540\npatched tps,181,610\n", "182 540 181 610"},
		"percentages":          {"clients,master tps,patched tps,change\n1,182,181,-0.5%\n64,540,610,13%\n", rates},
		"dates":                {"date," + head + "2019-05-06,1,182,181\n2019-05-07,64,540,610\n", rates},
		"dates with slashes":   {"date," + head + "5/6/2019,1,182,181\n27/5/19,64,540,610\n", rates},
		"a merged head":        {",tps,\nclients,master,patched\n1,182,181\n64,540,610\n", rates},
		"a total":              {"run," + head + "a,1,182,181\nb,64,540,610\nTotal,65,722,791\n", rates + " 722 791"},
		"a tab in a cell":      {"query,master (ms),patched (ms)\nbig\tjoin,540,610\nscan,182,181\n", "540 610 182 181"},
		"moments":              {"date," + head + "2019-05-06 14:30:00,1,182,181\n2019-05-06 14:40:00,64,540,610\n", rates},
		"decimal commas":       {semicolons + "1;18,2;18,125\n64;1.054,5;1.061\n", "18.2 18.125 1054.5 1061"},
		"three decimals":       {"query;master (ms);patched (ms)\nq1;12,345;10,125\n", "12.345 10.125"},
		"points for thousands": {semicolons + "1;950;980\n64;985;1.113\n", "950 980 985 1113"},
		"points for millions":  {semicolons + "1;18.210;18.175\n64;1.054.000;1.161.000\n", "18210 18175 1054000 1161000"},
		"commas for thousands": {semicolons + "64;985;1,113\n", "985 1113"},
		"another measure":      {"build;tps;latency (ms)\nmaster;985;1.015\npatched;990;1.011\n", "985 1.015 990 1.011"},
		"durations":            {"clients;master time;patched time\n1;01:12,5;01:00,4\n2000;1:12:00;1:00:00\n", "72.5 60.4 4320 3600"},
		"no leading zero":      {"query,master (ms),patched (ms)\nq1,.54,.61\n", "0.54 0.61"},
		"a monitor's log":      {"time,tps\n2019-05-06 14:30:00,540\n2019-05-06 14:30:01,610\n", ""},
		"no sheet":             {"Throughput, in tps\nmaster: 12,345\npatched: 13,456\n", "12345 13456"},
	} {
		for place, m := range placings("", c.table) {
			var got []string
			for _, r := range parser.Parse(m).Results {
				got = append(got, strconv.FormatFloat(r.Value, 'f', -1, 64))
				if text := m.Text(r.Span); strings.Trim(text, "0123456789.,:") != "" || strings.Trim(text, ",") != text {
					t.Errorf("%s, %s: %v points to %q", name, place, r.Value, text)
				}
			}
			if strings.Join(got, " ") != c.want {
				t.Errorf("%s, %s: got %v, want %s", name, place, got, c.want)
			}
		}
	}
}

func TestAnAmbiguousSeparatorAccusesNobody(t *testing.T) {
	const head = "clients;master tps;patched tps\n"
	for _, c := range []struct {
		table  string
		amount int
		want   verify.Verdict
	}{
		{head + "64;985;1.113\n", 13, verify.Supported},
		{head + "64;985;1.113\n", 40, verify.Unverifiable},
		{head + "64;985,0;1.113\n", 40, verify.Overstated},
		{head + "64;1.985;2.243\n", 40, verify.Overstated}, // the ratio is the same either way
		{head + "1.0;182.0;181.0\n64.0;540.0;610.0\n", 40, verify.Overstated},
		{head + "64;985;1,113\n", 40, verify.Overstated},
		{"clients | master tps | patched tps\n64 | 985 | 1.113\n", 13, verify.Supported},
		{"64 clients:\nmaster: 985 tps\npatched: 1.113 tps\n", 13, verify.Unverifiable},
		{"64 clients:\nmaster: 2 tps\npatched: 2,260 tps\n", 13, verify.Unverifiable},
	} {
		for place, m := range placings(fmt.Sprintf("At 64 clients the patch is %d%% faster.", c.amount), c.table) {
			if got := verify.Check(parser.Parse(m)).Judgements; len(got) != 1 || got[0].Verdict != c.want {
				t.Errorf("%q, %s, %d%%: got %v, want %s", c.table, place, c.amount, got, c.want)
			}
		}
	}
}

func TestWhatCSVWritesIsReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		rows, want := [][]string{{"clients", "master, tps", "patched, tps"}}, []string{}
		for i := range 1 + random.IntN(6) {
			row, size, decimals := []string{strconv.Itoa(1 << (2 * i))}, float64(int(100)<<random.IntN(12)), random.IntN(3)
			for range 2 {
				row = append(row, strconv.FormatFloat(size*(1+random.Float64()), 'f', decimals, 64))
			}
			rows, want = append(rows, row), append(want, row[1:]...)
		}
		var table strings.Builder
		out := csv.NewWriter(&table)
		out.Comma = rune(",;\t"[random.IntN(3)])
		if err := out.WriteAll(rows); err != nil {
			t.Fatal(err)
		}
		for place, m := range placings("", table.String()) {
			var got []string
			for _, r := range parser.Parse(m).Results {
				got = append(got, m.Text(r.Span))
			}
			if !slices.Equal(got, want) {
				t.Fatalf("%s: got %v of\n%s", place, got, &table)
			}
		}
	}
}

func FuzzSheet(f *testing.F) {
	f.Add("1,\"1\"\"8\n2\", 181\n,,\n64;.5\t01:12,5")
	f.Fuzz(func(t *testing.T, rows string) {
		for _, separator := range []string{",", ";", "\t"} {
			for _, m := range placings("", strings.Join([]string{"clients", "master tps", "patched tps\n"}, separator)+rows) {
				for _, r := range parser.Parse(m).Results {
					if !strings.ContainsAny(m.Text(r.Span), "0123456789") {
						t.Errorf("%v points to %q", r.Value, m.Text(r.Span))
					}
				}
			}
		}
	})
}
