package access

import (
	"slices"
	"strconv"
	"strings"

	"judge/internal/base/message"
	"judge/internal/core/store"
)

// CourseNamed picks a course by its id or, failing that, by its name in any case. It gives store.ErrNotFound if there is
// none, and refuses with a message.Message a name that several have.
func CourseNamed(among []store.Membership, name string) (store.Membership, error) {
	name = strings.TrimSpace(name)
	if at := slices.IndexFunc(among, func(m store.Membership) bool { return strconv.FormatInt(m.CourseID, 10) == name }); at >= 0 {
		return among[at], nil
	}
	named := slices.DeleteFunc(slices.Clone(among), func(m store.Membership) bool { return !strings.EqualFold(m.CourseName, name) })
	switch len(named) {
	case 0:
		return store.Membership{}, store.ErrNotFound
	case 1:
		return named[0], nil
	default:
		return store.Membership{}, message.New("course.ambiguous", "Name", name, "Courses", ListCourses(named))
	}
}

// ListCourses writes the ids and names of courses in one line, for someone who has to choose among them.
func ListCourses(courses []store.Membership) string {
	var entries []string
	for _, m := range courses {
		entry := strconv.FormatInt(m.CourseID, 10)
		if m.CourseName != "" {
			entry += " (" + m.CourseName + ")"
		}
		entries = append(entries, entry)
	}
	return strings.Join(entries, ", ")
}
