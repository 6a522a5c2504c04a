package ingest

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"path"
	"strings"

	"github.com/xuri/excelize/v2"
	"golang.org/x/net/html/charset"
)

// readXLSX leaves the cells and their number formats to excelize.
func (w *workbook) readXLSX(archive *zip.Reader, content []byte) (err error) {
	found, err := surveyXLSX(archive)
	if err != nil {
		return err
	}
	// excelize trusts a file's indexes, and one bad attachment must not stop an archive.
	defer func() {
		if cause := recover(); cause != nil {
			err = corruptWorkbook(cause)
		}
	}()
	limits := excelize.Options{UnzipSizeLimit: maxWorkbook, UnzipXMLSizeLimit: maxWorkbook} // so it writes no file
	file, err := excelize.OpenReader(bytes.NewReader(content), limits)
	if err != nil {
		return corruptWorkbook(err)
	}
	defer file.Close()
	read := map[string]bool{}
	for _, name := range file.GetSheetList() {
		part := found.parts[found.sheets[name]]
		if read[part] {
			return corruptWorkbook("two sheets have the same cells")
		}
		read[part] = true
		s := &sheet{name: name, spans: found.spans[part]}
		if err := w.readRows(file, s); err != nil {
			return err
		}
		if err := w.add(s); err != nil {
			return err
		}
	}
	return nil
}

func (w *workbook) readRows(file *excelize.File, s *sheet) error {
	rows, err := file.Rows(s.name)
	if err != nil {
		return corruptWorkbook(err)
	}
	defer rows.Close()
	for row := 0; rows.Next(); row++ {
		cells, err := rows.Columns()
		if err != nil {
			return corruptWorkbook(err)
		}
		if len(cells) > maxSheetColumns {
			return errSheetExtent
		}
		for column, text := range cells {
			if err := w.put(s, row, column, cellText(text)); err != nil {
				return err
			}
		}
	}
	if err := rows.Error(); err != nil {
		return corruptWorkbook(err)
	}
	return nil
}

// An xlsxSurvey is what must be known before excelize reads a file. That would hold a whole row in memory, whatever
// its size, takes broken XML for a sheet's end, and finds merged cells only by filling every gap in a sheet.
type xlsxSurvey struct {
	sheets map[string]string // a sheet's name to the id of its part
	parts  map[string]string // that id to the part's file name
	spans  map[string][]span // by that file name

	widestRow, longestString int
}

func surveyXLSX(archive *zip.Reader) (*xlsxSurvey, error) {
	s := &xlsxSurvey{sheets: map[string]string{}, parts: map[string]string{}, spans: map[string][]span{}}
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
	cells, stringAt := 0, int64(0)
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
		case "si":
			stringAt = d.InputOffset()
		case "row":
			cells = 0
		case "c":
			cells++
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

func eachToken(r io.Reader, visit func(*xml.Decoder, xml.Token) error) error {
	d := xml.NewDecoder(r)
	d.CharsetReader = charset.NewReaderLabel
	for {
		token, err := d.Token()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = visit(d, token)
		}
		if err != nil {
			return err
		}
	}
}

func xmlAttribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}
