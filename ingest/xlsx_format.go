package ingest

import (
	"math"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
	"github.com/xuri/nfp"
)

// A numberFormat is what a cell's format says of its value, as against how to draw it.
type numberFormat struct {
	date, clock, meridiem bool
	decimals              int
	exponent              int    // of ten: 2 for a percentage, -3 for a figure in thousands
	suffix                string // a unit
}

// builtInFormats are those that a file names by number alone, and that say something of the value.
var builtInFormats = map[string]string{
	"2": "0.00", "4": "0.00", "39": "0.00", "40": "0.00", "43": "0.00", "9": "0%", "10": "0.00%",
	"14": "d", "15": "d", "16": "d", "17": "d", "22": "d", "30": "d", "31": "d", "57": "d", "58": "d",
	"18": "h AM/PM", "19": "h AM/PM", "20": "h", "21": "h", "32": "h", "33": "h", "45": "h", "46": "h", "47": "h",
}

func parseFormat(code string) (f numberFormat) {
	parser := nfp.NumberFormatParser()
	sections := parser.Parse(code)
	if len(sections) == 0 {
		return f
	}
	var digits, fraction, month bool
	for _, t := range sections[0].Items {
		switch value := strings.ToLower(t.TValue); t.TType {
		case nfp.TokenTypeDateTimes, nfp.TokenTypeElapsedDateTimes:
			meridiem := strings.Contains(value, "/")
			f.meridiem, month = f.meridiem || meridiem, month || !meridiem && strings.Contains(value, "m")
			f.date = f.date || strings.ContainsAny(value, "yd")
			f.clock = f.clock || strings.ContainsAny(value, "hs") || t.TType == nfp.TokenTypeElapsedDateTimes
		case nfp.TokenTypeDecimalPoint:
			fraction = true
		case nfp.TokenTypeZeroPlaceHolder, nfp.TokenTypeHashPlaceHolder, nfp.TokenTypeDigitalPlaceHolder, nfp.TokenTypeGeneral:
			if digits, f.suffix = true, ""; fraction && t.TType == nfp.TokenTypeZeroPlaceHolder {
				f.decimals += len(value)
			}
		case nfp.TokenTypeExponential:
			return numberFormat{}
		case nfp.TokenTypePercent, nfp.TokenTypeThousandsSeparator, nfp.TokenTypeLiteral:
			if t.TType == nfp.TokenTypePercent {
				f.exponent = 2
			}
			if digits {
				f.suffix += t.TValue
			}
		}
	}
	unit := strings.TrimLeft(f.suffix, ",") // each comma after the digits divides by a thousand
	f.exponent, f.suffix = f.exponent-3*(len(f.suffix)-len(unit)), unit
	f.date = f.date || month && !f.clock
	return f
}

// text writes a cell's stored number.
func (f numberFormat) text(stored string, since1904 bool) string {
	const day = 24 * 60 * 60
	value, err := strconv.ParseFloat(strings.TrimSpace(stored), 64)
	switch {
	case err != nil || math.IsNaN(value) || math.IsInf(value, 0):
		return stored
	case f.date || f.meridiem:
		moment, err := excelize.ExcelDateToTime(value, since1904)
		if err != nil {
			return "#DATE"
		}
		if !f.date {
			return moment.Format("3:04:05 PM")
		}
		return dateText(moment)
	case f.clock:
		return durationText(value * day)
	}
	return numberText(value*math.Pow10(f.exponent), f.decimals) + f.suffix
}
