package ingest

import (
	"archive/zip"
	"cmp"
	"encoding/xml"
	"errors"
	"maps"
	"path"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// An xlsxSurvey is what must be known before excelize reads a file. That would hold a whole row in memory, whatever
// its size, takes broken XML for a sheet's end, and finds merged cells and formats only by filling every gap in a sheet.
type xlsxSurvey struct {
	sheets map[string]string // a sheet's name to the id of its part
	parts  map[string]string // that id to the part's file name
	spans  map[string][]span // by that file name

	cells   map[string]map[place]xlsxCell // by that name too; those that hold a number or a truth value
	codes   map[string]string             // a number format's id to its code
	formats map[string]numberFormat       // by that id, once parsed
	styles  []string                      // the id of each style's number format

	since1904                bool
	widestRow, longestString int
}

type place struct{ row, column int }

type xlsxCell struct {
	style int
	truth bool
}

// values returns a function that writes what is stored in a cell of some part.
func (s *xlsxSurvey) values(part string) func(place, string) string {
	return func(at place, stored string) string {
		c, ok := s.cells[part][at]
		switch {
		case !ok:
			return stored
		case c.truth:
			return strings.ToUpper(strconv.FormatBool(stored == "1"))
		}
		return s.format(c.style).text(stored, s.since1904)
	}
}

func (s *xlsxSurvey) format(style int) numberFormat {
	if style < 0 || style >= len(s.styles) {
		return numberFormat{}
	}
	id := s.styles[style]
	if _, ok := s.formats[id]; !ok {
		s.formats[id] = parseFormat(s.codes[id])
	}
	return s.formats[id]
}

// A cursor follows the cells of a sheet, which need not say where they stand.
type cursor struct {
	row, column int // from 1
	cell        xml.StartElement
}

func (c *cursor) enterRow(e xml.StartElement) {
	stated, _ := strconv.Atoi(xmlAttribute(e, "r")) // absent means the next
	c.row, c.column = cmp.Or(stated, c.row+1), 0
}

func (c *cursor) enterCell(e xml.StartElement) {
	c.column, c.cell = c.column+1, e
	if stated, _, err := excelize.CellNameToCoordinates(xmlAttribute(e, "r")); err == nil {
		c.column = stated
	}
}

func (s *xlsxSurvey) noteValue(part string, c cursor) {
	kind := xmlAttribute(c.cell, "t")
	if kind != "" && kind != "n" && kind != "b" {
		return
	}
	if s.cells[part] == nil {
		s.cells[part] = map[place]xlsxCell{}
	}
	style, _ := strconv.Atoi(xmlAttribute(c.cell, "s")) // absent means the first
	s.cells[part][place{c.row - 1, c.column - 1}] = xlsxCell{style, kind == "b"}
}

func surveyXLSX(archive *zip.Reader) (*xlsxSurvey, error) {
	s := &xlsxSurvey{
		sheets: map[string]string{}, parts: map[string]string{}, spans: map[string][]span{},
		cells: map[string]map[place]xlsxCell{}, codes: maps.Clone(builtInFormats), formats: map[string]numberFormat{},
	}
	for _, f := range archive.File {
		// A picture is no XML, and its first bytes end the survey of it.
		if err := s.member(f); err != nil && (strings.HasSuffix(f.Name, ".xml") || errors.Is(err, errLongFormat)) {
			return nil, corruptWorkbook(err)
		}
	}
	if s.widestRow*s.longestString > maxText {
		return nil, errSheetText
	}
	return s, nil
}

var errLongFormat = errors.New("a number format is longer than Excel allows")

func (s *xlsxSurvey) member(f *zip.File) error {
	const longestFormat = 255
	content, err := f.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	var at cursor
	cells, stringAt, list := 0, int64(0), ""
	return eachToken(content, func(d *xml.Decoder, token xml.Token) error {
		if end, ok := token.(xml.EndElement); ok && end.Name.Local == "si" {
			s.longestString = max(s.longestString, int(d.InputOffset()-stringAt))
		}
		switch e, _ := token.(xml.StartElement); e.Name.Local {
		case "sheet":
			s.sheets[xmlAttribute(e, "name")] = xmlAttribute(e, "id")
		case "Relationship":
			if f.Name == "xl/_rels/workbook.xml.rels" {
				s.parts[xmlAttribute(e, "Id")] = partName(xmlAttribute(e, "Target"))
			}
		case "mergeCell":
			if merged, ok := spanOf(xmlAttribute(e, "ref")); ok {
				s.spans[f.Name] = append(s.spans[f.Name], merged)
			}
		case "numFmt":
			if max(len(xmlAttribute(e, "formatCode")), len(xmlAttribute(e, "formatCode16"))) > 4*longestFormat {
				return errLongFormat
			}
			if list == "numFmts" {
				s.codes[xmlAttribute(e, "numFmtId")] = xmlAttribute(e, "formatCode")
			}
		case "numFmts", "cellStyleXfs", "cellXfs", "dxfs":
			list = e.Name.Local
		case "xf":
			if list == "cellXfs" {
				s.styles = append(s.styles, xmlAttribute(e, "numFmtId"))
			}
		case "workbookPr":
			if since1904, _ := strconv.ParseBool(xmlAttribute(e, "date1904")); since1904 {
				s.since1904 = true
			}
		case "v":
			s.noteValue(f.Name, at)
		case "si":
			stringAt = d.InputOffset()
		case "row":
			cells = 0
			at.enterRow(e)
		case "c":
			cells++
			at.enterCell(e)
			s.widestRow = max(s.widestRow, cells)
		}
		return nil
	})
}

func partName(target string) string {
	if path.IsAbs(target) {
		return path.Clean(target)[1:]
	}
	return path.Join("xl", target)
}

// spanOf reads a range such as "B1:C1".
func spanOf(ref string) (span, bool) {
	first, last, _ := strings.Cut(ref, ":")
	left, top, err := excelize.CellNameToCoordinates(first)
	right, bottom, lastErr := excelize.CellNameToCoordinates(last)
	inOrder := left <= right && top <= bottom
	return span{top - 1, left - 1, bottom - top + 1, right - left + 1}, err == nil && lastErr == nil && inOrder
}
