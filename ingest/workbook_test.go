package ingest_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"
)

const sheetsText = "Reads\nclients\ttps\ttps\nclients\told\tnew\n1\t18210.4\t0.3333333333\n\n\t8.1%\n\nNotes\ntwo lines\n"

func xlsxFile(t testing.TB) string {
	f := excelize.NewFile()
	thousands, err1 := f.NewStyle(&excelize.Style{NumFmt: 3})
	percent, err2 := f.NewStyle(&excelize.Style{NumFmt: 9})
	_, err3 := f.NewSheet("Empty")
	_, err4 := f.NewSheet("Notes")
	must(t, errors.Join(err1, err2, err3, err4, f.SetSheetName("Sheet1", "Reads")))
	for cell, value := range map[string]any{
		"B2": "clients", "C2": "tps", "C3": "old", "D3": "new", "B4": 1, "C4": 18210.4, "D4": 1.0 / 3, "C9": 0.081,
	} {
		must(t, f.SetCellValue("Reads", cell, value))
	}
	must(t, errors.Join(f.MergeCell("Reads", "B2", "B3"), f.MergeCell("Reads", "C2", "D2"),
		f.SetCellStyle("Reads", "C4", "C4", thousands), f.SetCellStyle("Reads", "C9", "C9", percent),
		f.SetCellValue("Notes", "A1", "two\nlines")))
	must(t, f.AddChartSheet("Chart", &excelize.Chart{Type: excelize.Line, Series: []excelize.ChartSeries{{Values: "Reads!$C$4:$D$4"}}}))
	out, err := f.WriteToBuffer()
	must(t, err)
	return out.String()
}

func xlsxOf(t testing.TB, worksheet, shared string) string {
	return zipped(t, "_rels/.rels", `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">`+
		`<Relationship Id="r" Target="xl/workbook.xml" `+
		`Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"/></Relationships>`,
		"xl/workbook.xml", `<workbook xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main" `+
			`xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships">`+
			`<sheets><sheet name="S" sheetId="1" r:id="r1"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels", `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">`+
			`<Relationship Id="r1" Target="worksheets/sheet1.xml"/></Relationships>`,
		"xl/sharedStrings.xml", `<sst xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><si><t>`+shared+"</t></si></sst>",
		"xl/worksheets/sheet1.xml", "<worksheet>"+worksheet+"</worksheet>")
}

func odsOf(t testing.TB, tables string) string {
	return zipped(t, "mimetype", "application/vnd.oasis.opendocument.spreadsheet",
		"content.xml", "<office:document-content><office:spreadsheet>"+tables+"</office:spreadsheet></office:document-content>")
}

func odsCell(attributes, text string) string {
	return "<table:table-cell " + attributes + "><text:p>" + text + "</text:p></table:table-cell>"
}

func odsRow(attributes string, cells ...string) string {
	return "<table:table-row " + attributes + ">" + strings.Join(cells, "") + "</table:table-row>"
}

func odsSheet(name string, rows ...string) string {
	return `<table:table table:name="` + name + `">` + strings.Join(rows, "") + "</table:table>"
}

func odsNumber(kind, value, text string) string {
	return odsCell(fmt.Sprintf("office:value-type=%q office:value=%q", kind, value), text)
}

func odsSheets() string {
	const empty, covered = "<table:table-cell/>", "<table:covered-table-cell/>"
	rest := odsCell(`table:number-columns-repeated="16380"`, "")
	return odsSheet("Reads", odsRow("", rest),
		odsRow("", empty, odsCell(`table:number-rows-spanned="2"`, "clients"), odsCell(`table:number-columns-spanned="2"`, "tps"), covered),
		odsRow("", empty, covered, odsCell("", "old<office:annotation><text:p>Why?</text:p></office:annotation>"), odsCell("", "new"), rest),
		odsRow("", empty, odsNumber("float", "1", "1"), odsNumber("float", "18210.4", "18,210"), odsNumber("float", "0.333333333333333", "")),
		odsRow(`table:number-rows-repeated="4"`, rest),
		odsRow("", odsCell(`table:number-columns-repeated="2"`, ""), odsNumber("percentage", "0.081", "8%")),
		odsRow(`table:number-rows-repeated="1048560"`, rest),
	) + odsSheet("Empty") + odsSheet("Notes", odsRow("", odsCell("", "two</text:p><text:p>lines")))
}

