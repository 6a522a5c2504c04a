package ingest

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// An odsReader follows the content.xml of an OpenDocument spreadsheet, which has each cell's text as it is shown.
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
	text, columns := r.shown(), count(r.cell, "number-columns-repeated")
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
	shownNumber = regexp.MustCompile(`^-?\d([\d.,' ]*\d)?`)
	english     = strings.NewReplacer(",", "")
	continental = strings.NewReplacer(".", "", ",", ".", "'", "", " ", "")
)

// shown returns a cell's text. A number is shown in its author's locale, where "1.234" may be a thousand,
// so it is rewritten unless it reads as its value in English.
func (r *odsReader) shown() string {
	text, kind := cellText(r.text.String()), xmlAttribute(r.cell, "value-type")
	value, err := strconv.ParseFloat(xmlAttribute(r.cell, "value"), 64)
	if err != nil || kind != "float" && kind != "percentage" {
		return text
	}
	sign := ""
	if kind == "percentage" {
		value, sign = value*100, "%"
	}
	number := shownNumber.FindString(text)
	switch rewritten := continental.Replace(number); {
	case roundsFrom(english.Replace(number), value):
		return text
	case roundsFrom(rewritten, value):
		return rewritten + text[len(number):]
	}
	return tenDigits(value) + sign
}

func roundsFrom(number string, value float64) bool {
	shown, err := strconv.ParseFloat(number, 64)
	_, fraction, _ := strings.Cut(number, ".")
	return err == nil && math.Abs(shown-value) <= 0.501*math.Pow10(-len(fraction))
}
