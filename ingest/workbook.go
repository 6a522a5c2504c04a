package ingest

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
)

// Limits of a workbook, far above any table of results.
const (
	maxWorkbook     = 16 << 20 // unpacked
	maxSheets       = 100
	maxSheetRows    = 100_000
	maxSheetColumns = 1000
)

var (
	errNoWorkbook   = errors.New("this office file is not an .xlsx or .ods spreadsheet; save it as one, or as text")
	errWorkbookSize = fmt.Errorf("the spreadsheet unpacks to more than the limit of %d MB", maxWorkbook>>20)
	errSheets       = fmt.Errorf("the spreadsheet has more than the limit of %d sheets", maxSheets)
	errSheetExtent  = fmt.Errorf("a sheet has cells past the limit of %d rows or %d columns", maxSheetRows, maxSheetColumns)
	errSheetText    = fmt.Errorf("the spreadsheet's cells fill more than the limit of %d MB", maxText>>20)
)

var officeMember = regexp.MustCompile(`^(\[Content_Types\]\.xml|mimetype|(content|styles|meta|settings)\.xml)$` +
	`|^(_rels|docProps|xl|word|ppt|Configurations2|Thumbnails)/|^META-INF/manifest\.xml$`)

// isOffice reports whether a zip archive is an office program's file, by the name of its first member.
func isOffice(head []byte) bool {
	const lengthAt, nameAt = 26, 30
	if !isZip(head) || len(head) < nameAt {
		return false
	}
	end := nameAt + int(binary.LittleEndian.Uint16(head[lengthAt:]))
	return officeMember.Match(head[nameAt:min(end, len(head))])
}

// readWorkbook reads a spreadsheet that came without a mail as one.
func (u *unpacker) readWorkbook(name string, r io.Reader) {
	content, err := io.ReadAll(io.LimitReader(r, maxWorkbook+1))
	if err != nil {
		u.fail(readProblem(name, err))
		return
	}
	text, size, err := workbookText(content)
	switch u.expanded += int64(size); {
	case err != nil:
		u.fail(problem(name, "%v", err))
	case text == "":
		u.fail(problem(name, "the spreadsheet is empty"))
	default:
		m := &Message{Body: text}
		m.identify()
		u.emit(Item{Source: name, decoded: m}, nil)
	}
}

// workbookText returns each sheet of an .xlsx or .ods file as its name and then rows of tab-separated cells.
// The size is of what was unpacked or written, to be counted against the limits of the file that holds it.
func workbookText(content []byte) (text string, size int, err error) {
	if len(content) > maxWorkbook {
		return "", 0, errWorkbookSize
	}
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return "", 0, errors.New("it is cut short or corrupt: the zip index is missing")
	}
	has := func(name string) bool {
		return slices.ContainsFunc(archive.File, func(f *zip.File) bool { return f.Name == name })
	}
	if !has("xl/workbook.xml") && !has("content.xml") {
		return "", 0, errNoWorkbook
	}
	for _, f := range archive.File { // archive/zip holds a member to its stated size
		if size += int(min(f.UncompressedSize64, maxWorkbook+1)); size > maxWorkbook {
			return "", 0, errWorkbookSize
		}
	}
	book := &workbook{room: maxText}
	if has("content.xml") {
		err = book.readODS(archive)
	} else {
		err = book.readXLSX(archive, content)
	}
	if size = max(size, maxText-int(max(0, book.room))); err != nil {
		return "", size, err
	}
	return toUTF8(book.text.Bytes(), ""), size, nil
}

func corruptWorkbook(cause any) error { return fmt.Errorf("the spreadsheet is corrupt: %.200v", cause) }

// A workbook collects the text of its sheets.
type workbook struct {
	text   bytes.Buffer
	sheets int
	room   allowance
}

type sheet struct {
	name  string
	cells grid
	spans []span
}

func (w *workbook) put(s *sheet, row, column int, text string) error {
	switch {
	case text == "":
	case row >= maxSheetRows || column >= maxSheetColumns:
		return errSheetExtent
	case !s.cells.set(row, column, text, &w.room):
		return errSheetText
	}
	return nil
}

// add writes a sheet without its empty margins. Empty rows become one blank line, since they part tables.
func (w *workbook) add(s *sheet) error {
	if w.sheets++; w.sheets > maxSheets {
		return errSheets
	}
	if !s.cells.spread(s.spans, &w.room) {
		return errSheetText
	}
	if len(s.cells) == 0 {
		return nil
	}
	margin := maxSheetColumns
	for _, row := range s.cells {
		if first := slices.IndexFunc(row, func(text string) bool { return text != "" }); first >= 0 {
			margin = min(margin, first)
		}
	}
	if w.text.Len() > 0 {
		w.text.WriteByte('\n')
	}
	w.text.WriteString(oneLine(s.name) + "\n")
	for i, row := range s.cells {
		if len(row) > 0 {
			w.text.WriteString(strings.Join(row[margin:], "\t") + "\n")
		} else if i > 0 && len(s.cells[i-1]) > 0 {
			w.text.WriteByte('\n')
		}
	}
	return nil
}
