package gradebook

import (
	"archive/zip"
	"cmp"
	"context"
	"fmt"
	"io"
	"path"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
	"judge/internal/format/sheet"
)

// Table is the gradebook as a spreadsheet's rows. Points that wait on a verdict are a word, never a number.
func (g Book) Table(locale message.Locale) [][]sheet.Cell {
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
		header = append(header, sheet.Cell{Text: fmt.Sprintf("%s: %s (%v)", group, locale.Text(problemset.Title(column.ProblemTitle)), column.Points)})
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
// sibling folders in one language. It takes the submission that counts for each cell of the book or, with every, all
// submissions. A file's name starts with its submission's number if its folder may hold several.
func (svc *Service) WriteSources(ctx context.Context, actor access.Actor, book Book, every bool, to io.Writer) error {
	if err := actor.MustSeeAll(); err != nil {
		return err
	}
	counted := map[string]Cell{}
	for _, row := range book.Rows {
		for _, cell := range row.Cells {
			counted[cell.Best.ID] = cell
		}
	}
	q, archive := svc.db.ReadAs(ctx, actor), zip.NewWriter(to)
	submissions, err := q.Submissions(store.SubmissionFilter{StudentsOnly: true})
	for i := 0; i < len(submissions) && err == nil; i++ {
		if cell, counts := counted[submissions[i].ID]; counts || every {
			err = svc.addSource(q, archive, submissions[i], every || cell.Repeated)
		}
	}
	if err != nil {
		return err
	}
	return archive.Close()
}

func (svc *Service) addSource(q store.CourseQueries, archive *zip.Writer, s store.Submission, numbered bool) error {
	source, err := q.Source(s.SourceID)
	if err != nil {
		return err
	}
	for _, file := range source.WithMainPath("main" + cmp.Or(svc.runners.Languages().Find(s.Language).Extensions...)).Files {
		if numbered {
			file.Path = fmt.Sprintf("%06d-%s", s.Number, file.Path)
		}
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: path.Join(s.ProblemID, s.Language, s.UserName, file.Path), Method: zip.Deflate, Modified: s.ReceivedAt})
		if err != nil {
			return err
		}
		text, _ := source.Encoding.Decode(file.Content)
		if _, err := entry.Write(text.Content); err != nil {
			return err
		}
	}
	return nil
}
