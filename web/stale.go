package web

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"html/template"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"judge/internal/base/message"
)

// maxListedChanges is how many of the changes behind a stale form are spelled out.
const maxListedChanges = 12

var errChangedMeanwhile = &httpError{http.StatusConflict, message.New("form.changed")}

// formState is the stored values that a form shows, and that it would overwrite or that it rests on.
type formState struct {
	// version is the problem's, if the form has a field of that name.
	version int
	rows    []stateRow
}

// stateRow is the values of one thing, such as one test of a table.
type stateRow struct {
	// id stays the same when the row moves or is renamed.
	id string
	// suffix ends the names of its fields, such as -3 for the third row. It may change from one state to the next.
	suffix string
	// title names it in the list of changes. It is empty for a row that stands for the whole form.
	title  string
	values []stateValue
}

// stateValue is one field of a row. With no field, it is a stored value that the form does not send, but whose change
// must also make the form stale, such as the time zone in which its times are read.
type stateValue struct {
	field string
	label message.Message
	// value is what the field sends if it is left alone.
	value string
	// shown stands for the value in the list of changes, unless it is zero.
	shown    message.Message
	checkbox bool
	// minor changes are listed only if there are no others.
	minor bool
}

func textValue(field, labelID string, value any) stateValue {
	return stateValue{field: field, label: message.New(labelID), value: fmt.Sprint(value)}
}

func checkboxValue(field, labelID string, ticked bool) stateValue {
	if ticked {
		return stateValue{field: field, label: message.New(labelID), checkbox: true, value: "on", shown: message.New("form.ticked")}
	}
	return stateValue{field: field, label: message.New(labelID), checkbox: true, shown: message.New("form.unticked")}
}

func fact(labelID string, value any) stateValue { return textValue("", labelID, value) }

func (v stateValue) shownAs(text message.Message) stateValue {
	v.shown = text
	return v
}

func plainText(text string) message.Message { return message.New("text", "Text", text) }

// stateOf is the state of a form that has no table.
func stateOf(values ...stateValue) formState { return formState{rows: []stateRow{{values: values}}} }

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return base64.RawURLEncoding.EncodeToString(sum[:6])
}

// basis is the state in few bytes: for each row, its suffix and a digest of its id and of each value.
func (s formState) basis() string {
	rows := make([]string, len(s.rows))
	for i, row := range s.rows {
		parts := []string{url.QueryEscape(row.suffix), digest(row.id)}
		for _, v := range row.values {
			parts = append(parts, digest(v.value))
		}
		rows[i] = strings.Join(parts, ":")
	}
	return strings.Join(rows, " ")
}

// Basis is the hidden field that a form with this state must have.
func (s formState) Basis() template.HTML {
	return template.HTML(fmt.Sprintf(`<input type="hidden" name="%s" value="%s">`, basisField, s.basis()))
}

// basisRow is a row as a form's basis tells of it.
type basisRow struct {
	suffix  string
	digests []string
}

// parseBasis gives the rows by the digests of their ids.
func parseBasis(basis string) map[string]basisRow {
	rows := map[string]basisRow{}
	for row := range strings.FieldsSeq(basis) {
		if parts := strings.Split(row, ":"); len(parts) >= 2 {
			suffix, _ := url.QueryUnescape(parts[0])
			rows[parts[1]] = basisRow{suffix, parts[2:]}
		}
	}
	return rows
}

// sentIn is the field's value in the form in which the state has it.
func (v stateValue) sentIn(sent url.Values, suffix string) string {
	if v.checkbox && sent.Get(v.field+suffix) != "" {
		return "on"
	}
	return strings.ReplaceAll(sent.Get(v.field+suffix), "\r\n", "\n")
}

// change is one difference between the state that a form was made from and the present one.
type change struct {
	Row        string
	Label, Now message.Message
	// Long is the new value, if it is too long for a line. Now is then zero.
	Long string
	// Clashes means that the user changed the same field otherwise. The form has the user's value.
	Clashes bool
	minor   bool
}

func newChange(row stateRow, v stateValue) change {
	const maxShortBytes = 120
	c := change{Row: row.title, Label: v.label, Now: v.shown, minor: v.minor}
	switch {
	case !c.Now.IsZero():
	case v.value == "":
		c.Now = message.New("form.empty")
	case len(v.value) > maxShortBytes || strings.Contains(v.value, "\n"):
		c.Long = v.value
	default:
		c.Now = plainText(v.value)
	}
	return c
}

