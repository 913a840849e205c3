package web

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"judge/internal/base/message"
	"judge/internal/base/shorttext"
)

// bind adapts a handler that takes its fields as a struct, for the route table. A field's tag says where its value
// comes from: `form:` is the posted form or else the query, `query:` is the query alone, and `param:` is the path.
// The binder skips unexported fields, and an embedded struct of an unexported type is one.
func bind[T any](handler func(echo.Context, T) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		// readBody has parsed a posted form. For a GET, this parses the query and leaves out any malformed pair.
		_ = c.Request().ParseForm()
		fields, err := bindValues[T](c, c.Request().Form)
		if err != nil {
			return err
		}
		return handler(c, fields)
	}
}

// bindRow reads one row of a table. With the key 3, the tag `form:"name"` stands for the field name-3.
func bindRow[T any](c echo.Context, key string) (T, error) {
	row := url.Values{}
	for field := range reflect.TypeFor[T]().Fields() {
		name := field.Tag.Get("form")
		row[name] = c.Request().Form[name+"-"+key]
	}
	return bindValues[T](c, row)
}

// refuseUnknownFields refuses a request with a field that is neither one of T's nor among the others.
func refuseUnknownFields[T any](c echo.Context, others ...string) error {
	var known []string
	for field := range reflect.TypeFor[T]().Fields() {
		known = append(known, field.Tag.Get("form"))
	}
	for _, name := range slices.Sorted(maps.Keys(c.Request().Form)) {
		if !slices.Contains(known, name) && !slices.Contains(others, name) {
			return message.New("api.unknown-field", "Name", shorttext.Brief([]byte(name)), "Known", strings.Join(known, ", "))
		}
	}
	return nil
}

// fieldsWithPrefix returns the fields whose names are not known in advance, by the rest of each name.
func fieldsWithPrefix(c echo.Context, prefix string) map[string]string {
	fields := map[string]string{}
	for name := range c.Request().Form {
		if key, ok := strings.CutPrefix(name, prefix); ok {
			fields[key] = c.Request().Form.Get(name)
		}
	}
	return fields
}

// bindValues gives the binder the form's values in a request of their own. c.Bind would read the body as it was sent,
// and so miss a form that was resumed (kept.go) or given a newer version (stale.go).
func bindValues[T any](c echo.Context, values url.Values) (fields T, err error) {
	header := http.Header{echo.HeaderContentType: {echo.MIMEApplicationForm}}
	form := c.Echo().NewContext(&http.Request{Header: header, ContentLength: -1, Form: values, PostForm: url.Values{}}, nil)
	var binder echo.DefaultBinder
	if err := cmp.Or(binder.BindPathParams(c, &fields), binder.BindQueryParams(c, &fields), binder.BindBody(form, &fields)); err != nil {
		return fields, &httpError{http.StatusBadRequest, message.New("error.bad-body", "Cause", errors.Unwrap(err))}
	}
	return fields, nil
}

// notANumber is the value of a number field that holds other text. The field types below accept any text, so that the
// service refuses the value with a message that names the field and its range.
const notANumber = -1

// wholeNumber is an integer as a person types it. An empty field is 0.
type wholeNumber int

// UnmarshalParam implements echo.BindUnmarshaler.
func (n *wholeNumber) UnmarshalParam(text string) error {
	number, err := strconv.ParseInt(cmp.Or(strings.TrimSpace(text), "0"), 10, 32)
	if *n = wholeNumber(number); err != nil {
		*n = notANumber
	}
	return nil
}

// decimalNumber is a number with a decimal point or a decimal comma.
type decimalNumber struct {
	value float64
	given bool
}

// UnmarshalParam implements echo.BindUnmarshaler.
func (n *decimalNumber) UnmarshalParam(text string) error {
	*n = decimalNumber{value: notANumber, given: text != ""}
	number, err := strconv.ParseFloat(strings.Replace(cmp.Or(strings.TrimSpace(text), "0"), ",", ".", 1), 64)
	if err == nil && math.Abs(number) < math.MaxInt32 {
		n.value = number
	}
	return nil
}

// or returns the number, or the fallback if the field was empty or not sent.
func (n decimalNumber) or(fallback float64) float64 {
	if !n.given {
		return fallback
	}
	return n.value
}

// signedNumber is a decimalNumber that may be negative. An empty field is 0, and any other text is NaN, which no range has.
type signedNumber float64

// UnmarshalParam implements echo.BindUnmarshaler.
func (n *signedNumber) UnmarshalParam(text string) error {
	number, err := strconv.ParseFloat(strings.NewReplacer(",", ".", "−", "-").Replace(cmp.Or(strings.TrimSpace(text), "0")), 64)
	if *n = signedNumber(number); err != nil {
		*n = signedNumber(math.NaN())
	}
	return nil
}

// checkbox is true for a ticked box, for a pressed button, and for the words that a script would send for one.
type checkbox bool

// UnmarshalParam implements echo.BindUnmarshaler.
func (b *checkbox) UnmarshalParam(text string) error {
	*b = checkbox(slices.Contains([]string{"1", "true", "on", "yes"}, strings.ToLower(text)))
	return nil
}

// textarea is text of several lines, as a browser sends it.
type textarea string

// text returns it as it was typed. Browsers send line ends as CRLF.
func (t textarea) text() string { return strings.ReplaceAll(string(t), "\r\n", "\n") }

// lines returns the text with exactly one final newline. People leave that out, and strict validators demand it.
func (t textarea) lines() string {
	if text := strings.TrimRight(t.text(), "\n"); text != "" {
		return text + "\n"
	}
	return ""
}

// localTime is the value of a datetime-local field, which has no time zone.
type localTime string

const localTimeLayout = "2006-01-02T15:04"

// in returns the time in the zone. An empty field is the zero time.
func (t localTime) in(zone *time.Location) (time.Time, error) {
	if t == "" {
		return time.Time{}, nil
	}
	// A time that daylight saving skips parses without an error, but as another time.
	parsed, err := time.ParseInLocation(localTimeLayout, string(t), zone)
	if err != nil || parsed.Format(localTimeLayout) != string(t) {
		return time.Time{}, message.New("assignment.bad-time", "Zone", zone)
	}
	return parsed, nil
}
