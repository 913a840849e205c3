package gradebook

import (
	"cmp"
	"slices"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"judge/internal/base/shorttext"
	"judge/internal/core/store"
)

// What to sort by, besides the Key of a Heading.
const (
	ByName    = "name"
	ByNumber  = "number"
	BySection = "section"
	ByTotal   = "total"
)

// Query chooses and orders the rows of a Page.
type Query struct {
	Search string
	// State, unless it is zero, keeps only the students who are in it.
	State State
	// Sort falls back to ByName if the layout has no such column. Ties go by name.
	Sort       string
	Descending bool
	// Number counts pages of Size rows, from 1. One out of range means the nearest.
	Number, Size int
	// Average asks for the averages even if that means working out the rows of the other pages.
	Average bool
}

// Line is a Row under a Layout.
type Line struct {
	User    store.User
	Section string
	// Namesake means that another student in the scope has the same name.
	Namesake bool
	Figures  []Figure
	Total    Figure
	// Possible is what this student's total is out of so far.
	Possible float64
}

// Page is some of the rows that match a Query.
type Page struct {
	Lines []Line
	// Query is the one that was followed, with its Sort and Number put right.
	Query Query
	// Matches counts the rows of all pages.
	Matches int
	// Average is over all the matches, with work that waits for its verdict at its points so far. It is nil if they have
	// not all been worked out.
	Average *Average
	// Stale has a column for each problem that is known to need a rejudge, from the page's rows and from its first submissions.
	Stale []Column
}

// Average has one number for each Heading, and one for the total.
type Average struct {
	Figures []float64
	Total   float64

	count int
}

func (a *Average) add(line Line) {
	if a.count++; a.Figures == nil {
		a.Figures = make([]float64, len(line.Figures))
	}
	for i, figure := range line.Figures {
		a.Figures[i] += figure.Points
	}
	a.Total += line.Total.Points
}

// divided turns the sums into averages. It gives nil if nothing was added.
func (a *Average) divided() *Average {
	if a.count == 0 {
		return nil
	}
	for i := range a.Figures {
		a.Figures[i] /= float64(a.count)
	}
	a.Total /= float64(a.count)
	return a
}

func (l Layout) line(row Row) Line {
	line := Line{User: row.User, Section: l.SectionName(row.User), Figures: make([]Figure, len(l.Headings)), Total: Figure{Points: row.Total}, Possible: l.possibleFor(row)}
	if row.Undecided {
		line.Total.States = Pending
	}
	for i, heading := range l.Headings {
		line.Figures[i] = heading.figure(row)
	}
	return line
}

// Page works out only its own rows, unless the query depends on everyone's points.
func (l Layout) Page(query Query) (page Page, err error) {
	if query.Search, err = shorttext.OneLine(query.Search, "search", MaxSearchLength); err != nil {
		return page, err
	}
	points := l.pointsUnder(query.Sort)
	if points == nil && query.Sort != ByNumber && query.Sort != BySection {
		query.Sort = ByName
	}
	students, average := l.sorted(matching(l.students, query.Search), query), new(Average)
	surveyed := points != nil || query.State != 0 || query.Average
	if surveyed {
		if students, err = l.survey(students, query, average); err != nil {
			return page, err
		}
	}
	query.Number = max(1, min(query.Number, (len(students)+query.Size-1)/query.Size))
	page = Page{Query: query, Matches: len(students)}
	first, names := (query.Number-1)*query.Size, countNames(l.students)
	stale, staleErr := l.q.ProblemsWithStaleStart()
	err = inParallel(students[first:min(len(students), first+query.Size)], l.read, func(row Row) error {
		line := l.line(row)
		for i := range row.Cells {
			if row.Cells[i].Stale {
				stale = append(stale, row.Cells[i].ProblemID)
			}
		}
		line.Namesake = names[fold(row.User.DisplayName())] > 1
		if page.Lines = append(page.Lines, line); !surveyed && len(students) <= query.Size {
			average.add(line)
		}
		return nil
	})
	page.Average, page.Stale = average.divided(), l.firstColumnsOf(stale)
	return page, cmp.Or(staleErr, err)
}

func (l Layout) firstColumnsOf(problemIDs []string) (columns []Column) {
	for _, column := range l.Columns {
		if slices.Contains(problemIDs, column.ProblemID) {
			columns = append(columns, column)
			problemIDs = slices.DeleteFunc(problemIDs, func(id string) bool { return id == column.ProblemID })
		}
	}
	return columns
}

// pointsUnder gives nil for a key that names no column of points.
func (l Layout) pointsUnder(key string) func(Line) float64 {
	if key == ByTotal {
		return func(line Line) float64 { return line.Total.Points }
	}
	if at := slices.IndexFunc(l.Headings, func(h Heading) bool { return h.Key == key }); at >= 0 {
		return func(line Line) float64 { return line.Figures[at].Points }
	}
	return nil
}

// survey works out every student's row, and keeps no more of it than it takes to filter, sort and average them.
func (l Layout) survey(students []store.User, query Query, average *Average) (kept []store.User, err error) {
	points, pointsOf := l.pointsUnder(query.Sort), map[string]float64{}
	err = inParallel(students, l.read, func(row Row) error {
		if query.State == 0 || l.isIn(query.State, row) {
			line := l.line(row)
			average.add(line)
			if kept = append(kept, row.User); points != nil {
				pointsOf[row.User.ID] = points(line)
			}
		}
		return nil
	})
	slices.SortStableFunc(kept, func(a, b store.User) int { return query.directed(cmp.Compare(pointsOf[a.ID], pointsOf[b.ID])) })
	return kept, err
}

func (q Query) directed(order int) int {
	if q.Descending {
		return -order
	}
	return order
}

// sorted orders students by what is known without their marks. Those with no number or section come last either way.
func (l Layout) sorted(students []store.User, query Query) []store.User {
	store.SortByName(students, func(u store.User) store.Account { return u.Account })
	textOf := l.SectionName
	switch query.Sort {
	case ByNumber:
		textOf = func(u store.User) string { return u.StudentNumber }
	case BySection:
	default:
		if query.Sort == ByName && query.Descending {
			slices.Reverse(students)
		}
		return students
	}
	collator := collate.New(language.Und, collate.Numeric)
	slices.SortStableFunc(students, func(a, b store.User) int {
		first, second := textOf(a), textOf(b)
		if first == "" || second == "" {
			return cmp.Compare(second, first)
		}
		return query.directed(collator.CompareString(first, second))
	})
	return students
}