// merge gives the fields with which to show a sent form again, and what has changed since it was made. A field that
// the user left alone gets the present value, so that saving again undoes nobody's work. One that they changed keeps
// what they typed, and follows its row to wherever that now is.
func (s formState) merge(sent url.Values) (merged url.Values, changes []change) {
	if !sent.Has(basisField) && s.version != 0 && sent.Get("version") != strconv.Itoa(s.version) {
		// Nothing tells which rows these fields were meant for.
		return nil, nil
	}
	if !sent.Has(basisField) || sent.Get(basisField) == s.basis() {
		return sent, nil
	}
	earlier, merged := parseBasis(sent.Get(basisField)), maps.Clone(sent)
	for _, row := range s.rows {
		was, known := earlier[digest(row.id)]
		delete(earlier, digest(row.id))
		if known = known && len(was.digests) == len(row.values); !known {
			changes = append(changes, change{Row: row.title, Now: message.New("form.row-added")})
		}
		for i, v := range row.values {
			typed := v.sentIn(sent, was.suffix)
			touched := known && v.field != "" && (v.checkbox || sent.Has(v.field+was.suffix)) && digest(typed) != was.digests[i]
			if known && digest(v.value) != was.digests[i] {
				c := newChange(row, v)
				c.Clashes = touched && typed != v.value
				changes = append(changes, c)
			}
			if !touched {
				typed = v.value
			}
			if v.field != "" {
				merged.Set(v.field+row.suffix, typed)
			}
		}
	}
	return merged, summarise(append(changes, removedRows(earlier, sent)...))
}

// removedRows names them by what the form itself sent in their field "name", if they had one.
func removedRows(rows map[string]basisRow, sent url.Values) (changes []change) {
	for _, row := range rows {
		removed := change{Now: message.New("form.row-removed")}
		if row.suffix != "" && sent.Get("name"+row.suffix) != "" {
			removed.Row = sent.Get("name" + row.suffix)
		} else {
			removed.Label = message.New("form.some-row")
		}
		changes = append(changes, removed)
	}
	slices.SortFunc(changes, func(a, b change) int { return cmp.Compare(a.Row, b.Row) })
	return changes
}

func summarise(changes []change) []change {
	if major := slices.DeleteFunc(slices.Clone(changes), func(c change) bool { return c.minor }); len(major) > 0 {
		changes = major
	}
	if more := len(changes) - maxListedChanges; more > 1 {
		return append(changes[:maxListedChanges], change{Now: message.New("form.more-changes", "Number", more)})
	}
	return changes
}

// unlessStale acts on a form only if the state that it was made from is the present one.
func (s *Server) unlessStale(r route) echo.HandlerFunc {
	return func(c echo.Context) error {
		if r.state == nil || !c.Request().Form.Has(basisField) {
			return r.handler(c)
		}
		// The lock keeps two tabs from both passing the check before either has saved.
		unlock, err := s.locks.lock(ctxOf(c), c.Request().URL.Path)
		if err != nil {
			return err
		}
		defer unlock()
		view, err := viewOf(c, r.page)
		if err != nil {
			return err
		}
		state := r.state(view)
		if state.basis() != c.FormValue(basisField) {
			return errChangedMeanwhile
		}
		if state.version != 0 {
			// The problem may have a newer version that differs in nothing of this form's.
			c.Request().Form.Set("version", strconv.Itoa(state.version))
		}
		return r.handler(c)
	}
}

const wantedViewKey = "wanted-view"

// viewOf runs a page's handler, and takes the view that it would have rendered.
func viewOf(c echo.Context, page echo.HandlerFunc) (view any, err error) {
	c.Set(wantedViewKey, &view)
	defer c.Set(wantedViewKey, nil)
	err = page(c)
	return view, err
}

// stateIn adapts a view's method for the route table.
func stateIn[V any](state func(V) formState) func(view any) formState {
	return func(view any) formState {
		// A handler may show a page other than its form's.
		if own, ok := view.(V); ok {
			return state(own)
		}
		return formState{}
	}
}
