package sheet

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"judge/internal/base/message"
	"judge/internal/base/testenv"
)

// workbookParts is the content of an xlsx file, whose sheets all have the same rows.
type workbookParts struct {
	rows, afterRows, strings, styles string
	extraSheets                      int
}

func (p workbookParts) zip() []byte {
	const relations = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	const space = ` xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main" xmlns:r="` + relations + `">`
	relation := func(id, kind, target string) string {
		return fmt.Sprintf(`<Relationship Id="%s" Type="%s/%s" Target="%s"/>`, id, relations, kind, target)
	}
	var sheets strings.Builder
	for i := range p.extraSheets + 1 {
		fmt.Fprintf(&sheets, `<sheet name="S%d" sheetId="%d" r:id="a"/>`, i, i+1)
	}
	const list = `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">`
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for name, content := range map[string]string{
		"_rels/.rels":     list + relation("a", "officeDocument", "xl/workbook.xml") + "</Relationships>",
		"xl/workbook.xml": "<workbook" + space + "<sheets>" + sheets.String() + "</sheets></workbook>",
		"xl/_rels/workbook.xml.rels": list + relation("a", "worksheet", "/xl/worksheets/sheet1.xml") +
			relation("b", "sharedStrings", "sharedStrings.xml") + relation("c", "styles", "styles.xml") + "</Relationships>",
		"xl/worksheets/sheet1.xml": "<worksheet" + space + "<sheetData>" + p.rows + "</sheetData>" + p.afterRows + "</worksheet>",
		"xl/sharedStrings.xml":     "<sst" + space + p.strings + "</sst>",
		"xl/styles.xml":            "<styleSheet" + space + p.styles + "</styleSheet>",
	} {
		entry, _ := writer.Create(name)
		_, _ = io.WriteString(entry, content)
	}
	writer.Close()
	return archive.Bytes()
}

// numbered repeats a pattern, with each # replaced by 1, 2, and so on.
func numbered(count int, pattern string) string {
	var text strings.Builder
	for i := range count {
		text.WriteString(strings.ReplaceAll(pattern, "#", fmt.Sprint(i+1)))
	}
	return text.String()
}

func refusalID(err error) string {
	refusal, _ := errors.AsType[message.Message](err)
	return refusal.ID
}

func TestFarColumnsTakeNoMemory(t *testing.T) {
	file := workbookParts{rows: numbered(500, `<row r="#"><c r="A#"><v>#</v></c><c r="XFD#"><v>1</v></c></row>`)}.zip()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	tables, err := Read(file, "")
	runtime.ReadMemStats(&after)
	if err != nil {
		t.Fatal(err)
	}
	if used := (after.TotalAlloc - before.TotalAlloc) >> 20; used > 10 {
		t.Errorf("reading 500 rows took %d MiB", used)
	}
	if rows := tables[0]; len(rows) != 500 || rows[499][0] != "500" {
		t.Errorf("got %d rows that end in %q, want 500", len(rows), rows[len(rows)-1])
	}
}

