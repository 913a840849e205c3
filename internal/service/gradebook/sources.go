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

	"judge/internal/base/naming"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/format/longzip"
)

// submissionsAtOnce is how many WriteSources holds in memory.
const submissionsAtOnce = 2000

// WriteSources zips students' sources in UTF-8 as PROBLEM/LANGUAGE/STUDENT/FILE, since JPlag and MOSS compare
// sibling folders in one language. It takes the submission that counts for each cell of the book or, with every, all
// submissions in its scope. With every, a lone file's name starts with its submission's number, and several files lie
// in a folder of that name.
func (svc *Service) WriteSources(ctx context.Context, actor access.Actor, book Stream, every bool, to io.Writer) error {
	if err := actor.MustSeeAll(); err != nil {
		return err
	}
	wanted, err := book.wantedSources(every)
	if err != nil {
		return err
	}
	q, archive, folders := svc.db.ReadAs(ctx, actor), longzip.NewWriter(to), assignmentFolders(book.Columns)
	for filter := (store.SubmissionFilter{StudentsOnly: true, Limit: submissionsAtOnce}); ; {
		submissions, err := q.Submissions(filter)
		for i := 0; i < len(submissions) && err == nil; i++ {
			if s := submissions[i]; wanted(s) {
				folder := cmp.Or(folders[store.MarkKey{ProblemID: s.ProblemID, AssignmentID: s.AssignmentID}], s.ProblemID)
				err = svc.addSource(q, archive, folder, s, every)
			}
		}
		if err != nil {
			return err
		}
		if len(submissions) < submissionsAtOnce {
			return archive.Close()
		}
		filter.Before = submissions[len(submissions)-1].ID
	}
}

func (s Stream) wantedSources(every bool) (func(store.Submission) bool, error) {
	if !every {
		counted := map[string]bool{}
		err := s.EachRow(func(row Row) error {
			for i := range row.Cells {
				counted[row.Cells[i].Best.ID] = true
			}
			return nil
		})
		return func(submission store.Submission) bool { return counted[submission.ID] }, err
	}
	students, problems := map[string]bool{}, map[string]bool{}
	for _, student := range s.students {
		students[student.ID] = true
	}
	for _, column := range s.Columns {
		problems[column.ProblemID] = true
	}
	return func(submission store.Submission) bool {
		return s.scope == Everything || students[submission.UserID] && problems[submission.ProblemID]
	}, nil
}

// assignmentFolders names a folder PROBLEM-TITLE for each assignment of a problem that is in several, since JPlag would
// take a student's two programs in one folder for one. Its keys have no user.
func assignmentFolders(columns []Column) map[store.MarkKey]string {
	folders, taken := map[store.MarkKey]string{}, naming.Set{}
	for _, column := range columns {
		taken.Add(column.ProblemID)
	}
	for _, column := range columns {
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

func (svc *Service) addSource(q store.CourseQueries, archive *longzip.Writer, folder string, s store.Submission, numbered bool) error {
	source, err := q.Source(s.SourceID)
	if err != nil {
		return err
	}
	prefix := fmt.Sprintf("%06d/", s.Number)
	if len(source.Files) == 1 {
		prefix = fmt.Sprintf("%06d-", s.Number)
	}
	if len(source.Files) == 1 || source.Main().Path == "" {
		source = source.WithMainPath(svc.runners.Languages().Find(s.Language).MainPath())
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
