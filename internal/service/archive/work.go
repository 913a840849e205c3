package archive

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"judge/internal/base/message"
	"judge/internal/core/store"
	"judge/internal/format/sheet"
)

// submissions writes everyone's, oldest first: those of staff and of deactivated students too.
func (w *writer) submissions() error {
	submissions, err := w.q.Submissions(store.SubmissionFilter{})
	if err != nil {
		return err
	}
	slices.Reverse(submissions)
	rows := w.table("archive.folder", "roster.field-login", "archive.assignment", "col.problem", "col.when", "editor.language", "col.result", "col.score")
	for i, s := range submissions {
		folder := fmt.Sprintf("submissions/%s/%s/%06d", s.UserName, s.ProblemID, i+1)
		if err := cmp.Or(w.ctx.Err(), w.submission(folder, s)); err != nil {
			return err
		}
		row := sheet.Texts(folder, s.UserName, w.names[s.AssignmentID], s.ProblemID, w.when(s.ReceivedAt), s.Language, cmp.Or(string(s.Grading.Verdict), w.word("verdict.waiting")))
		score := sheet.Cell{}
		if s.Grading.Verdict != "" {
			score = number(s.Grading.Score)
		}
		rows = append(rows, append(row, score))
	}
	return w.addTable("submissions.csv", rows)
}

// submission writes its files byte for byte, its comments, and its report as the API gives it to staff.
func (w *writer) submission(folder string, s store.Submission) error {
	source, err := w.q.Source(s.SourceID)
	if err != nil {
		return err
	}
	source = source.WithMainPath(cmp.Or(source.Main().Path, w.runners.Languages().Find(s.Language).MainPath()))
	for _, file := range source.Files {
		// The path is the student's own, and must not lead out of its folder.
		if err := w.addBytes(folder+"/source"+path.Clean("/"+strings.ReplaceAll(file.Path, `\`, "/")), file.Content); err != nil {
			return err
		}
	}
	if err := w.comments(folder, s, source); err != nil {
		return err
	}
	findings, err := w.q.Findings(s.Grading.ID)
	if err != nil || s.Grading.Verdict == "" {
		return err
	}
	return addJSON(w, folder+"/report.json", findings.Report.Public(w.locale, findings.Explanation))
}

// problems writes each as a package. For one that cannot be a package, such as a draft with no tests, it writes why.
func (w *writer) problems() error {
	rows, err := w.q.Problems()
	for i := 0; i < len(rows) && err == nil; i++ {
		name := "problems/" + rows[i].ID
		pack, failure := w.exporters.Package(w.ctx, w.actor, rows[i].ID, "")
		if refusal, ok := errors.AsType[message.Message](failure); ok {
			err = w.addBytes(name+".txt", []byte(w.locale.Text(message.New("archive.no-package", "Cause", refusal))+"\n"))
		} else if err = failure; err == nil {
			err = w.add(name+".zip", pack.Write)
		}
	}
	return err
}
