package sheet

import "slices"

// Names gives the name of each table that Read gives for a workbook. A text file has none, nor has one that Read refuses.
func Names(raw []byte) (names []string) {
	book, main, err := openWorkbook(raw)
	if err != nil {
		return nil
	}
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
