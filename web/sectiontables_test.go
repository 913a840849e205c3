package web

import (
	"maps"
	"testing"

	"judge/internal/app/apptest"
	"judge/internal/core/access"
)

func (r *room) section(name string) string {
	return apptest.Must(r.Courses.SaveSection(r.t.Context(), access.Operator, "", name))
}

func init() {
	maps.Copy(whoMay, map[string]string{
		"GET /people/sections": teaching, "POST /people/sections": teaching, "GET /people/sections/:section": teaching,
		"POST /people/sections/:section": teaching, "POST /people/sections/:section/delete": teaching,
	})
	morePaths = append(morePaths, func(t *testing.T, judge *apptest.Judge, _ map[string]apptest.Account) []string {
		add := func(name string) string {
			return apptest.Must(judge.Courses.SaveSection(t.Context(), access.Operator, "", name))
		}
		return []string{"sections/:section/delete", "sections/" + add("Doomed") + "/delete", "sections/:section", "sections/" + add("Kept")}
	})

	onSectionsPage := func(action string) func(*room) func() tab {
		return func(r *room) func() tab {
			page := "/people/sections/" + r.section("01")
			return onPage(page, page+action)(r)
		}
	}
	renamed := func(r *room, _ func() tab) {
		id := apptest.Must(r.Courses.Sections(r.t.Context(), access.Operator))[0].ID
		apptest.Must(r.Courses.SaveSection(r.t.Context(), access.Operator, id, "Evening"))
	}
	maps.Copy(formCases, map[string]formCase{
		"/people/sections":                 {prepare: onPage("/people/sections", "/people/sections"), typed: []string{"name", "Morning"}},
		"/people/sections/:section":        {prepare: onSectionsPage(""), typed: []string{"name", "Morning"}, meanwhile: renamed},
		"/people/sections/:section/delete": {prepare: onSectionsPage("/delete"), meanwhile: renamed},
	})
}
