package sheet

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strconv"
	"strings"

	"judge/internal/base/message"
)

// The limits on the XML of a workbook, all parts together. An item is a tag, an attribute or a text.
const (
	maxSheets   = 100
	maxXMLBytes = 16 << 20
	maxXMLItems = 2_500_000
)

var errMalformed = errors.New("not a well-formed workbook")

// workbook reads the values of an xlsx file. Excelize is not used for this because it loads a file's strings and
// styles whole, and fills each row out to its last column, so that a small file can take gigabytes.
type workbook struct {
	parts map[string]*zip.File
	// bytesLeft and itemsLeft are what remains of the limits on XML.
	bytesLeft uint64
	itemsLeft int

	sharedStrings []string
	// formats has each style's number format.
	formats []digitFormat
}

func readWorkbook(raw []byte, into *collector) error {
	book, main, err := openWorkbook(raw)
	if err != nil {
		return err
	}
	related, err := book.relations(main)
	if err != nil {
		return err
	}
	sheets, err := book.visibleSheets(main)
	if err != nil {
		return err
	}
	if err := book.readSharedStrings(related.byKind["sharedStrings"]); err != nil {
		return err
	}
	if err := book.readFormats(related.byKind["styles"]); err != nil {
		return err
	}
	for _, id := range sheets {
		into.startTable()
		if err := book.readSheet(related.byID[id], into); err != nil {
			return err
		}
	}
	return nil
}

// openWorkbook also gives the name of the part that lists the sheets.
func openWorkbook(raw []byte) (book *workbook, main string, err error) {
	archive, err := zip.NewReader(bytes.NewReader(raw), int64(len(raw)))
	if err != nil {
		return nil, "", err
	}
	book = &workbook{parts: map[string]*zip.File{}, bytesLeft: maxXMLBytes, itemsLeft: maxXMLItems}
	for _, file := range archive.File {
		book.parts[partName(file.Name)] = file
	}
	top, err := book.relations("")
	return book, top.byKind["officeDocument"], err
}

