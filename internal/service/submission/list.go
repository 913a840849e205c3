package submission

import (
	"context"
	"errors"

	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
	"judge/internal/value/problem"
	"judge/internal/value/report"
)

// CountHidden counts the actor's own submissions to problems that the actor cannot see now. List leaves those out.
func (svc *Service) CountHidden(ctx context.Context, actor access.Actor) (int, error) {
	q := svc.db.ReadAs(ctx, actor)
	visible, err := svc.problems.Visible(q, actor)
	if err != nil {
		return 0, err
	}
	var ids []string
	for _, p := range visible {
		ids = append(ids, p.ID)
	}
	return q.CountSubmissionsOutside(actor.ID, ids)
}

// The sizes of a page of submissions.
const (
	DefaultPageSize = 50
	MaxPageSize     = 200
)

// List lists one page, and gives the filter's Before for the next, or "" after the last. Whatever the
// filter says, a student gets only their own.
func (svc *Service) List(ctx context.Context, actor access.Actor, filter store.SubmissionFilter) (page []store.Submission, next string, err error) {
	q := svc.db.ReadAs(ctx, actor)
	problems, err := svc.problems.Visible(q, actor)
	if err != nil {
		return nil, "", err
	}
	syllabus, err := problemset.ReadSyllabus(q, actor.ID)
	if err != nil {
		return nil, "", err
	}
	if !actor.SeesAll() {
		filter.UserID, filter.Diagnosis, filter.SectionID, filter.StudentsOnly, filter.ProblemIDs = actor.ID, "", "", false, []string{}
		sitting := syllabus.CurrentSitting(actor, svc.db.Now())
		filter.AssignmentID, filter.Since = sitting.AssignmentID, sitting.FirstStarted
		for _, p := range problems {
			filter.ProblemIDs = append(filter.ProblemIDs, p.ID)
		}
	}
	size := DefaultPageSize
	if filter.Limit > 0 {
		size = min(filter.Limit, MaxPageSize)
	}
	filter.Limit, filter.Diagnosis = size+1, report.KeyFor(filter.Diagnosis)
	page, err = q.Submissions(filter)
	if len(page) > size {
		page, next = page[:size], page[size-1].ID
	}
	for i := range page {
		page[i] = redactOutline(actor, page[i])
		page[i].AssignmentTitle = syllabus.TitleAmongSeveral(actor, page[i], svc.db.Now())
	}
	if err == nil {
		err = errors.Join(svc.titleMistakes(q, actor, page), q.NoteFeedback(page, !actor.SeesAll()))
	}
	return page, next, err
}

// titleMistakes reads a problem only if one of its named mistakes is in the list.
func (svc *Service) titleMistakes(q store.CourseQueries, actor access.Actor, list []store.Submission) error {
	manifests := map[string]problem.Manifest{}
	for i, s := range list {
		if _, read := manifests[s.ProblemID]; !read && report.IsNamedKey(s.Grading.Diagnosis) {
			p, err := svc.problems.Find(q, actor, s.ProblemID)
			if err != nil {
				return err
			}
			manifests[s.ProblemID] = p.Manifest
		}
		list[i].MistakeTitle = report.TitleOfKey(s.Grading.Diagnosis, manifests[s.ProblemID])
	}
	return nil
}
