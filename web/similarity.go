package web

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"judge/internal/base/message"
	"judge/internal/core/queue"
	"judge/internal/core/store"
	"judge/internal/service/similarity"
)

// similarityQuery also has the section, which sectionFilterOf reads.
type similarityQuery struct {
	Dismissed checkbox    `query:"dismissed"`
	Page      wholeNumber `query:"page"`
}

func (q similarityQuery) filterIn(sections sectionFilter) similarity.Filter {
	return similarity.Filter{SectionID: sections.Chosen, Dismissed: bool(q.Dismissed), Page: int(q.Page)}
}

// similarNames is what the pages of a check and of a pair need to show scores and students.
type similarNames struct {
	Class classList
	// Place is the part of the list that the reader is on, or came from.
	Place similarity.Filter
}

// listQuery keeps a place in the list.
func listQuery(place similarity.Filter) url.Values {
	query := url.Values{}
	if place.SectionID != "" {
		query.Set("section", place.SectionID)
	}
	if place.Dismissed {
		query.Set("dismissed", "1")
	}
	if place.Page > 1 {
		query.Set("page", strconv.Itoa(place.Page))
	}
	return query
}

// Keeping gives a path with the query that keeps the Place.
func (n similarNames) Keeping(path string) string {
	return withQuery(path, listQuery(n.Place).Encode())
}

// unevenShares is the difference from which the list tells a pair's shares, of which the score is about the mean.
const unevenShares = 0.25

// Uneven reports whether one side of a pair has much more code that the other lacks.
func (similarNames) Uneven(p similarity.Pair) bool {
	return !p.B.Closed && max(p.A.Share-p.B.Share, p.B.Share-p.A.Share) >= unevenShares
}

// Shares says how much of each side's code is in the other, the greater share first.
func (n similarNames) Shares(p similarity.Pair) message.Message {
	if p.A.Share < p.B.Share {
		p.A, p.B = p.B, p.A
	}
	id := "similar.shares"
	if n.Percent(p.A.Share) == 100 {
		id = "similar.shares-all"
	}
	return message.New(id, "Name", n.Author(p.A).Person.DisplayName(), "Other", n.Author(p.B).Person.DisplayName(),
		"Percent", n.Percent(p.A.Share), "OtherPercent", n.Percent(p.B.Share))
}

// Percent is similarity.Percent.
func (similarNames) Percent(score float64) int { return similarity.Percent(score) }

// similarAuthor is whoever submitted one side of a pair.
type similarAuthor struct {
	similarity.Work
	Person listedPerson
}

// Author finds who submitted a work. The course's own list lacks someone of another course, whose sign-in name is always shown.
func (n similarNames) Author(w similarity.Work) similarAuthor {
	if w.Elsewhere {
		return similarAuthor{w, listedPerson{User: store.User{Account: w.Student}, Namesake: true}}
	}
	return similarAuthor{w, n.Class.Person(w.Student.ID)}
}

// Link leads to one of the author's submissions.
func (a similarAuthor) Link(submissionID string) string {
	if a.Elsewhere {
		return addressInCourse("/submissions/"+submissionID, a.CourseID)
	}
	return "/submissions/" + submissionID
}

type similarityView struct {
	similarity.Report
	similarNames
}

// Changing implements liveView.
func (v similarityView) Changing() bool   { return v.Progress != nil }
func (similarityView) topic() queue.Topic { return unannounced }

// Path is the page's, without any filter.
func (v similarityView) Path() string { return similarityPath(v.Problem.ID) }

func similarityPath(problemID string) string { return "/problems/" + problemID + "/similarity" }

func pairPath(problemID string, p similarity.Pair) string {
	students := store.PairOf(p.A.Student.ID, p.B.Student.ID)
	return similarityPath(problemID) + "/" + students[0] + "/" + students[1]
}

// PairLink keeps the place in the list, for the way back.
func (v similarityView) PairLink(p similarity.Pair) string {
	return v.Keeping(pairPath(v.Problem.ID, p))
}

// ListLink leads to a page of the open or the dismissed pairs, in the same section.
func (v similarityView) ListLink(dismissed bool, page int) string {
	v.Place.Dismissed, v.Place.Page = dismissed, page
	return v.Keeping(v.Path()) + "#pairs"
}

// OpenGroups is how many groups are shown before the rest are folded away.
func (similarityView) OpenGroups() int { return 3 }

// LeftOut is leftOutOf the result.
func (v similarityView) LeftOut() []message.Message { return leftOutOf(v.Result) }

// leftOutOf says what a check did not compare or does not list.
func leftOutOf(r *similarity.Result) []message.Message {
	return append(givenLeftOut(r.Given), slices.DeleteFunc([]message.Message{
		message.New("similar.left-staff"),
		message.New("similar.left-repeated", "Count", r.Repeated),
		message.New("similar.left-empty", "Count", r.Empty),
		message.New("similar.left-surplus", "Count", r.Surplus),
		message.New("similar.left-foreign", "Count", r.ForeignCourses),
		message.New("similar.left-courses", "Count", r.SurplusCourses),
		message.New("similar.left-pairs", "Count", r.UnlistedPairs, "Each", similarity.PairsPerStudent, "Ordinary", similarity.OrdinaryPairs),
	}, func(m message.Message) bool { return m.Args["Count"] == "0" })...)
}

func givenLeftOut(given store.GivenCode) (said []message.Message) {
	paths := func(all []string) string {
		const most = 10
		if len(all) > most {
			all = append(all[:most:most], "…")
		}
		return strings.Join(all, ", ")
	}
	if len(given.Files) > 0 {
		said = append(said, message.New("similar.left-given", "Files", paths(given.Files)))
	}
	if len(given.Late) > 0 {
		said = append(said, message.New("similar.left-late", "Files", paths(given.Late)))
	}
	if given.Elsewhere {
		said = append(said, message.New("similar.left-given-elsewhere"))
	}
	if said == nil {
		said = append(said, message.New("similar.left-no-starter"))
	}
	return said
}

// MistakePairs is similarity.MistakePairs.
func (similarityView) MistakePairs() int { return similarity.MistakePairs }

// Chart draws the class's distribution.
func (v similarityView) Chart() spreadChart { return newSpreadChart(v.Result.SimilaritySpread) }

func (s *Server) similarityPage(c echo.Context, query similarityQuery) error {
	return renderLive(s, c, "similarity", func() (v similarityView, err error) {
		if v.Class, err = s.classListOf(c); err == nil {
			v.Place = query.filterIn(v.Class.sectionFilter)
			v.Report, err = s.app.Similarity.Report(ctxOf(c), actorOf(c), c.Param("problem"), v.Place)
		}
		return v, err
	})
}

func (s *Server) startSimilarity(c echo.Context) error {
	return redirectOnSuccess(c, s.app.Similarity.Start(ctxOf(c), actorOf(c), c.Param("problem")), listAfter(c, ""))
}

// placeOf reads the place in the list that an address keeps. The section is not checked.
func placeOf(c echo.Context) similarity.Filter {
	page, _ := strconv.Atoi(c.QueryParam("page"))
	return similarity.Filter{SectionID: c.QueryParam("section"), Dismissed: c.QueryParam("dismissed") == "1", Page: page}
}

// listAfter leads from a form back to the place in the list that it came from. done may be empty.
func listAfter(c echo.Context, done string) string {
	query := listQuery(placeOf(c))
	if done != "" {
		query.Set("done", done)
	}
	return withQuery(similarityPath(c.Param("problem")), query.Encode())
}
