package submission

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
	"judge/internal/value/program"
)

const (
	// MaxDraftBytes is above the limit on a submission, so that a program which has grown too large is not lost as well.
	MaxDraftBytes  = 2 * program.MaxSourceBytes
	maxWriterBytes = 64
)

// ErrNewerDraft refuses to overwrite a draft with text from a page that has not seen it.
var ErrNewerDraft = errors.New("the draft has been changed elsewhere")

// Drafts is where a person left off in a problem.
type Drafts struct {
	// Saved has at most one draft for each language, the latest first.
	Saved []store.Draft
	// UsualLanguage is the one that they last used in any problem. It may be empty.
	UsualLanguage string
}

func draftKey(actor access.Actor, p problemset.View) store.DraftKey {
	return store.DraftKey{UserID: actor.ID, ProblemID: p.ID, ExamID: p.Sitting().AssignmentID}
}

// Drafts finds the actor's own drafts. Nobody else can read them, not even staff.
func (svc *Service) Drafts(ctx context.Context, actor access.Actor, problemID string) (drafts Drafts, err error) {
	p, err := svc.problems.ForMember(ctx, actor, problemID)
	if err != nil {
		return drafts, err
	}
	q := svc.db.ReadAs(ctx, actor)
	if drafts.Saved, err = q.Drafts(draftKey(actor, p)); err != nil {
		return drafts, err
	}
	drafts.UsualLanguage, err = q.LatestLanguage(actor.ID)
	return drafts, err
}

// SaveDraft stores the actor's draft in one language, and returns the draft that is stored afterwards, also with
// ErrNewerDraft. The given Revision is the one that the editor started from.
//
// A page may always overwrite what it wrote itself, since the answer to its last save may have been lost.
func (svc *Service) SaveDraft(ctx context.Context, actor access.Actor, problemID string, draft store.Draft) (stored store.Draft, err error) {
	p, err := svc.problems.ForMember(ctx, actor, problemID)
	if err != nil {
		return stored, err
	}
	if err := svc.checkDraft(draft.Source); err != nil {
		return stored, err
	}
	draft.Writer = draft.Writer[:min(len(draft.Writer), maxWriterBytes)]
	err = svc.db.WriteAs(ctx, actor, func(q store.CourseQueries) (err error) {
		stored, err = q.Draft(draftKey(actor, p), draft.Source.Language)
		switch found, err := store.Found(err); {
		case err != nil, found && SameFiles(stored.Source, draft.Source):
			return err
		case found && stored.Revision != draft.Revision && (draft.Writer == "" || draft.Writer != stored.Writer || draft.Revision > stored.Revision):
			return ErrNewerDraft
		}
		// An exam's draft that stands in for a usual one is saved in place, so that it is still the latest if the exam goes on.
		key := draftKey(actor, p)
		key.ExamID = cmp.Or(key.ExamID, stored.ExamID)
		stored = store.Draft{ExamID: key.ExamID, Source: draft.Source, Writer: draft.Writer, SavedAt: svc.db.Now()}
		stored.Revision, err = q.SaveDraft(key, stored)
		return err
	})
	return stored, err
}

// checkDraft only bounds what is stored. A draft may be empty, or have two files of one name.
func (svc *Service) checkDraft(source program.Source) error {
	size := source.Size()
	for _, file := range source.Files {
		size += len(file.Path)
	}
	switch all := svc.runners.Languages(); {
	case size > MaxDraftBytes:
		return message.New("workspace.draft-too-large", "LimitKiB", MaxDraftBytes>>10, "SubmitKiB", program.MaxSourceBytes>>10)
	case len(source.Files) > program.MaxFiles:
		return message.New("source.too-many-files", "Limit", program.MaxFiles)
	case !slices.Contains(all.IDs(), source.Language):
		return message.New("source.choose-language")
	}
	return nil
}

// SameFiles reports whether two sources have the same files in the same order.
func SameFiles(a, b program.Source) bool {
	return slices.EqualFunc(a.Files, b.Files, func(a, b program.File) bool { return a.Path == b.Path && bytes.Equal(a.Content, b.Content) })
}
