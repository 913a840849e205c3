package web

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/labstack/echo/v4"

	"judge/internal/base/message"
	"judge/internal/core/store"
	"judge/internal/format/sheet"
	"judge/internal/service/review"
)

// markingAddress is the part of a class that someone is marking. The pages carry it from one student to the next.
type markingAddress struct {
	MarkerID  string `form:"marker"`
	SectionID string `form:"section"`
	State     string `form:"state"`
	Order     string `form:"order"`
}

const orderBySimilarity = "similar"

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

type tasksView struct{ Tasks []review.TaskProgress }

func (s *Server) tasksPage(c echo.Context) error {
	tasks, err := s.app.Reviews.Tasks(ctxOf(c), actorOf(c))
	return render(s, c, "marking", tasksView{tasks}, err)
}

// markingPageSize is how many students, or requests, one page lists.
const markingPageSize = 200

type requestsQuery struct {
	Mine checkbox `query:"mine"`
}

type requestsView struct {
	// Requests are the oldest. Answering them brings the More into view.
	Requests []review.Request
	More     int
	Mine     bool
}

func (s *Server) requestsPage(c echo.Context, query requestsQuery) error {
	requests, err := s.app.Reviews.Requests(ctxOf(c), actorOf(c))
	requests = slices.DeleteFunc(requests, func(r review.Request) bool { return bool(query.Mine) && r.MarkerID != actorOf(c).ID })
	shown := min(len(requests), markingPageSize)
	return render(s, c, "requests", requestsView{Requests: requests[:shown], More: len(requests) - shown, Mine: bool(query.Mine)}, err)
}

type sheetView struct {
	review.Sheet
	Address  markingAddress
	Sections sectionFilter
	// Matches counts the rows of all pages, and From those before this one.
	Matches, From int
	// AnyToDo means that some of the Matches wait for a marker.
	AnyToDo bool
}

// States are those that the list can be narrowed to.
func (sheetView) States() []string {
	return []string{review.StateToDo, review.StateMarked, review.StateOutdated}
}

// Markers are those among whom the work can be divided.
func (v sheetView) Markers() []review.Share {
	return slices.DeleteFunc(slices.Clone(v.Shares), func(s review.Share) bool { return !v.MayMark(s.Marker) })
}

// OwnShare is nil unless the work is divided, and a user has some of it left.
func (v sheetView) OwnShare(userID string) *review.Share {
	if at := slices.IndexFunc(v.Shares, func(s review.Share) bool { return s.Marker.ID == userID && s.Left() > 0 }); at >= 0 && v.Split {
		return &v.Shares[at]
	}
	return nil
}

// ShareAddress is the page's own, narrowed to one marker.
func (v sheetView) ShareAddress(markerID string) markingAddress {
	v.Address.MarkerID = markerID
	return v.Address
}

// StartsGroup reports whether a heading goes above a row.
func (v sheetView) StartsGroup(i int) bool {
	return v.Address.filter().Similar && (i == 0 && v.Rows[i].Group != nil || i > 0 && v.Rows[i].Group != v.Rows[i-1].Group)
}

// PageLink leads some pages on or back. It is empty beyond the ends.
func (v sheetView) PageLink(pages int) string {
	from := v.From + pages*markingPageSize
	if from < 0 || from >= v.Matches {
		return ""
	}
	values, _ := url.ParseQuery(v.Address.Query())
	values.Set("from", strconv.Itoa(from))
	return withQuery(taskPath(v.RubricKey), values.Encode())
}

func (s *Server) sheetPage(c echo.Context) (err error) {
	v := sheetView{Address: markingAddressOf(c)}
	if v.Sections, err = s.sectionFilterOf(c); err != nil {
		return err
	}
	v.Address.SectionID = v.Sections.Chosen
	v.Sheet, err = s.app.Reviews.Sheet(ctxOf(c), actorOf(c), taskOf(c), v.Address.filter())
	from, _ := strconv.Atoi(c.QueryParam("from")) // Anything else is the first page.
	v.Matches, v.From = len(v.Rows), max(0, min(from, len(v.Rows)-1))/markingPageSize*markingPageSize
	v.AnyToDo = slices.ContainsFunc(v.Rows, review.Row.ToDo)
	v.Rows = v.Rows[v.From:min(v.Matches, v.From+markingPageSize)]
	return render(s, c, "sheet", v, err)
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

func (s *Server) exportMarks(c echo.Context) error {
	table, err := s.app.Reviews.Table(ctxOf(c), actorOf(c), taskOf(c), localeOf(c))
	if err != nil {
		return err
	}
	return sheet.WriteCSV(download(c, c.Param("problem")+" marks.csv", csvType), table)
}

type releaseForm struct {
	Withdraw checkbox `form:"withdraw"`
}

func (s *Server) releaseMarks(c echo.Context, form releaseForm) error {
	done := "?done=marks-released"
	if form.Withdraw {
		done = "?done=marks-withdrawn"
	}
	return redirectOnSuccess(c, s.app.Reviews.Release(ctxOf(c), actorOf(c), taskOf(c), !bool(form.Withdraw)), taskPath(taskOf(c))+done)
}

type splitForm struct {
	MarkerIDs []string `form:"among"`
	Undo      checkbox `form:"undo"`
}

func (s *Server) splitMarking(c echo.Context) error {
	form, err := bindValues[splitForm](c, c.Request().Form)
	split := review.Split{MarkerIDs: form.MarkerIDs, BySection: fieldsWithPrefix(c, "section-")}
	if form.Undo {
		split = review.Split{}
	} else if split.IsZero() {
		err = errors.Join(err, message.New("split.nobody"))
	}
	if err == nil {
		err = s.app.Reviews.Split(ctxOf(c), actorOf(c), taskOf(c), split)
	}
	return redirectOnSuccess(c, err, taskPath(taskOf(c))+"?done=saved")
}
