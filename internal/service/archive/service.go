// Package archive writes a whole course as one zip, in formats that can be read without the judge.
package archive

import (
	"archive/zip"
	"context"
	"encoding/json"
	"io"
	"time"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/core/runners"
	"judge/internal/core/store"
	"judge/internal/format/icpc"
	"judge/internal/format/sheet"
)

// Exporters are the use cases of other services that give parts of an archive.
type Exporters struct {
	// Grades gives the gradebook's table.
	Grades func(context.Context, access.Actor, message.Locale) ([][]sheet.Cell, error)
	// Marks gives the table of one rubric's.
	Marks func(context.Context, access.Actor, store.RubricKey, message.Locale) ([][]sheet.Cell, error)
	// Package lays out a problem.
	Package func(ctx context.Context, actor access.Actor, problemID string, format icpc.Format) (icpc.Archive, error)
}

// Service has the use case. It is safe for concurrent use.
type Service struct {
	db        access.Database
	runners   runners.Runners
	exporters Exporters
}

// New connects a Service.
func New(db access.Database, machines runners.Runners, exporters Exporters) *Service {
	return &Service{db: db, runners: machines, exporters: exporters}
}

// Write streams the actor's course, with headings and messages in the locale. After an error the zip is left without its
// directory, so that it cannot be taken for a whole one.
func (svc *Service) Write(ctx context.Context, actor access.Actor, locale message.Locale, to io.Writer) (err error) {
	if err := actor.MustTeach(); err != nil {
		return err
	}
	w := writer{Service: svc, ctx: ctx, actor: actor, locale: locale, q: svc.db.ReadAs(ctx, actor), zip: zip.NewWriter(to)}
	if err := w.readNames(); err != nil {
		return err
	}
	for _, part := range []func() error{w.grades, w.people, w.assignments, w.overrides, w.marks, w.log, w.submissions, w.problems} {
		if err := part(); err != nil {
			return err
		}
	}
	return w.zip.Close()
}

// writer is one archive being written.
type writer struct {
	*Service
	ctx    context.Context
	actor  access.Actor
	locale message.Locale
	q      store.CourseQueries
	zip    *zip.Writer

	syllabus problemset.Syllabus
	users    []store.User
	rubrics  map[store.RubricKey]*store.Rubric
	// names has the sign-in name of each user, the name of each section and the title of each assignment, by id.
	names map[string]string
}

func (w *writer) readNames() (err error) {
	if w.syllabus, err = problemset.ReadSyllabus(w.q, problemset.Everyone); err != nil {
		return err
	}
	if w.users, err = w.q.Users(); err != nil {
		return err
	}
	if w.rubrics, err = w.q.Rubrics(); err != nil {
		return err
	}
	sections, err := w.q.Sections()
	w.names = map[string]string{}
	for _, user := range w.users {
		w.names[user.ID] = user.Name
	}
	for _, section := range sections {
		w.names[section.ID] = section.Name
	}
	for _, a := range w.syllabus.Assignments {
		w.names[a.ID] = a.Title
	}
	return err
}

func (w *writer) add(name string, fill func(io.Writer) error) error {
	entry, err := w.zip.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: w.db.Now()})
	if err != nil {
		return err
	}
	return fill(entry)
}

func (w *writer) addBytes(name string, content []byte) error {
	return w.add(name, func(to io.Writer) error {
		_, err := to.Write(content)
		return err
	})
}

func (w *writer) addTable(name string, rows [][]sheet.Cell) error {
	return w.add(name, func(to io.Writer) error { return sheet.WriteCSV(to, rows) })
}

func addJSON[T any](w *writer, name string, value T) error {
	return w.add(name, func(to io.Writer) error {
		encoder := json.NewEncoder(to)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		return encoder.Encode(value)
	})
}

// table starts one with the headings that have the given message ids.
func (w *writer) table(ids ...string) [][]sheet.Cell {
	var headings []string
	for _, id := range ids {
		headings = append(headings, w.word(id))
	}
	return [][]sheet.Cell{sheet.Texts(headings...)}
}

func (w *writer) word(id string) string { return w.locale.Text(message.New(id)) }

// when writes a time in the course's zone, with its offset. The zero time is empty.
func (w *writer) when(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.In(w.syllabus.Zone).Format(time.RFC3339)
}

func number(n float64) sheet.Cell { return sheet.Cell{Number: n, IsNumber: true} }
