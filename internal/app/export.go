package app

import (
	"archive/zip"
	"cmp"
	"context"
	"fmt"
	"io"
	"path"

	"judge/internal/base/message"
	"judge/internal/base/textfile"
	"judge/internal/format/sheet"
)

// Table is the gradebook as a spreadsheet's rows. Points that wait on a verdict are a word, never a number.
func (g Gradebook) Table(locale message.Locale) [][]sheet.Cell {
	word := func(id string) string { return locale.Text(message.New(id)) }
	points := func(earned float64, undecided bool) sheet.Cell {
		if undecided {
			return sheet.Cell{Text: word("grade.pending")}
		}
		return sheet.Cell{Number: earned, IsNumber: true}
	}
	header := sheet.Texts(word("roster.field-number"), word("roster.field-name"), word("roster.field-login"), word("roster.field-email"))
	for _, column := range g.Columns {
		group := word("grade.practice")
		if column.Assignment != nil {
			group = column.Assignment.Title
		}
		header = append(header, sheet.Cell{Text: fmt.Sprintf("%s: %s (%v)", group, locale.Text(ProblemTitle(column.ProblemTitle)), column.Points)})
	}
	table := [][]sheet.Cell{append(header, sheet.Cell{Text: fmt.Sprintf("%s (%v)", word("grade.total"), g.Possible)})}
	for _, row := range g.Rows {
		cells := sheet.Texts(row.User.StudentNumber, row.User.FullName, row.User.Name, row.User.Email)
		for _, cell := range row.Cells {
			cells = append(cells, points(cell.Earned(), cell.Undecided()))
		}
		table = append(table, append(cells, points(row.Total, row.Undecided)))
	}
	return table
}

// WriteSources zips students' sources in UTF-8 as PROBLEM/LANGUAGE/STUDENT/FILE, since JPlag and MOSS compare
// sibling folders in one language. It takes the submission that counts or, with every, all of them.
func (a *App) WriteSources(ctx context.Context, actor Actor, book Gradebook, every bool, to io.Writer) error {
	if err := actor.mustSeeAll(); err != nil {
		return err
	}
	counted := map[string]bool{}
	for _, row := range book.Rows {
		for _, cell := range row.Cells {
			counted[cell.Best.ID] = true
		}
	}
	q, archive := a.store.Read(ctx), zip.NewWriter(to)
	submissions, err := q.Submissions(SubmissionFilter{StudentsOnly: true})
	if err != nil {
		return err
	}
	for _, s := range submissions {
		if !every && !counted[s.ID] {
			continue
		}
		source, err := q.Source(s.SourceID)
		if err != nil {
			return err
		}
		name := "main" + cmp.Or(a.Languages().Find(s.Language).Extensions...)
		if every {
			name = fmt.Sprintf("%06d-%s", s.Number, name)
		}
		name = path.Join(s.ProblemID, s.Language, s.UserName, name)
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: s.ReceivedAt})
		if err != nil {
			return err
		}
		text, _ := textfile.Decode(source.Main().Content)
		if _, err := entry.Write(text.Content); err != nil {
			return err
		}
	}
	return archive.Close()
}
