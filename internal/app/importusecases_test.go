package app_test

import (
	"cmp"

	"judge/internal/app/apptest"
	"judge/internal/service/packages"
)

func init() { moreUseCases = append(moreUseCases, (*twoCourses).importUseCases) }

func (c *twoCourses) importUseCases() []useCase {
	startUpdate := func(r request, ask bool) (string, packages.ImportView, error) {
		files, _ := smallPackage()
		id, err := r.Packages.StartImportAll(r.ctx, r.actor, files, packages.Request{Update: openProblem, Ask: ask})
		if err != nil {
			return "", packages.ImportView{}, err
		}
		return id, awaitImport(r.t, r.Packages, r.actor, id), nil
	}
	return []useCase{
		{name: "Packages.ImportAll", allowed: instructors, about: firstCourse, call: func(r request) (any, error) {
			_, tree := smallPackage()
			var result packages.Imported
			err := r.Packages.ImportAll(r.ctx, r.actor, []packages.Source{{Tree: tree}}, packages.Request{Update: openProblem},
				func(packages.Progress) {}, func(imported packages.Imported, _ int) { result = imported })
			return result, cmp.Or(err, result.Err)
		}},
		{name: "Packages.StartImportAll", allowed: instructors, about: firstCourse, call: func(r request) (any, error) {
			_, view, err := startUpdate(r, false)
			return view, err
		}},
		{name: "Packages.Decide", allowed: instructors, about: firstCourse, call: func(r request) (any, error) {
			owner := r
			owner.actor = c.instructor.Actor
			id, view, err := startUpdate(owner, true)
			check(r.t, err)
			seen := view.Packages[0].Update.From
			if err := r.Packages.Decide(r.ctx, r.actor, id, map[int]packages.Decision{0: {Outcome: packages.Updated, Seen: seen}}); err != nil {
				// The package's files would otherwise count as this call's doing.
				check(r.t, r.Packages.Decide(r.ctx, owner.actor, id, map[int]packages.Decision{0: {Outcome: packages.Skipped}}))
				return nil, err
			}
			return apptest.Must(r.Packages.ImportProgress(r.actor, id, false)), nil
		}},
	}
}