// partName spells a part's name in one way, since the format ignores case.
func partName(name string) string {
	return strings.ToLower(path.Join("/", strings.ReplaceAll(name, `\`, "/")))
}

// element is the start of an XML element.
type element xml.StartElement

func (e element) attribute(name string) string {
	for _, attribute := range e.Attr {
		if attribute.Name.Local == name {
			return attribute.Value
		}
	}
	return ""
}

// scan streams a part. It calls start, and end unless that is nil, for each element. At an end, value is the
// text of the <v> and <t> elements since the end of the last cell or shared string.
func (w *workbook) scan(part string, start func(element), end func(name string, value []byte) error) error {
	file := w.parts[part]
	switch {
	case file == nil:
		return errMalformed
	case file.UncompressedSize64 > w.bytesLeft:
		// The zip reader itself fails on a part that outgrows its declared size.
		return errTooMuch
	}
	w.bytesLeft -= file.UncompressedSize64
	content, err := file.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	source := &itemReader{Reader: content}
	decoder := xml.NewDecoder(source)
	var text valueText
	for depth := 0; ; {
		source.left = maxItemBytes
		token, err := decoder.RawToken()
		switch w.itemsLeft--; {
		case w.itemsLeft < 0, errors.Is(err, errItemTooLong):
			return errTooMuch
		case errors.Is(err, io.EOF) && depth == 0:
			return nil
		case err != nil:
			return err
		}
		text.follow(token)
		switch token := token.(type) {
		case xml.StartElement:
			depth, w.itemsLeft = depth+1, w.itemsLeft-len(token.Attr)
			start(element(token))
		case xml.EndElement:
			if depth--; end == nil {
				continue
			}
			if err := end(token.Name.Local, text.value); err != nil {
				return err
			}
			if token.Name.Local == "c" || token.Name.Local == "si" {
				text.value = text.value[:0]
			}
		}
	}
}

// valueText joins the runs of a cell's text, without its formula or the phonetic guide that Japanese names have.
type valueText struct {
	value             []byte
	inValue, phonetic bool
}

func (t *valueText) follow(token xml.Token) {
	switch token := token.(type) {
	case xml.StartElement:
		name := token.Name.Local
		t.inValue, t.phonetic = name == "v" || name == "t", t.phonetic || name == "rPh"
	case xml.EndElement:
		t.inValue, t.phonetic = false, t.phonetic && token.Name.Local != "rPh"
	case xml.CharData:
		if t.inValue && !t.phonetic {
			t.value = append(t.value, token...)
		}
	}
}

// relatedParts has the names of the parts that one part refers to.
type relatedParts struct{ byID, byKind map[string]string }

// relations reads what a part refers to, or with "" what the file as a whole does.
func (w *workbook) relations(part string) (relatedParts, error) {
	dir, name := path.Split(part)
	related := relatedParts{byID: map[string]string{}, byKind: map[string]string{}}
	return related, w.scan(partName(dir+"_rels/"+name+".rels"), func(e element) {
		target := e.attribute("Target")
		if target == "" || len(related.byID) > 10*maxSheets {
			return
		}
		if !path.IsAbs(target) {
			target = dir + target
		}
		related.byID[e.attribute("Id")], related.byKind[path.Base(e.attribute("Type"))] = partName(target), partName(target)
	}, nil)
}

func (w *workbook) visibleSheets(main string) (ids []string, err error) {
	count := 0
	err = w.scan(main, func(e element) {
		if e.Name.Local != "sheet" {
			return
		}
		if count++; count <= maxSheets && !strings.Contains(strings.ToLower(e.attribute("state")), "hidden") {
			ids = append(ids, e.attribute("id"))
		}
	}, nil)
	if count > maxSheets {
		return nil, message.New("roster.many-sheets", "Limit", maxSheets)
	}
	return ids, err
}

func (w *workbook) readSharedStrings(part string) error {
	if w.parts[part] == nil {
		return nil
	}
	return w.scan(part, func(element) {}, func(name string, value []byte) error {
		if name == "si" {
			w.sharedStrings = append(w.sharedStrings, unescape(string(value)))
		}
		return nil
	})
}

func (w *workbook) readFormats(part string) error {
	if w.parts[part] == nil {
		return nil
	}
	byID, inCellStyles := map[string]digitFormat{}, false
	return w.scan(part, func(e element) {
		switch e.Name.Local {
		case "numFmt":
			if format := newDigitFormat(e.attribute("formatCode")); format != "" {
				byID[e.attribute("numFmtId")] = format
			}
		case "cellXfs":
			inCellStyles = true
		case "xf":
			if inCellStyles {
				w.formats = append(w.formats, byID[e.attribute("numFmtId")])
			}
		}
	}, func(name string, _ []byte) error {
		inCellStyles = inCellStyles && name != "cellXfs"
		return nil
	})
}

// readSheet follows the format in numbering a row or a cell that gives no place as the one after the last.
func (w *workbook) readSheet(part string, into *collector) error {
	var cell element
	row, number, column := make([]string, 0, maxColumns), 0, 0
	return w.scan(part, func(e element) {
		switch e.Name.Local {
		case "row":
			given, _ := strconv.Atoi(e.attribute("r"))
			row, number, column = row[:0], max(given, number+1), 0
		case "c":
			cell, column = e, max(columnOf(e.attribute("r")), column+1)
		}
	}, func(name string, value []byte) error {
		switch {
		case name == "row":
			return into.addRow(number, row)
		case name != "c" || column > maxColumns || column <= len(row) || len(value) == 0:
			return nil
		}
		text, err := w.cellText(cell, string(value))
		row = append(append(row, make([]string, column-1-len(row))...), text)
		return err
	})
}

// columnOf gives 28 for "AB7". Any column beyond those that are kept is the first such.
func columnOf(place string) (column int) {
	for _, letter := range place {
		if letter < 'A' || letter > 'Z' {
			break
		}
		column = min(column*26+int(letter-'A')+1, maxColumns+1)
	}
	return column
}

func (w *workbook) cellText(cell element, value string) (string, error) {
	switch cell.attribute("t") {
	case "s":
		index, err := strconv.Atoi(strings.TrimSpace(value))
		if err != nil || index < 0 || index >= len(w.sharedStrings) {
			return "", fmt.Errorf("%w: it has no string %.20s", errMalformed, value)
		}
		return w.sharedStrings[index], nil
	case "", "n":
		var format digitFormat
		if style, _ := strconv.Atoi(cell.attribute("s")); style >= 0 && style < len(w.formats) {
			format = w.formats[style]
		}
		return numberText(value, format), nil
	default:
		return unescape(value), nil
	}
}

// escapes are how Excel writes the control characters that people can type.
var escapes = strings.NewReplacer("_x000D_", "\r", "_x000A_", "\n", "_x0009_", "\t", "_x005F_", "_")

func unescape(text string) string {
	if !strings.Contains(text, "_x0") {
		return text
	}
	return escapes.Replace(text)
}
