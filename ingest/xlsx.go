package ingest

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"io"

	"github.com/xuri/excelize/v2"
	"golang.org/x/net/html/charset"
)

// readXLSX leaves the cells to excelize.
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
		if err := w.readRows(file, s, found.values(part)); err != nil {
			return err
		}
		if err := w.add(s); err != nil {
			return err
		}
	}
	return nil
}

func (w *workbook) readRows(file *excelize.File, s *sheet, value func(place, string) string) error {
	rows, err := file.Rows(s.name)
	if err != nil {
		return corruptWorkbook(err)
	}
	defer rows.Close()
	for row := 0; rows.Next(); row++ {
		cells, err := rows.Columns(excelize.Options{RawCellValue: true})
		if err != nil {
			return corruptWorkbook(err)
		}
		if len(cells) > maxSheetColumns {
			return errSheetExtent
		}
		for column, stored := range cells {
			if err := w.put(s, row, column, oneLine(value(place{row, column}, stored))); err != nil {
				return err
			}
		}
	}
	if err := rows.Error(); err != nil {
		return corruptWorkbook(err)
	}
	return nil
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
