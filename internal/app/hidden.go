package app

import "context"

// HiddenSubmissions counts the actor's own submissions to problems that the actor cannot see now.
// Submissions leaves those out.
func (a *App) HiddenSubmissions(ctx context.Context, actor Actor) (int, error) {
	q := a.store.Read(ctx)
	visible, err := a.visibleProblems(q, actor)
	if err != nil {
		return 0, err
	}
	var ids []string
	for _, p := range visible {
		ids = append(ids, p.ID)
	}
	return q.CountSubmissionsOutside(actor.ID, ids)
}
