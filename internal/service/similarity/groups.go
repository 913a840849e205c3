package similarity

import (
	"cmp"
	"slices"

	"judge/internal/core/store"
)

// Group is three or more students who are linked by pairs that stand out and are not dismissed.
type Group struct {
	// Members has each one's submission from their highest pair.
	Members []Work
	// Ordered means that they are in the order in which they first submitted the code, and that every pair agrees with it.
	// Otherwise they are by sign-in name, and those that are Closed come last.
	Ordered bool
	// Highest and Lowest are the scores of the pairs that link them.
	Highest, Lowest float64
}

// member is one student. What they submitted in a Closed course counts as someone else's, or else a group would tell
// who is behind it.
type member struct {
	userID       string
	closedCourse int64
}

// link is a pair, with the members that are its A and its B.
type link struct {
	Pair
	members [2]member
}

func newLink(stored store.SimilarPair, p Pair) link {
	a, b := stored.Earlier, stored.Later
	if p.A.ID != a.ID {
		a, b = b, a
	}
	l := link{p, [2]member{{userID: a.Student.ID}, {userID: b.Student.ID}}}
	if p.B.Closed {
		l.members[1].closedCourse = b.CourseID
	}
	return l
}

// groupsOf takes links with the highest score first, and gives the largest group first. They are not winnow's own groups,
// since a dismissal or the erasure of a course must take a link out.
func groupsOf(links []link) (groups []Group) {
	linksOf := map[member][]*link{}
	for i := range links {
		for _, m := range links[i].members {
			linksOf[m] = append(linksOf[m], &links[i])
		}
	}
	placed := map[member]Work{}
	for _, first := range links {
		group, within := Group{Highest: first.Score, Lowest: first.Score}, []*link{}
		for unvisited := []member{first.members[0]}; len(unvisited) > 0; unvisited = unvisited[1:] {
			m := unvisited[0]
			if _, seen := placed[m]; seen {
				continue
			}
			highest := linksOf[m][0]
			if placed[m] = highest.A; highest.members[0] != m {
				placed[m] = highest.B
			}
			group.Members, within = append(group.Members, placed[m]), append(within, linksOf[m]...)
			for _, l := range linksOf[m] {
				unvisited, group.Lowest = append(unvisited, l.members[:]...), min(group.Lowest, l.Score)
			}
		}
		if len(group.Members) > 2 {
			group.Ordered = !slices.ContainsFunc(within, func(l *link) bool { return !l.Ordered }) &&
				!slices.ContainsFunc(within, func(l *link) bool { return byOrigin(placed[l.members[0]], placed[l.members[1]]) > 0 })
			groups = append(groups, group.sorted())
		}
	}
	slices.SortStableFunc(groups, func(a, b Group) int { return len(b.Members) - len(a.Members) })
	return groups
}

func (g Group) sorted() Group {
	if g.Ordered {
		slices.SortFunc(g.Members, byOrigin)
	} else {
		slices.SortFunc(g.Members, byName)
	}
	return g
}

func byOrigin(a, b Work) int { return cmp.Compare(a.Origin.Number, b.Origin.Number) }

func byName(a, b Work) int {
	if a.Closed || b.Closed {
		// A Closed work has no name.
		return cmp.Compare(b.Student.Name, a.Student.Name)
	}
	return cmp.Compare(a.Student.Name, b.Student.Name)
}
