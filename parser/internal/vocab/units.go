package vocab

import (
	_ "embed"
	"strconv"
	"strings"
)

// A Unit is a unit of measure under its usual spelling.
type Unit struct {
	Name   string
	Class  Class   // Throughput, Time or OtherMetric
	Factor float64 // what a prefix in the spelling multiplies by: 1000 for ktps
	Common float64 // seconds, or events or bytes a second, in one unit; 0 if there is no such figure
}

//go:embed units.tsv
var unitTable string

func (d dictionary) indexUnits() {
	classes := map[string]Class{"throughput": Throughput, "time": Time, "other": OtherMetric}
	for _, line := range records(unitTable) {
		f := strings.Split(line, "\t")
		unit := &Unit{Name: f[0], Class: classes[f[1]], Factor: fraction(f[2]), Common: fraction(f[3])}
		for _, phrase := range spellings(f[4]) {
			d.term(strings.ReplaceAll(phrase, "/", " / ")).Unit = unit
		}
	}
}

func fraction(s string) float64 {
	top, bottom, ok := strings.Cut(s, "/")
	v, err := strconv.ParseFloat(top, 64)
	if err != nil {
		panic("units.tsv: " + err.Error())
	}
	if ok {
		return v / fraction(bottom)
	}
	return v
}

// UnitNamed returns the unit with a one-word spelling, or nil.
func UnitNamed(word string) *Unit {
	if w := known[word]; w != nil && len(w.Words) == 1 {
		return w.Unit
	}
	return nil
}

// Rate returns the unit for a count of things in a span of time, such as "rows/s".
func Rate(things string, per *Unit) *Unit {
	return &Unit{Name: things + "/" + per.Name, Class: Throughput, Factor: 1, Common: 1 / per.Common}
}

// Counts returns what a rate is of, so that rates in MB/s and GiB/s are of one thing and those in IOPS of another.
func (u *Unit) Counts() string {
	if strings.HasSuffix(u.Name, "B/s") || strings.HasSuffix(u.Name, "bit/s") {
		return "bytes"
	}
	things, _, _ := strings.Cut(u.Name, "/")
	return things
}
