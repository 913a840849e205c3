package gradebook

import (
	"fmt"
	"slices"

	"judge/internal/base/message"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
	"judge/internal/format/sheet"
)

// Table is the gradebook as a spreadsheet's rows, by sign-in name, with a column for each problem and none for subtotals
// or sections. Points that wait on a verdict are a word, never a number.
func (s Stream) Table(locale message.Locale) ([][]sheet.Cell, error) {
	l := s.Layout(OpenAll)
	l.Headings = slices.DeleteFunc(l.Headings, func(h Heading) bool { return h.Problem == nil })
	return l.table(locale, s.students, false)
}

// Table is like Stream.Table, with the layout's columns and its sections, by family name.
func (l Layout) Table(locale message.Locale) ([][]sheet.Cell, error) {
	return l.table(locale, l.sorted(slices.Clone(l.students), Query{}), l.HasSections())
}

func (l Layout) table(locale message.Locale, students []store.User, withSections bool) ([][]sheet.Cell, error) {
	word := func(id string) string { return locale.Text(message.New(id)) }
	points := func(f Figure) sheet.Cell {
		if f.Undecided() {
			return sheet.Cell{Text: word("grade.pending")}
		}
		return sheet.Cell{Number: f.Points, IsNumber: true}
	}
	header := sheet.Texts(word("roster.field-number"), word("roster.field-name"), word("roster.field-login"), word("roster.field-email"))
	if withSections {
		header = append(header, sheet.Cell{Text: word("section.label")})
	}
	for _, heading := range l.Headings {
		title := word("grade.practice")
		if a := l.Columns[heading.from].Assignment; a != nil {
			title = a.Title
		}
		if heading.Problem != nil {
			title += ": " + locale.Text(problemset.Title(heading.Problem.ProblemTitle))
		}
		header = append(header, sheet.Cell{Text: fmt.Sprintf("%s (%v)", title, heading.Possible)})
	}
	header = append(header, sheet.Cell{Text: fmt.Sprintf("%s (%v)", word("grade.total"), l.Possible)})
	table := [][]sheet.Cell{header}
	err := inParallel(students, l.read, func(row Row) error {
		line := l.line(row)
		cells := append(make([]sheet.Cell, 0, len(header)), sheet.Texts(row.User.StudentNumber, row.User.FullName, row.User.Name, row.User.Email)...)
		if withSections {
			cells = append(cells, sheet.Cell{Text: line.Section})
		}
		for _, figure := range line.Figures {
			cells = append(cells, points(figure))
		}
		table = append(table, append(cells, points(line.Total)))
		return nil
	})
	return table, err
}
