package course

import (
	"fmt"
	"slices"
	"strings"

	"judge/internal/base/message"
	"judge/internal/base/textfile"
	"judge/internal/format/roster"
	"judge/internal/format/sheet"
)

// readRoster finds the people in a file. Its rows have no action yet, and there are none if no column identifies people.
func readRoster(raw []byte, encoding textfile.Encoding, columns map[roster.Field]int) (plan Roster, err error) {
	tables, err := sheet.Read(raw, encoding)
	if err != nil {
		return plan, err
	}
	if plan.Encoding = sheet.AssumedEncoding(raw, encoding); plan.Encoding != "" {
		text, _ := encoding.Decode(raw) // sheet.Read has decoded it without an error.
		plan.Garbled = text.HasInvalidBytes()
	}
	chosen := -1
	for i, table := range tables {
		if layout := roster.Guess(table); len(table) > 0 && (chosen < 0 || layout.Weight() > plan.Layout.Weight()) {
			chosen, plan.Layout = i, layout
		}
	}
	if chosen < 0 {
		return plan, message.New("roster.empty")
	}
	first := slices.IndexFunc(tables[chosen], func(row []string) bool { return len(row) > 0 })
	header := tables[chosen][max(first, plan.Layout.HeaderRow)]
	// A column may have values and no heading.
	plan.Headings = make([]string, len(slices.MaxFunc(tables[chosen], func(a, b []string) int { return len(a) - len(b) })))
	if copy(plan.Headings, header); columns != nil {
		plan.Layout.Columns, plan.Layout.Ambiguous = columns, nil
	}
	plan.Origin = roster.OriginOf(header)
	if err := plan.gather(tables, sheet.Names(raw), chosen, header); err != nil {
		return plan, err
	}
	if len(plan.Rows) == 0 && plan.Layout.HeaderRow == len(tables[chosen])-1 {
		return plan, message.New("roster.only-header")
	}
	return plan, nil
}

// gather reads the chosen table, and any other with its header, as when each section has a sheet.
func (r *Roster) gather(tables [][][]string, names []string, chosen int, header []string) error {
	if !r.Layout.Identifies() {
		return nil
	}
	for i, table := range tables {
		layout := r.Layout
		if len(table) > 0 && i != chosen {
			layout.HeaderRow = slices.IndexFunc(table, func(row []string) bool { return slices.Equal(row, header) })
			if layout.HeaderRow < 0 {
				r.IgnoredSheets++
				continue
			}
		}
		people := layout.People(table)
		if len(r.Rows)+len(people) > sheet.MaxRows+maxRowsOfTotals {
			return sheet.TooLarge()
		}
		name := ""
		if i < len(names) {
			name = strings.Join(strings.Fields(names[i]), " ")
		}
		r.SeveralSheets = r.SeveralSheets || len(r.Rows) > 0 && len(people) > 0
		r.Rows = slices.Grow(r.Rows, len(people))
		for _, person := range people {
			r.Rows = append(r.Rows, RosterRow{
				Person: person, Key: fmt.Sprintf("%d.%d", i+1, person.Row), sheet: name, identifiers: r.Origin.Identifiers(table[person.Row-1]),
			})
		}
	}
	students := 0
	for _, row := range r.Rows {
		if row.listsSomeone() {
			students++
		}
	}
	if students > sheet.MaxRows {
		return sheet.TooLarge()
	}
	return nil
}

// maxRowsOfTotals is the room, beyond the limit on students, for rows such as totals and footnotes.
const maxRowsOfTotals = 100
