package gradebook

import (
	"archive/zip"
	"cmp"
	"context"
	"fmt"
	"io"
	"path"
	"strings"
	"unicode"

	"judge/internal/base/message"
	"judge/internal/base/naming"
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
// submissions. With every, a lone file's name starts with its submission's number, and several files lie in a folder
// of that name.
func (svc *Service) WriteSources(ctx context.Context, actor access.Actor, book Book, every bool, to io.Writer) error {
	if err := actor.MustSeeAll(); err != nil {
		return err
	}
	counted, folders := map[string]bool{}, book.assignmentFolders()
	for _, row := range book.Rows {
		for _, cell := range row.Cells {
			counted[cell.Best.ID] = true
		}
	}
	q, archive := svc.db.ReadAs(ctx, actor), zip.NewWriter(to)
	submissions, err := q.Submissions(store.SubmissionFilter{StudentsOnly: true})
	for i := 0; i < len(submissions) && err == nil; i++ {
		if s := submissions[i]; counted[s.ID] || every {
			folder := cmp.Or(folders[store.MarkKey{ProblemID: s.ProblemID, AssignmentID: s.AssignmentID}], s.ProblemID)
			err = svc.addSource(q, archive, folder, s, every)
		}
	}
	if err != nil {
		return err
	}
	return archive.Close()
}

// assignmentFolders names a folder PROBLEM-TITLE for each assignment of a problem that is in several, since JPlag would
// take a student's two programs in one folder for one. Its keys have no user.
func (g Book) assignmentFolders() map[store.MarkKey]string {
	folders, taken := map[store.MarkKey]string{}, naming.Set{}
	for _, column := range g.Columns {
		taken.Add(column.ProblemID)
	}
	for _, column := range g.Columns {
		if column.Repeated {
			words := strings.FieldsFunc(column.Assignment.Title, func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Number) })
			name := strings.Join(append([]string{column.ProblemID}, words...), "-")
			// File systems allow a name 255 bytes.
			name = strings.ToValidUTF8(name[:min(len(name), 200)], "")
			folders[store.MarkKey{ProblemID: column.ProblemID, AssignmentID: column.Assignment.ID}] = taken.Take(name, "")
		}
	}
	return folders
}

func (svc *Service) addSource(q store.CourseQueries, archive *zip.Writer, folder string, s store.Submission, numbered bool) error {
	source, err := q.Source(s.SourceID)
	if err != nil {
		return err
	}
	prefix := fmt.Sprintf("%06d/", s.Number)
	if len(source.Files) == 1 {
		prefix = fmt.Sprintf("%06d-", s.Number)
	}
	if len(source.Files) == 1 || source.Main().Path == "" {
		source = source.WithMainPath("main" + cmp.Or(svc.runners.Languages().Find(s.Language).Extensions...))
	}
	for _, file := range source.Files {
		if numbered {
			file.Path = prefix + file.Path
		}
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: path.Join(folder, s.Language, s.UserName, file.Path), Method: zip.Deflate, Modified: s.ReceivedAt})
		if err != nil {
			return err
		}
		if text, notText := source.TextOf(file); notText == nil {
			file.Content = text.Content
		}
		if _, err := entry.Write(file.Content); err != nil {
			return err
		}
	}
	return nil
}
