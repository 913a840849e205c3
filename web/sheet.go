package web

import (
	"errors"
	"net/url"
	"slices"
	"strconv"

	"github.com/labstack/echo/v4"

	"judge/internal/base/message"
	"judge/internal/format/sheet"
	"judge/internal/service/review"
)

// sheetView is the page that lists a class's work on one task, with the forms that divide and release it.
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
