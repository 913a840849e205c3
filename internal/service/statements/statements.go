package statements

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/core/runners"
	"judge/internal/core/store"
	"judge/internal/format/bundle"
	"judge/internal/judging/statement"
	"judge/internal/value/problem"
	"judge/internal/value/report"
)

var validTextLanguage = regexp.MustCompile(`^[a-z]{2,3}(-[A-Za-z]{2})?$`)

// Current gives the statement of a problem that the caller has found.
func (svc *Service) Current(ctx context.Context, p problemset.View) (problem.Statement, error) {
	return p.Statement(svc.db.Read(ctx))
}

// Dialogues gives the start of each of an interactive problem's samples.
func (svc *Service) Dialogues(s problem.Statement) (dialogues []report.Excerpt, err error) {
	for _, file := range s.Dialogues {
		head, err := svc.files.Head(file.Hash, report.MaxExcerptBytes+1)
		if err != nil {
			return nil, err
		}
		dialogues = append(dialogues, report.NewExcerpt(head))
	}
	return dialogues, nil
}

// Edit is a problem's title, its text in one language, and changes to its files.
type Edit struct {
	Title string
	// Text replaces the one in its language, or with an empty Source removes it.
	Text problem.StatementText
	// Add are files to add, as are those of the PendingFiles whose key is Pending.
	Add     []bundle.Upload
	Pending blob.Hash
	// Remove can name a pending file too. It then stands for that one, and not for a saved file of its name.
	Remove []string
	// Preview saves nothing, unless KeepFiles is set. That is for a client that cannot hold pending files, and saves
	// the added files that students would not notice.
	Preview, KeepFiles bool
	// Shown is the language whose text the instructor was editing. If it is set, an edit is refused with
	// "statement.replaces" if it would replace another language's text, or a file by one of the same name.
	Shown string
}

// Edited is what an edit makes of a statement. Warning, unless zero, says why a text stays LaTeX.
type Edited struct {
	problem.Statement
	Warning message.Message
}

// Edit saves the next revision of a statement, or previews it.
func (svc *Service) Edit(ctx context.Context, actor access.Actor, problemID string, edit Edit) (edited Edited, err error) {
	p, err := svc.problems.CustomForOwner(ctx, actor, problemID)
	if err != nil {
		return edited, err
	}
	title, titleErr := problemset.CheckTitle(edit.Title)
	pending, err := svc.PendingFiles(actor, edit.Pending, edit.Add)
	if err = cmp.Or(titleErr, checkText(edit.Text), err); err != nil {
		return edited, err
	}
	added := withoutPaths(pending.Files, edit.Remove)
	removed := slices.DeleteFunc(slices.Clone(edit.Remove), func(name string) bool { return slices.Contains(pathsOf(pending.Files), name) })
	text, warning := runners.Converter(svc.runners).Prepare(ctx, edit.Text)
	if err := statement.Check(text); err != nil {
		return edited, err
	}
	err = svc.db.Change(ctx, actor, func(q store.CourseQueries) (entry message.Message, err error) {
		saved, err := q.Statement(p.ID)
		if err != nil {
			return entry, err
		}
		edited = Edited{Statement: withText(withFiles(saved, added, removed), text), Warning: warning}
		replaced := replacedUnseen(saved, edit, added)
		switch {
		case len(edited.Files) > problem.MaxStatementFiles || len(edited.Attachments) > problem.MaxStatementFiles || len(edited.Texts) > problem.MaxTexts:
			return entry, message.New("statement.too-many-files", "Limit", problem.MaxStatementFiles)
		case edit.Preview && edit.KeepFiles:
			unnoticed := slices.DeleteFunc(withoutPaths(added, replaced), func(f blob.File) bool { return p.Published && !problem.IsImage(f.Path) })
			return svc.saveStatement(q, p.ID, p.Title, withFiles(saved, unnoticed, nil), message.New("log.statement", "Problem", p.ID))
		case edit.Preview:
			return entry, nil
		case edit.Shown != "" && len(replaced) > 0:
			return entry, message.New("statement.replaces", "Names", strings.Join(replaced, ", "))
		}
		return svc.saveStatement(q, p.ID, title, edited.Statement, message.New("log.statement", "Problem", p.ID))
	})
	return edited, err
}

// replacedUnseen names what an edit would replace although the instructor was not editing it.
func replacedUnseen(saved problem.Statement, edit Edit, added []blob.File) (names []string) {
	for _, text := range saved.Texts {
		if text.Language == edit.Text.Language && text.Language != edit.Shown && text.Source != edit.Text.Source {
			names = append(names, text.Language)
		}
	}
	for _, file := range slices.Concat(saved.Files, saved.Attachments) {
		if slices.ContainsFunc(added, func(f blob.File) bool { return f.Path == file.Path && f.Hash != file.Hash }) {
			names = append(names, file.Path)
		}
	}
	return names
}

// saveStatement adds a revision and gives back the log's entry, unless the title and the statement are the present ones.
func (svc *Service) saveStatement(q store.CourseQueries, problemID, title string, s problem.Statement, entry message.Message) (message.Message, error) {
	added, err := q.ReviseStatement(problemID, title, s, svc.db.Now())
	if !added {
		return message.Message{}, err
	}
	return entry, err
}

func checkText(text problem.StatementText) error {
	switch {
	case len(text.Source) > problem.MaxStatementBytes:
		return message.New("statement.too-large", "LimitKiB", problem.MaxStatementBytes>>10)
	case !validTextLanguage.MatchString(text.Language) || text.Format != problem.Markdown && text.Format != problem.LaTeX:
		return message.New("statement.bad-language")
	default:
		return nil
	}
}

// withText sets the statement's text in one language. An empty text does not remove a PDF.
func withText(s problem.Statement, text problem.StatementText) problem.Statement {
	empty := strings.TrimSpace(text.Source) == ""
	s.Texts = slices.Clone(s.Texts)
	switch at := slices.IndexFunc(s.Texts, func(t problem.StatementText) bool { return t.Language == text.Language }); {
	case !empty && at < 0:
		s.Texts = append(s.Texts, text)
	case !empty && s.Texts[at].Format == text.Format && s.Texts[at].Source == text.Source && len(s.Texts[at].MathML) == len(text.MathML):
		// It was not edited, so it keeps what else an import stored with it.
	case !empty:
		s.Texts[at] = text
	case at >= 0 && s.Texts[at].Format != problem.PDF:
		s.Texts = slices.Delete(s.Texts, at, at+1)
	}
	return s
}
