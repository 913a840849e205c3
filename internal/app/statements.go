package app

import (
	"context"
	"errors"
	"io"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"judge/internal/bundle"
	"judge/internal/job"
	"judge/internal/message"
	"judge/internal/problem/expansion"
	"judge/internal/statement"
	"judge/internal/store"
	"judge/sandbox"
)

// MaxStatementFileBytes bounds a picture or an attachment that is uploaded by itself.
const MaxStatementFileBytes = 8 << 20

var validTextLanguage = regexp.MustCompile(`^[a-z]{2,3}(-[A-Za-z]{2})?$`)

// Statement is for anyone who was given the Problem.
func (a *App) Statement(ctx context.Context, p Problem) (s job.Statement, err error) {
	if p.Custom() {
		return a.store.Read(ctx).Statement(p.ID)
	}
	for _, locale := range message.Locales() {
		s.Texts = append(s.Texts, job.Text{Language: string(locale), Format: job.Markdown, Source: expansion.Statement(locale)})
	}
	return s, nil
}

// Dialogues gives the start of each of an interactive problem's samples.
func (a *App) Dialogues(s job.Statement) (dialogues []job.Excerpt, err error) {
	for _, file := range s.Dialogues {
		head, err := a.files.Head(file.Hash, job.MaxExcerptBytes+1)
		if err != nil {
			return nil, err
		}
		dialogues = append(dialogues, job.NewExcerpt(head))
	}
	return dialogues, nil
}

// StatementFile opens one of a statement's pictures or attachments.
func (a *App) StatementFile(ctx context.Context, actor Actor, problemID, name string) (*os.File, error) {
	p, err := a.Problem(ctx, actor, problemID)
	if err != nil {
		return nil, err
	}
	s, err := a.Statement(ctx, p)
	if err != nil {
		return nil, err
	}
	for _, file := range slices.Concat(s.Files, s.Attachments) {
		if file.Path == name {
			return a.files.Open(file.Hash)
		}
	}
	return nil, ErrNotFound
}

// StatementEdit is a problem's title, its text in one language, and changes to its files.
type StatementEdit struct {
	Title string
	// Text replaces the one in its language, or with an empty Source removes it.
	Text    job.Text
	Add     []Upload
	Remove  []string
	Preview bool
}

// EditedStatement is what an edit makes of a statement. Warning, unless zero, says why a text stays LaTeX.
type EditedStatement struct {
	job.Statement
	Warning message.Message
}

// EditStatement saves only the files for a preview, since a form cannot keep them. It refuses a preview whose files
// would change what students see.
func (a *App) EditStatement(ctx context.Context, actor Actor, problemID string, edit StatementEdit) (edited EditedStatement, err error) {
	p, err := a.customProblem(ctx, actor, problemID)
	if err != nil {
		return edited, err
	}
	if p.Title, err = checkTitle(edit.Title); err != nil {
		return edited, err
	}
	added, err := a.storeStatementFiles(edit.Add)
	if err = errors.Join(checkText(edit.Text), err); err != nil {
		return edited, err
	}
	edit.Text, edited.Warning = a.converter().Prepare(ctx, edit.Text)
	err = a.change(ctx, actor, func(q store.Queries) (entry message.Message, err error) {
		s, err := q.Statement(p.ID)
		if err != nil {
			return entry, err
		}
		visible := func(f job.File) bool {
			return !job.IsImage(f.Path) || slices.ContainsFunc(s.Files, func(old job.File) bool { return old.Path == f.Path })
		}
		if edit.Preview && p.Published && (len(edit.Remove) > 0 || slices.ContainsFunc(added, visible)) {
			return entry, message.New("statement.preview-files")
		}
		s = withFiles(s, added, edit.Remove)
		edited.Statement = withText(s, edit.Text)
		switch {
		case len(s.Files) > job.MaxStatementFiles || len(s.Attachments) > job.MaxStatementFiles || len(edited.Texts) > job.MaxTexts:
			return entry, message.New("statement.too-many-files", "Limit", job.MaxStatementFiles)
		case edit.Preview:
			return entry, q.SaveStatement(p.ID, s, a.now())
		}
		stored, err := q.Problem(p.ID)
		stored.Title = p.Title
		return message.New("log.statement", "Problem", p.ID), errors.Join(err, q.SaveProblem(stored), q.SaveStatement(p.ID, edited.Statement, a.now()))
	})
	return edited, err
}

func (a *App) converter() statement.Box {
	return func() (*sandbox.Sandbox, error) {
		grader, err := a.workshop.Grader()
		if err != nil {
			return nil, err
		}
		return grader.Sandbox(), nil
	}
}

func checkTitle(title string) (string, error) {
	title, err := oneLine(title, "name", MaxNameLength)
	if err == nil && title == "" {
		err = message.New("problem.no-title")
	}
	return title, err
}

func checkText(text job.Text) error {
	switch {
	case len(text.Source) > job.MaxStatementBytes:
		return message.New("statement.too-large", "LimitKiB", job.MaxStatementBytes>>10)
	case !validTextLanguage.MatchString(text.Language) || text.Format != job.Markdown && text.Format != job.LaTeX:
		return message.New("statement.bad-language")
	default:
		return nil
	}
}

func (a *App) storeStatementFiles(uploads []Upload) (files []job.File, err error) {
	for _, upload := range uploads {
		name := strings.TrimLeft(job.Printable([]byte(path.Base(bundle.CleanName(upload.Name)))), ".-")
		if upload.Size > MaxStatementFileBytes || name == "" || len(name) > job.MaxFileNameBytes {
			return nil, message.New("statement.bad-file", "Name", brief([]byte(upload.Name)), "LimitMiB", MaxStatementFileBytes>>20)
		}
		files = append(files, job.File{Path: name})
	}
	for i := 0; i < len(files) && err == nil; i++ {
		files[i].Hash, err = a.files.Copy(io.NewSectionReader(uploads[i].Content, 0, uploads[i].Size))
	}
	return files, err
}

// withFiles makes a picture of each image and an attachment of anything else. A new file replaces one of its name.
func withFiles(s job.Statement, added []job.File, removed []string) job.Statement {
	gone := func(f job.File) bool {
		return slices.Contains(removed, f.Path) || slices.ContainsFunc(added, func(other job.File) bool { return other.Path == f.Path })
	}
	s.Files, s.Attachments = slices.DeleteFunc(s.Files, gone), slices.DeleteFunc(s.Attachments, gone)
	s.Texts = slices.DeleteFunc(s.Texts, func(t job.Text) bool { return t.Format == job.PDF && gone(job.File{Path: t.Source}) })
	for _, file := range added {
		if job.IsImage(file.Path) {
			s.Files = append(s.Files, file)
		} else {
			s.Attachments = append(s.Attachments, file)
		}
	}
	return s
}

// withText leaves a PDF in place of an empty text.
func withText(s job.Statement, text job.Text) job.Statement {
	empty := strings.TrimSpace(text.Source) == ""
	s.Texts = slices.Clone(s.Texts)
	switch at := slices.IndexFunc(s.Texts, func(t job.Text) bool { return t.Language == text.Language }); {
	case !empty && at < 0:
		s.Texts = append(s.Texts, text)
	case !empty:
		s.Texts[at] = text
	case at >= 0 && s.Texts[at].Format != job.PDF:
		s.Texts = slices.Delete(s.Texts, at, at+1)
	}
	return s
}