func TestCellsAreReadAsTheyWereTyped(t *testing.T) {
	for cell, want := range map[string]string{
		`<c><v>202312345671</v></c>`:                    "202312345671",
		`<c><v>2.02312345671E+11</v></c>`:               "202312345671",
		`<c><v>20260001.0</v></c>`:                      "20260001",
		`<c><v>1234567890123450000</v></c>`:             "1.23456789012345E+18",
		`<c><v>1234567890123456789</v></c>`:             "1234567890123456789",
		`<c s="1"><v>260001</v></c>`:                    "00260001",
		`<c s="2"><v>202612345</v></c>`:                 "2026-12345",
		`<c s="3"><v>42</v></c>`:                        "S0042",
		`<c s="4"><v>20260001</v></c>`:                  "20260001",
		`<c s="5"><v>202312345671</v></c>`:              "202312345671",
		`<c t="str"><f>A2</f><v>007</v></c>`:            "007",
		`<c t="s"><v>0</v></c>`:                         "山田 太郎",
		`<c t="inlineStr"><is><t>a_x000D_</t></is></c>`: "a\r",
	} {
		tables, err := Read(workbookParts{
			rows:    "<row>" + cell + "</row>",
			strings: `<si><r><t xml:space="preserve">山田 </t></r><r><t>太郎</t></r><rPh sb="0" eb="2"><t>ヤマダ</t></rPh></si>`,
			styles: `<numFmts><numFmt numFmtId="164" formatCode="00000000"/><numFmt numFmtId="165" formatCode="0000\-00000"/>` +
				`<numFmt numFmtId="166" formatCode="&quot;S&quot;0000_ ;@"/></numFmts><cellStyleXfs><xf numFmtId="165"/></cellStyleXfs>` +
				`<cellXfs><xf numFmtId="0"/><xf numFmtId="164"/><xf numFmtId="165"/><xf numFmtId="166"/><xf numFmtId="3"/><xf numFmtId="11"/></cellXfs>`,
		}.zip(), "")
		if err != nil || tables[0][0][0] != want {
			t.Errorf("%s gave %q, %v; want %q", cell, tables, err, want)
		}
	}
}

func TestHiddenSheetsAreNotRead(t *testing.T) {
	book := excelize.NewFile()
	_, err := book.NewSheet("Old")
	err = errors.Join(err, book.SetCellStr("Sheet1", "B2", "new"), book.SetCellStr("Old", "A1", "old"), book.SetSheetVisible("Old", false))
	var file bytes.Buffer
	if err := errors.Join(err, book.Write(&file)); err != nil {
		t.Fatal(err)
	}
	if tables, err := Read(file.Bytes(), ""); fmt.Sprintf("%q", tables) != `[[[] ["" "new"]]]` {
		t.Errorf("got %q, %v", tables, err)
	}
}

func TestAnExportedWorkbookKeepsTextAsText(t *testing.T) {
	var file bytes.Buffer
	if err := WriteXLSX(&file, [][]Cell{Texts("007", "", "=1+1", "<a> & \x01"), nil, {{Number: 32.5, IsNumber: true}}}); err != nil {
		t.Fatal(err)
	}
	book, err := excelize.OpenReader(&file)
	if err != nil {
		t.Fatal(err)
	}
	rows, _ := book.GetRows("Sheet1")
	formula, _ := book.GetCellFormula("Sheet1", "C1")
	panes, _ := book.GetPanes("Sheet1")
	if len(rows) != 3 {
		t.Fatalf("the rows are %q, want 3", rows)
	}
	if got := fmt.Sprint(rows[0][:3], rows[2]); got != "[007  =1+1] [32.5]" {
		t.Errorf("the cells are %s", got)
	}
	if !strings.HasPrefix(rows[0][3], "<a> & ") {
		t.Errorf("text with markup became %q", rows[0][3])
	}
	if formula != "" {
		t.Errorf("a text became the formula %q", formula)
	}
	if !panes.Freeze {
		t.Error("the header is not frozen")
	}
}

