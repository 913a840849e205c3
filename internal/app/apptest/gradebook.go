package apptest

import (
	"judge/internal/core/access"
	"judge/internal/service/gradebook"
)

// GradeStream is the first course's whole gradebook.
func (j *Judge) GradeStream() gradebook.Stream {
	return Must(j.Gradebook.Stream(j.t.Context(), access.Operator, gradebook.Everything))
}

// Grades is GradeStream with all of its rows read.
func (j *Judge) Grades() gradebook.Book {
	stream := j.GradeStream()
	book := gradebook.Book{Columns: stream.Columns, Possible: stream.Possible}
	err := stream.EachRow(func(row gradebook.Row) error {
		book.Rows = append(book.Rows, row)
		return nil
	})
	return Must(book, err)
}