func TestSpreadsheets(t *testing.T) {
	for name, content := range map[string]string{"r.xlsx": xlsxFile(t), "r.ods": odsOf(t, odsSheets())} {
		equal(t, name, read(t, content).only(t).Body, sheetsText)
		equal(t, name+" in an archive", read(t, zipped(t, name, content)).only(t).Body, sheetsText)
		m := read(t, mimeMail(multipart("mixed", "b", attached(name, content), attached("all.zip", zipped(t, name, content))))).only(t)
		equal(t, name+" attached", m.Attachments[0].Text, sheetsText)
		equal(t, name+" in an attached archive", m.Attachments[2].Text, sheetsText)
	}
}

func TestNumbersOfAnotherLocale(t *testing.T) {
	for _, c := range []struct{ value, shown, want string }{
		{"1234", "1.234", "1234"}, {"1.234", "1,234", "1.2340"}, {"1.234", "1.234", "1.2340"},
		{"1234.56", "1 234,6 ms", "1234.56 ms"}, {"52000", "52k", "52k"}, {"120000", "###", "120000"},
		{"12", "12,00", "12.00"}, {"123456", "1,23E+05", "123456"}, {"-5", "(5)", "-5"}, {"0", "#DIV/0!", "#DIV/0!"},
	} {
		content := odsOf(t, odsSheet("S", odsRow("", odsNumber("float", c.value, c.shown))))
		equal(t, c.shown, read(t, content).only(t).Body, "S\n"+c.want+"\n")
	}
}

func TestTimesAndDatesOfODS(t *testing.T) {
	for _, c := range []struct{ kind, value, shown, want string }{
		{"time", "PT00H01M12.5S", "01:12,50", "0:01:12.5"}, {"time", "PT26H06M20S", "06:20", "26:06:20"},
		{"time", "PT14H30M00S", "2:30 PM", "2:30 PM"}, {"date", "2019-05-06", "06.05.19", "2019-05-06"},
		{"date", "2019-05-06T14:30:00", "06.05.", "2019-05-06 14:30:00"},
	} {
		cell := odsCell(fmt.Sprintf("office:value-type=%q office:%s-value=%q", c.kind, c.kind, c.value), c.shown)
		equal(t, c.shown, read(t, odsOf(t, odsSheet("S", odsRow("", cell)))).only(t).Body, "S\n"+c.want+"\n")
	}
}

func TestAFormatDoesNotChangeAValue(t *testing.T) {
	const day = 24 * 3600.0
	for _, c := range []struct {
		format string
		value  any
		want   string
	}{
		{"mm:ss.0", 3980.8 / day, "1:06:20.8"}, {"h:mm", 0.05, "1:12:00"}, {"[h]:mm:ss", 1.5, "36:00:00"}, {"[s]", 90 / day, "0:01:30"},
		{"h:mm AM/PM", 0.75, "6:00:00 PM"}, {"dd.mm.yy", 43591, "2019-05-06"}, {"mmm", 43591.5, "2019-05-06 12:00:00"},
		{"# ##0", 123456, "123456"}, {"#,##0", 1234.5, "1234.5"}, {"0.00", 12, "12.00"}, {"0.00E+00", 123456, "123456"},
		{"0%", 0.134, "13.4%"}, {"+0.0%;-0.0%", -0.05, "-5.0%"}, {"#,##0_);(#,##0)", -1200, "-1200"}, {"# ?/?", 1.5, "1.5"},
		{`0.0" ms"`, 12.34, "12.34 ms"}, {`0.0\ "ms"`, 12, "12.0 ms"}, {`0.0,"k"`, 52340, "52.34k"}, {`0.00"x"`, 1.5, "1.50x"},
		{"General", 1.113, "1.1130"}, {"General", 12345678901, "12345678901"}, {"0.00", "007", "007"}, {"General", true, "TRUE"},
	} {
		f := excelize.NewFile()
		style, err := f.NewStyle(&excelize.Style{CustomNumFmt: &c.format})
		must(t, errors.Join(err, f.SetCellValue("Sheet1", "B3", c.value), f.SetCellStyle("Sheet1", "B3", "B3", style)))
		out, err := f.WriteToBuffer()
		must(t, err)
		equal(t, c.format, read(t, out.String()).only(t).Body, "Sheet1\n"+c.want+"\n")
	}
}

