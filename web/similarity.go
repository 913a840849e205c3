package web

import (
	"net/url"
	"slices"
	"strconv"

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

// PairLink keeps the section, for the way back.
func (v similarityView) PairLink(p similarity.Pair) string {
	return v.Class.Keeping(pairPath(v.Problem.ID, p))
}

// ListLink leads to a page of the open or the dismissed pairs, in the same section.
func (v similarityView) ListLink(dismissed bool, page int) string {
	query := url.Values{}
	if v.Class.Chosen != "" {
		query.Set("section", v.Class.Chosen)
	}
	if dismissed {
		query.Set("dismissed", "1")
	}
	if page > 1 {
		query.Set("page", strconv.Itoa(page))
	}
	return withQuery(v.Path(), query.Encode()) + "#pairs"
}

// OpenGroups is how many groups are shown before the rest are folded away.
func (similarityView) OpenGroups() int { return 3 }

// LeftOut is leftOutOf the result.
func (v similarityView) LeftOut() []message.Message { return leftOutOf(v.Result) }

// leftOutOf says what a check did not compare or does not list.
func leftOutOf(r *similarity.Result) []message.Message {
	return slices.DeleteFunc([]message.Message{
		message.New("similar.left-given"),
		message.New("similar.left-repeated", "Count", r.Repeated),
		message.New("similar.left-empty", "Count", r.Empty),
		message.New("similar.left-surplus", "Count", r.Surplus),
		message.New("similar.left-foreign", "Count", r.ForeignCourses),
		message.New("similar.left-courses", "Count", r.SurplusCourses),
		message.New("similar.left-pairs", "Count", r.UnlistedPairs, "Each", similarity.PairsPerStudent, "Ordinary", similarity.OrdinaryPairs),
	}, func(m message.Message) bool { return m.Args["Count"] == "0" })
}

// Chart draws the class's distribution.
func (v similarityView) Chart() spreadChart { return newSpreadChart(v.Result.SimilaritySpread) }

func (s *Server) similarityPage(c echo.Context, query similarityQuery) error {
	return renderLive(s, c, "similarity", func() (v similarityView, err error) {
		if v.Class, err = s.classListOf(c); err == nil {
			v.Report, err = s.app.Similarity.Report(ctxOf(c), actorOf(c), c.Param("problem"), query.filterIn(v.Class.sectionFilter))
		}
		return v, err
	})
}

func (s *Server) startSimilarity(c echo.Context) error {
	return redirectOnSuccess(c, s.app.Similarity.Start(ctxOf(c), actorOf(c), c.Param("problem")), problemPath(c, "/similarity"))
}
