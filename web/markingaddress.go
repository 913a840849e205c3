package web

import (
	"cmp"
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"judge/internal/core/store"
	"judge/internal/service/review"
)

// markingAddress is the part of a class that someone is marking. The pages carry it from one student to the next.
type markingAddress struct {
	MarkerID  string `form:"marker"`
	SectionID string `form:"section"`
	State     string `form:"state"`
	Order     string `form:"order"`
}

const (
	orderBySimilarity = "similar"
	// stateOfRequests goes through the list of requests, and not through one task's students.
	stateOfRequests = "requests"
)

// OfRequests reports whether the state is stateOfRequests.
func (a markingAddress) OfRequests() bool { return a.State == stateOfRequests }

// markingAddressOf reads it from a form's field "view" or else from the query.
func markingAddressOf(c echo.Context) markingAddress {
	values, _ := url.ParseQuery(cmp.Or(c.FormValue("view"), c.QueryString())) // A malformed pair is left out.
	address, _ := bindValues[markingAddress](c, values)                       // Any text fits its fields.
	return address
}

func (a markingAddress) filter() review.Filter {
	return review.Filter{MarkerID: a.MarkerID, SectionID: a.SectionID, State: a.State, Similar: a.Order == orderBySimilarity}
}

// Query is the address as a link or the field "view" has it.
func (a markingAddress) Query() string {
	values := url.Values{}
	for name, value := range map[string]string{"marker": a.MarkerID, "section": a.SectionID, "state": a.State, "order": a.Order} {
		if value != "" {
			values.Set(name, value)
		}
	}
	return values.Encode()
}

// On gives a path with the address as its query.
func (a markingAddress) On(path string) string { return withQuery(path, a.Query()) }

// after is On for the page that follows a form, with the name of what was done.
func (a markingAddress) after(path, done string) string {
	if query := a.Query(); query != "" {
		return path + "?" + query + "&done=" + done
	}
	return path + "?done=" + done
}

func taskOf(c echo.Context) store.RubricKey {
	return store.RubricKey{AssignmentID: c.Param("assignment"), ProblemID: c.Param("problem")}
}

func taskPath(key store.RubricKey) string {
	return "/marking/" + url.PathEscape(key.AssignmentID) + "/" + url.PathEscape(key.ProblemID)
}

func deskPath(submissionID string) string {
	return "/submissions/" + url.PathEscape(submissionID) + "/review"
}

func (s *Server) markNext(c echo.Context) error {
	return s.goToNextToMark(c, taskOf(c), "", "")
}

// goToNextToMark leads to the class's list once nothing is left. done may name what the request did.
func (s *Server) goToNextToMark(c echo.Context, key store.RubricKey, afterID, done string) error {
	address := markingAddressOf(c)
	id, err := s.app.Reviews.Next(ctxOf(c), actorOf(c), key, afterID, address.filter())
	switch {
	case id == "" && done == "":
		return redirectOnSuccess(c, err, address.after(taskPath(key), "nothing-to-mark"))
	case id == "":
		return redirectOnSuccess(c, err, address.after(taskPath(key), "last-marked"))
	case done == "":
		return c.Redirect(http.StatusSeeOther, address.On(deskPath(id)))
	default:
		return c.Redirect(http.StatusSeeOther, address.after(deskPath(id), done))
	}
}
