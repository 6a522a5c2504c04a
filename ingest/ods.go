package ingest

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// An odsReader follows the content.xml of an OpenDocument spreadsheet.
type odsReader struct {
	book          *workbook
	isSpreadsheet bool
	sheet         *sheet
	row, column   int
	rows          int // how often this row stands
	cell          xml.StartElement
	text          strings.Builder
}

func (w *workbook) readODS(archive *zip.Reader) error {
	content, err := archive.Open("content.xml")
	if err != nil {
		return corruptWorkbook(err)
	}
	defer content.Close()
	r := &odsReader{book: w, sheet: &sheet{}}
	var refusal error
	err = eachToken(content, func(d *xml.Decoder, token xml.Token) error {
		switch token := token.(type) {
		case xml.StartElement:
			return r.start(d, token)
		case xml.CharData:
			r.text.Write(token)
		case xml.EndElement:
			refusal = r.end(token.Name.Local)
		}
		return refusal
	})
	switch {
	case refusal != nil:
		return refusal
	case err != nil && !errors.Is(err, errNoWorkbook):
		return corruptWorkbook(err)
	case !r.isSpreadsheet:
		return errNoWorkbook
	}
	return nil
}

// count reads how often something stands. Programs fill a sheet with an empty row that stands a million times.
func count(e xml.StartElement, attribute string) int {
	n, _ := strconv.Atoi(xmlAttribute(e, attribute)) // absent means once
	return min(max(n, 1), maxSheetRows+1)
}

func (r *odsReader) start(d *xml.Decoder, e xml.StartElement) error {
	switch e.Name.Local {
	case "spreadsheet":
		r.isSpreadsheet = true
	case "annotation", "frame", "shapes", "custom-shape", "tracked-changes", "dde-links":
		return d.Skip() // they hold text that is no cell's
	case "table":
		if !r.isSpreadsheet {
			return errNoWorkbook
		}
		r.sheet, r.row = &sheet{name: xmlAttribute(e, "name")}, 0
	case "table-row":
		r.rows, r.column = count(e, "number-rows-repeated"), 0
	case "table-cell", "covered-table-cell":
		r.cell = e
		r.text.Reset()
	case "p", "s", "tab", "line-break":
		r.text.WriteByte(' ')
	}
	return nil
}

func (r *odsReader) end(element string) error {
	switch element {
	case "table":
		finished := r.sheet
		r.sheet = &sheet{}
		return r.book.add(finished)
	case "table-row":
		r.row += r.rows
	case "covered-table-cell":
		r.column += count(r.cell, "number-columns-repeated")
	case "table-cell":
		return r.putCell()
	}
	return nil
}

func (r *odsReader) putCell() error {
	text, columns := r.value(), count(r.cell, "number-columns-repeated")
	tall, wide := count(r.cell, "number-rows-spanned"), count(r.cell, "number-columns-spanned")
	if text != "" && tall*wide > 1 {
		r.sheet.spans = append(r.sheet.spans, span{r.row, r.column, tall, wide})
	}
	for i := 0; text != "" && i < r.rows*columns; i++ {
		if err := r.book.put(r.sheet, r.row+i/columns, r.column+i%columns, text); err != nil {
			return err
		}
	}
	r.column += columns
	r.text.Reset()
	return nil
}

var (
	shownNumber = regexp.MustCompile(`^[-+−]?(\d(?:[\d.,'’ ]*\d)?)([eE][-+]?\d+)?(.*)`)
	isoDuration = regexp.MustCompile(`^(-?)P(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?$`)
)

// value writes a cell's value. Its text is as shown in its author's locale, and gives only the unit and the decimals.
func (r *odsReader) value() string {
	shown := oneLine(r.text.String())
	value, err := strconv.ParseFloat(xmlAttribute(r.cell, "value"), 64)
	switch kind := xmlAttribute(r.cell, "value-type"); {
	case strings.HasPrefix(shown, "#") && strings.Trim(shown, "#") != "" || strings.HasPrefix(shown, "Err:"):
		// a formula that failed, whose value is stored as 0
	case kind == "time" && !strings.HasSuffix(shown, "M"): // with AM or PM it is a time of day
		if seconds, ok := isoSeconds(xmlAttribute(r.cell, "time-value")); ok {
			return durationText(seconds)
		}
	case kind == "date":
		for _, layout := range []string{time.DateOnly, "2006-01-02T15:04:05"} {
			if moment, err := time.Parse(layout, xmlAttribute(r.cell, "date-value")); err == nil {
				return dateText(moment)
			}
		}
	case err == nil && kind == "percentage":
		return strings.TrimRight(asShown(value*100, shown), " %") + "%"
	case err == nil && kind == "float":
		return asShown(value, shown)
	}
	return shown
}

// asShown writes a value with the decimals and the unit that it is shown with, in thousands if it is shown so.
func asShown(value float64, shown string) string {
	m := shownNumber.FindStringSubmatch(shown)
	if m == nil || m[2] != "" {
		return numberText(value, 0)
	}
	digits, _ := strconv.ParseFloat(strings.Map(onlyDigits, m[1]), 64) // they are digits
	readings := []int{0}
	if mark := strings.LastIndexAny(m[1], ".,"); mark >= 0 {
		readings = append(readings, len(m[1])-1-mark)
	}
	for _, scaled := range []float64{value, value / 1e3, value / 1e6} {
		for _, decimals := range readings {
			if math.Abs(math.Abs(scaled)*math.Pow10(decimals)-digits) <= 0.501 {
				return numberText(scaled, decimals) + m[3]
			}
		}
	}
	return numberText(value, 0)
}

func onlyDigits(r rune) rune {
	if r < '0' || r > '9' {
		return -1
	}
	return r
}

// isoSeconds reads a duration such as PT01H12M00.5S.
func isoSeconds(duration string) (seconds float64, ok bool) {
	m := isoDuration.FindStringSubmatch(duration)
	if m == nil {
		return 0, false
	}
	for i, unit := range []float64{24 * 3600, 3600, 60, 1} {
		n, _ := strconv.ParseFloat(m[2+i], 64) // absent means none
		seconds += n * unit
	}
	if m[1] == "-" {
		seconds = -seconds
	}
	return seconds, true
}
