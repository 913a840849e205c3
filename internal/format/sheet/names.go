package sheet

import (
	"archive/zip"
	"bytes"
	"slices"
)

// Names gives the name of each table that Read gives for a workbook. A text file has none, nor has one that Read refuses.
func Names(raw []byte) (names []string) {
	archive, err := zip.NewReader(bytes.NewReader(raw), int64(len(raw)))
	if err != nil {
		return nil
	}
	book := workbook{parts: map[string]*zip.File{}, bytesLeft: maxXMLBytes, itemsLeft: maxXMLItems}
	for _, file := range archive.File {
		book.parts[partName(file.Name)] = file
	}
	top, err := book.relations("")
	if err != nil {
		return nil
	}
	main := top.byKind["officeDocument"]
	ids, err := book.visibleSheets(main)
	if err != nil {
		return nil
	}
	names = make([]string, len(ids))
	if book.scan(main, func(e element) {
		if at := slices.Index(ids, e.attribute("id")); at >= 0 && e.Name.Local == "sheet" {
			names[at] = unescape(e.attribute("name"))
		}
	}, nil) != nil {
		return nil
	}
	return names
}