func TestRefusedSpreadsheets(t *testing.T) {
	repeated := func(rows, columns int) string {
		cell := odsCell(fmt.Sprintf(`table:number-columns-repeated="%d"`, columns), "x")
		return odsOf(t, odsSheet("S", odsRow(fmt.Sprintf(`table:number-rows-repeated="%d"`, rows), cell)))
	}
	cells := func(rows string) string { return "<sheetData>" + rows + "</sheetData>" }
	const shared = `<c t="s"><v>0</v></c>`
	for _, c := range []struct{ name, content, cause string }{
		{"zip bomb", odsOf(t, strings.Repeat(megabyte, 17)), "16 MB"},
		{"repeated rows", repeated(1<<40, 1), "100000 rows"},
		{"repeated columns", repeated(1, 1<<40), "1000 columns"},
		{"repeated both ways", repeated(99999, 999), "32 MB"},
		{"many sheets", odsOf(t, strings.Repeat(odsSheet("S"), 101)), "100 sheets"},
		{"far cell", xlsxOf(t, cells(`<row r="1"><c r="XFD1"><v>1</v></c></row>`), ""), "1000 columns"},
		{"one string many times", xlsxOf(t, cells("<row>"+strings.Repeat(shared, 900)+"</row>"), megabyte), "32 MB"},
		{"broken sheet", xlsxOf(t, "<sheetData><row><c><v>1</v></c></row><row", ""), "corrupt"},
		{"broken content", odsOf(t, "<table:table>"), "corrupt"},
		{"cut short", xlsxFile(t)[:2000], "cut short"},
	} {
		t.Run(c.name, func(t *testing.T) {
			read(t, c.content).want(t, "", "input:", c.cause)
			r := read(t, mimeMail(multipart("mixed", "b", "\nText.", attached("r.x", c.content), attached("p", "+new"))))
			r.want(t, "a", "attachment r.x", c.cause)
			equal(t, "the rest", r.mails[0].Body+r.mails[0].Attachments[1].Text, "Text.\n+new")
		})
	}
	whole := xlsxOf(t, cells("<row>"+shared+`</row><row r="1048576"/>`)+`<mergeCell ref="A1:XFD1048576"/>`, "x")
	equal(t, "a sheet that is one merged cell", read(t, whole).only(t).Body, "S\nx\n")
}

func TestOtherOfficeFiles(t *testing.T) {
	for _, letter := range []string{
		zipped(t, "[Content_Types].xml", "<Types/>", "word/document.xml", "<document/>"),
		zipped(t, "mimetype", "application/vnd.oasis.opendocument.text", "content.xml", "<text><table/></text>"),
	} {
		read(t, letter).want(t, "", "not an .xlsx or .ods")
		equal(t, "text", read(t, mimeMail(multipart("mixed", "b", attached("l", letter)))).only(t).Attachments[0].Text, "")
	}
}

// The XML is fuzzed and not the file, whose checksums would refuse nearly every change.
func FuzzSheets(f *testing.F) {
	f.Add(odsSheets(), false)
	f.Add(`<sheetData><row r="2"><c r="B2" t="s"><v>0</v></c><c s="1"><v>1.5</v></c></row></sheetData><mergeCell ref="B2:C3"/>`, true)
	f.Fuzz(func(t *testing.T, source string, excel bool) {
		content := odsOf(t, source)
		if excel {
			content = xlsxOf(t, source, "x")
		}
		r := read(t, content)
		equal(t, "mails and problems", len(r.mails)+len(r.problems), 1)
		for _, m := range r.mails {
			equal(t, "clean text", utf8.ValidString(m.Body) && !strings.ContainsAny(m.Body, "\r\x00"), true)
		}
	})
}
