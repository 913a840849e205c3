package authoring

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"judge/internal/base/message"
	"judge/internal/base/shorttext"
	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
	"judge/internal/value/problem"
)

// MaxGroups bounds a problem's groups of tests.
const MaxGroups = 50

// Settings are a problem's limits, groups and feedback.
type Settings struct {
	Limits   problem.Limits
	Groups   []GroupEdit
	Feedback problem.Feedback
	Hidden   bool
	// DropScoring replaces a package's rules with Groups, which are otherwise ignored for such a problem.
	DropScoring bool
	// If Ask is set, removing a group that has tests is refused with the question "settings.moves-tests" or
	// "settings.ungroups-tests". To confirm, the caller sends the settings again with that question's English text as
	// Agreed.
	Ask    bool
	Agreed string
}

// GroupEdit is a group's new state. Was is empty for a new group, and Name for one to remove.
type GroupEdit struct {
	Was string
	problem.Group
}

// SaveSettings changes a problem's limits, groups and feedback. Tests that are left with no group join the first.
func (svc *Service) SaveSettings(ctx context.Context, actor access.Actor, problemID string, basedOn int, settings Settings) error {
	if !slices.Contains(problem.Feedbacks(), settings.Feedback) {
		return message.New("settings.bad-feedback")
	}
	return svc.reviseAnd(ctx, actor, problemID, basedOn, func(p problemset.View, manifest *problem.Manifest) (message.Message, error) {
		change := message.New("change.groups")
		// Only a package sets the limit on code, so the form does not have it.
		settings.Limits.CodeKiB = p.Limits.CodeKiB
		if manifest.Limits = settings.Limits; manifest.Limits != p.Limits {
			change = message.New("change.limits", "Seconds", float64(settings.Limits.CPUMillis)/1000, "MemoryMiB", settings.Limits.MemoryMiB)
		}
		switch {
		case !settings.Hidden && p.TestCount == 0:
			return change, message.New("problem.no-tests")
		case manifest.Lab.UnitTests != nil && settings.DropScoring:
			return change, errCasesOnly
		case p.PackageScoring() && !settings.DropScoring:
			edited := slices.ContainsFunc(settings.Groups, func(g GroupEdit) bool { return g.Was != g.Name || g.Name != "" && !slices.Contains(p.Groups, g.Group) })
			if edited {
				return change, message.New("settings.scoring-fixed")
			}
			return change, nil
		}
		manifest.Scoring = nil
		question, err := regroup(manifest, settings.Groups)
		if err == nil && settings.Ask && !question.IsZero() && settings.Agreed != question.Error() {
			err = question
		}
		return change, err
	}, func(q store.CourseQueries) error { return svc.saveAudience(q, actor, problemID, settings) })
}

// SaveAudience is SaveSettings for a course that has borrowed the problem, and so decides only who sees it and how much
// feedback they get.
func (svc *Service) SaveAudience(ctx context.Context, actor access.Actor, problemID string, hidden bool, feedback problem.Feedback) error {
	return svc.db.Change(ctx, actor, func(q store.CourseQueries) (entry message.Message, err error) {
		switch p, err := svc.problems.Find(q, actor, problemID); {
		case err != nil:
			return entry, err
		case !slices.Contains(problem.Feedbacks(), feedback):
			return entry, message.New("settings.bad-feedback")
		case !hidden && p.TestCount == 0:
			return entry, message.New("problem.no-tests")
		}
		return entry, svc.saveAudience(q, actor, problemID, Settings{Hidden: hidden, Feedback: feedback})
	})
}

// saveAudience stores and logs the settings that make no new version: who sees the problem, and how much feedback.
func (svc *Service) saveAudience(q store.CourseQueries, actor access.Actor, problemID string, settings Settings) error {
	stored, err := q.Problem(problemID)
	if err == nil && stored.Published == settings.Hidden {
		err = svc.db.Log(q, actor, message.New("log.hidden-"+strconv.FormatBool(settings.Hidden), "Problem", problemID))
	}
	if err == nil && stored.Feedback != settings.Feedback {
		err = svc.db.Log(q, actor, message.New("log.feedback-"+string(settings.Feedback), "Problem", problemID))
	}
	if err != nil {
		return err
	}
	stored.Feedback, stored.Published = settings.Feedback, !settings.Hidden
	return q.SaveProblem(stored)
}

// regroup applies the edits to the manifest's groups. If a removed group had tests, it returns a message that says
// where they went.
func regroup(manifest *problem.Manifest, edits []GroupEdit) (moved message.Message, err error) {
	manifest.Groups = nil
	renamed, total := map[string]string{}, 0.0
	for _, edit := range edits {
		if edit.Name, err = shorttext.OneLine(edit.Name, "name", problem.MaxNameLength); err != nil {
			return moved, err
		}
		switch {
		case edit.Name == "":
			continue
		case !(edit.Points >= 0 && edit.Points <= problemset.MaxPoints):
			return moved, message.New("settings.bad-points", "Max", problemset.MaxPoints)
		case slices.ContainsFunc(manifest.Groups, func(g problem.Group) bool { return g.Name == edit.Name }):
			return moved, message.New("settings.group-twice", "Name", edit.Name)
		case edit.Was != "":
			renamed[edit.Was] = edit.Name
		}
		manifest.Groups, total = append(manifest.Groups, edit.Group), total+edit.Points
	}
	if len(manifest.Groups) > MaxGroups || len(manifest.Groups) > 0 && total == 0 {
		return moved, message.New("settings.bad-groups", "Limit", MaxGroups)
	}
	first, left := "", map[string]bool{}
	if len(manifest.Groups) > 0 {
		first = manifest.Groups[0].Name
	}
	count := 0
	for i, test := range manifest.Tests {
		if manifest.Tests[i].Group = cmp.Or(renamed[test.Group], first); renamed[test.Group] == "" && test.Group != "" && test.Group != first {
			count, left[test.Group] = count+1, true
		}
	}
	switch names := strings.Join(slices.Sorted(maps.Keys(left)), ", "); {
	case count > 0 && first == "":
		moved = message.New("settings.ungroups-tests", "Count", count, "Names", names)
	case count > 0:
		moved = message.New("settings.moves-tests", "Count", count, "Names", names, "Name", first)
	}
	return moved, nil
}