// extremeFiles are within the limit of size, and each is read or refused as named.
var extremeFiles = []struct {
	name, refusal string
	file          func() []byte
}{
	{"a full class", "", func() []byte {
		cells := numbered(12, `<c r="B1" s="1" t="s"><v>#</v></c>`)
		return workbookParts{rows: numbered(MaxRows, `<row r="#" spans="1:12">`+cells+`</row>`), strings: numbered(4*MaxRows, "<si><t>student#@example.edu</t></si>")}.zip()
	}},
	{"far columns", "", func() []byte {
		return workbookParts{rows: numbered(MaxRows, `<row r="#"><c r="GR#"><v>#</v></c><c r="XFD#"><v>1</v></c></row>`)}.zip()
	}},
	{"a far empty row", "", workbookParts{rows: `<row r="1048576"><c r="A1048576" s="1"/></row>`}.zip},
	{"a far row", "roster.far-row", workbookParts{rows: `<row r="1048576"><c><v>1</v></c></row>`}.zip},
	{"a merged sheet", "", workbookParts{rows: `<row><c><v>1</v></c></row>`, afterRows: `<mergeCells><mergeCell ref="A1:XFD1048576"/></mergeCells>`}.zip},
	{"many sheets", "roster.many-sheets", workbookParts{extraSheets: 5000}.zip},
	{"many long sheets", "roster.too-much", workbookParts{rows: `<row r="20000"><c><v>1</v></c></row>`, extraSheets: 99}.zip},
	{"many strings", "roster.too-much", func() []byte { return workbookParts{strings: strings.Repeat("<si/>", 3<<20)}.zip() }},
	{"many styles", "roster.too-much", func() []byte {
		return workbookParts{styles: "<cellXfs>" + strings.Repeat("<xf/>", 3<<20) + "</cellXfs>"}.zip()
	}},
	{"many attributes", "roster.too-much", func() []byte { return workbookParts{rows: "<row" + strings.Repeat(` a=""`, 1<<20) + "/>"}.zip() }},
	{"many elements with attributes", "roster.too-much", func() []byte {
		return workbookParts{rows: strings.Repeat("<row"+strings.Repeat(` a=""`, 1000)+"/>", 4000)}.zip()
	}},
	{"deep nesting", "roster.too-much", func() []byte { return workbookParts{rows: strings.Repeat("<a>", 4<<20)}.zip() }},
	{"a long string used often", "roster.too-much", func() []byte {
		return workbookParts{rows: strings.Repeat(`<row><c t="s"><v>0</v></c></row>`, MaxRows), strings: "<si><t>" + strings.Repeat("a", 30_000) + "</t></si>"}.zip()
	}},
	{"a zip bomb", "roster.too-much", func() []byte {
		return workbookParts{rows: strings.Repeat(strings.Repeat(" ", 1<<15)+"<row/>", 1<<10)}.zip()
	}},
	{"a string that is missing", "roster.unreadable", workbookParts{rows: `<row><c t="s"><v>7</v></c></row>`}.zip},
	{"a million columns", "roster.long-row", func() []byte { return bytes.Repeat([]byte("a,"), 1<<20) }},
	{"a million lines", "roster.far-row", func() []byte { return bytes.Repeat([]byte("a\n"), 1<<20) }},
	{"a million empty rows", "", func() []byte { return bytes.Repeat([]byte(",\n"), 1<<20) }},
	{"wide lines", "", func() []byte { return bytes.Repeat([]byte(strings.Repeat(",", 199)+"a\n"), MaxRows) }},
}

func TestExtremeFilesAreReadOrRefusedWithTheCause(t *testing.T) {
	testenv.Slow(t)
	for _, c := range extremeFiles {
		if _, err := Read(c.file(), ""); refusalID(err) != c.refusal {
			t.Errorf("%s: want %q, got %v", c.name, c.refusal, err)
		}
	}
}

func BenchmarkRead(b *testing.B) {
	for _, c := range extremeFiles {
		b.Run(c.name, func(b *testing.B) {
			file := c.file()
			for b.Loop() {
				_, _ = Read(file, "")
			}
		})
	}
}

func BenchmarkWriteAGradebook(b *testing.B) {
	for _, students := range []int{3000, MaxRows} {
		rows := make([][]Cell, students)
		for r := range rows {
			rows[r] = Texts(fmt.Sprint(20260000+r), "Name", "login", "email")
			for c := range 100 {
				rows[r] = append(rows[r], Cell{Number: float64(r*c*7919%10000) / 100, IsNumber: true})
			}
		}
		for name, write := range map[string]func(io.Writer, [][]Cell) error{"csv": WriteCSV, "xlsx": WriteXLSX} {
			b.Run(fmt.Sprint(name, "-", students), func(b *testing.B) {
				for b.Loop() {
					if err := write(io.Discard, rows); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
