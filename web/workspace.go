package web

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"judge/internal/base/message"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
	"judge/internal/service/submission"
	"judge/internal/value/program"
)

// workspace is the editor of a problem's page. Its script gets it as JSON.
//
// The page is one form, which works by itself. workspaceform.go reads its code, and drafts.go saves it.
// static/workspace.js sends the same fields to the same routes, and shows the results in place.
type workspace struct {
	Languages []workspaceLanguage `json:"languages"`
	// Code is what the editor shows, and Revision is that of the draft which it would replace.
	Code     editedCode `json:"-"`
	Revision int        `json:"-"`
	// Typed means that Code is that of a form which is shown again.
	Typed bool `json:"typed"`
	// Replaced is the draft in Code's language, if that is other code which the next save would replace.
	Replaced *draftView `json:"replaced"`
	// Notices say what an upload left out.
	Notices []message.Message `json:"-"`
}

type workspaceLanguage struct {
	ID       string `json:"id"`
	Name     string `json:"name"`
	FileName string `json:"file_name"`
	// Starter and Draft are nil if there is none.
	Starter *editedCode `json:"starter"`
	Draft   *draftView  `json:"draft"`
}

// Current is the language of the code that is shown.
func (w workspace) Current() workspaceLanguage { return w.language(w.Code.Language) }

// language is zero for one that is not offered.
func (w workspace) language(id string) workspaceLanguage {
	if at := slices.IndexFunc(w.Languages, func(l workspaceLanguage) bool { return l.ID == id }); at >= 0 {
		return w.Languages[at]
	}
	return workspaceLanguage{}
}

// newWorkspace shows, of these, the first that there is: the code of a form that is shown again, the given source, the
// draft, and the starter code.
func (s *Server) newWorkspace(c echo.Context, p problemset.View, language string, given *program.Source) (w workspace, err error) {
	drafts, err := s.app.Submissions.Drafts(ctxOf(c), actorOf(c), p.ID)
	if err != nil {
		return w, err
	}
	if w.Languages, err = s.workspaceLanguages(p, drafts.Saved); err != nil {
		return w, err
	}
	fields, err := codeFieldsOf(c)
	if w.Typed = sentFormOf(c).again && len(fields.Texts) > 0; w.Typed {
		given = new(s.typedCode(fields).source())
	}
	if given != nil {
		language = given.Language
	}
	current := w.language(w.firstLanguage(language, drafts))
	switch {
	case given != nil:
		w.Code = newEditedCode(*given)
	case current.Draft != nil:
		w.Code = current.Draft.editedCode
	default:
		w.Code = *cmp.Or(current.Starter, new(newEditedCode(program.Source{})))
	}
	w.Code.Language = current.ID
	w.Notices = uploadNotices(c)
	if draft := current.Draft; draft != nil {
		w.Revision = draft.Revision
		continues := w.Typed && fields.Editing == current.ID && c.Request().Form.Get("revision") == strconv.Itoa(draft.Revision) && len(fileHeaders(c, "file")) == 0
		if !continues && !submission.SameFiles(draft.source(), w.Code.source()) {
			w.Replaced = draft
		}
	}
	return w, err
}

func (s *Server) workspaceLanguages(p problemset.View, drafts []store.Draft) (languages []workspaceLanguage, err error) {
	for _, offered := range p.Languages(s.app.Languages()) {
		language := workspaceLanguage{ID: offered.ID, Name: offered.Name, FileName: usualFileName(offered)}
		starter, err := s.app.Problems.Starter(p, offered.ID)
		if err != nil {
			return nil, err
		}
		if len(starter.Files) > 0 {
			isSource := func(f program.File) bool {
				return slices.Contains(offered.Extensions, strings.ToLower(path.Ext(f.Path)))
			}
			if p.Manifest.Lab.Starter.Own(offered.ID) == nil && !slices.ContainsFunc(starter.Files, isSource) {
				// The files for every language are data, and the first file is the one that runs.
				starter.Files = slices.Insert(starter.Files, 0, program.File{Path: language.FileName})
			}
			language.Starter = new(newEditedCode(starter))
		}
		if at := slices.IndexFunc(drafts, func(d store.Draft) bool { return d.Source.Language == offered.ID }); at >= 0 {
			language.Draft = new(newDraftView(drafts[at]))
		}
		languages = append(languages, language)
	}
	return languages, nil
}

// firstLanguage chooses the language that the editor opens in. One with starter code comes before one without.
func (w workspace) firstLanguage(wanted string, drafts submission.Drafts) string {
	candidates := []string{wanted}
	for _, draft := range drafts.Saved {
		candidates = append(candidates, draft.Source.Language)
	}
	others := []string{drafts.UsualLanguage}
	for _, language := range w.Languages {
		others = append(others, language.ID)
	}
	withStarter := slices.DeleteFunc(slices.Clone(others), func(id string) bool { return w.language(id).Starter == nil })
	for _, id := range slices.Concat(candidates, withStarter, others) {
		if w.language(id).ID != "" {
			return id
		}
	}
	return ""
}
