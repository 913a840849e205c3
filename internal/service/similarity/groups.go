package similarity

import (
	"cmp"
	"slices"

	"judge/internal/core/store"
)

// Group is three or more students who are linked by pairs that stand out and are not dismissed.
type Group struct {
	// Members has each one's submission from their highest pair, oldest first. Those that are Closed come last.
	Members []Work
	// Highest and Lowest are the scores of the pairs that link them.
	Highest, Lowest float64
}

// groups takes pairs with the highest score first, and gives the largest group first. They are not winnow's own groups,
// since a dismissal or the erasure of a course must take a link out.
func (r reading) groups(links []store.SimilarPair) (groups []Group) {
	// A member is of one course, or else a group would tell who is behind a Closed work of someone who repeats the course.
	type member struct {
		courseID int64
		userID   string
	}
	memberOf := func(w store.PairedWork) member { return member{w.CourseID, w.Student.ID} }
	linksOf := map[member][]store.SimilarPair{}
	for _, link := range links {
		for _, w := range []store.PairedWork{link.Earlier, link.Later} {
			linksOf[memberOf(w)] = append(linksOf[memberOf(w)], link)
		}
	}
	placed := map[member]bool{}
	for _, first := range links {
		group := Group{Highest: first.Score, Lowest: first.Score}
		for unvisited := []member{memberOf(first.Earlier)}; len(unvisited) > 0; unvisited = unvisited[1:] {
			m := unvisited[0]
			if placed[m] {
				continue
			}
			work := linksOf[m][0].Earlier
			if memberOf(work) != m {
				work = linksOf[m][0].Later
			}
			placed[m], group.Members = true, append(group.Members, r.work(work))
			for _, link := range linksOf[m] {
				unvisited, group.Lowest = append(unvisited, memberOf(link.Earlier), memberOf(link.Later)), min(group.Lowest, link.Score)
			}
		}
		if len(group.Members) > 2 {
			slices.SortStableFunc(group.Members, oldestFirst)
			groups = append(groups, group)
		}
	}
	slices.SortStableFunc(groups, func(a, b Group) int { return len(b.Members) - len(a.Members) })
	return groups
}

func oldestFirst(a, b Work) int {
	if a.Closed || b.Closed {
		// A Closed work has the number 0.
		return cmp.Compare(b.Number, a.Number)
	}
	return cmp.Compare(a.Number, b.Number)
}
