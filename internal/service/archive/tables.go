package archive

import (
	"io"
	"slices"

	"judge/internal/format/sheet"
)

func (w *writer) grades() error {
	rows, err := w.exporters.Grades(w.ctx, w.actor, w.locale)
	if err == nil {
		err = w.addTable("grades.csv", rows)
	}
	if err != nil {
		return err
	}
	return w.add("grades.xlsx", func(to io.Writer) error { return sheet.WriteXLSX(to, rows) })
}

func (w *writer) people() error {
	rows := w.table("roster.field-number", "roster.field-name", "roster.field-login", "roster.field-email", "col.role", "archive.section", "archive.active")
	for _, u := range w.users {
		active := w.word("form.no")
		if u.Active {
			active = w.word("form.yes")
		}
		rows = append(rows, sheet.Texts(u.StudentNumber, u.FullName, u.Name, u.Email, w.word("role."+string(u.Role)), w.names[u.SectionID], active))
	}
	return w.addTable("people.csv", rows)
}

func (w *writer) overrides() error {
	overrides, err := w.q.Overrides("")
	if err != nil {
		return err
	}
	rows := w.table("roster.field-login", "archive.assignment", "col.problem", "col.reason", "col.points")
	for _, o := range overrides {
		rows = append(rows, append(sheet.Texts(w.names[o.UserID], w.names[o.AssignmentID], o.ProblemID, o.Reason), number(o.Points)))
	}
	return w.addTable("overrides.csv", rows)
}

func (w *writer) log() error {
	const noLimit = -1
	entries, err := w.q.LogEntries(0, noLimit)
	if err != nil {
		return err
	}
	rows := w.table("col.when", "col.by", "col.problem", "col.change", "moves.totals")
	for _, e := range slices.Backward(entries) {
		rows = append(rows, sheet.Texts(w.when(e.At), e.By(), e.Entry.Args["Problem"], w.locale.Text(e.Entry), e.Entry.Args["Totals"]))
	}
	return w.addTable("log.csv", rows)
}
