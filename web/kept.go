package web

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"judge/internal/message"
)

// keptForm is a form that rides in a hidden field of the sign-in form or of the language switch. Those send the
// browser on to its Path with the same fields, where it is shown again and not acted on. The page's script makes one too.
type keptForm struct {
	Path    string          `json:"path"`
	Fields  url.Values      `json:"fields"`
	Refusal message.Message `json:"refusal,omitzero"`
}

// passwordFields are never sent back.
var passwordFields = []string{"password", "current"}

// keep encodes the request's form for such a field. It is empty if that would be too large to send.
func keep(c echo.Context, refusal message.Message) string {
	kept := keptForm{Path: c.Request().URL.Path, Fields: maps.Clone(c.Request().Form), Refusal: refusal}
	for _, name := range append([]string{csrfField}, passwordFields...) {
		kept.Fields.Del(name)
	}
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(kept); err != nil || encoded.Len() > sourceForm-smallForm {
		return ""
	}
	return strings.TrimSpace(encoded.String())
}

// carried is the form that rides in the request's, if there is one.
func carried(c echo.Context) (kept keptForm, ok bool) {
	return kept, json.Unmarshal([]byte(c.FormValue(keptField)), &kept) == nil && kept.Fields != nil
}

// resume makes a carried form the request's own, if this is the path that it was meant for.
func resume(c echo.Context) (keptForm, bool) {
	kept, ok := carried(c)
	if ok = ok && kept.Path == c.Request().URL.Path && sentFormOf(c).page != nil; ok {
		c.Request().Form, c.Request().PostForm = kept.Fields, kept.Fields
	}
	return kept, ok
}

func (s *Server) showResumed(c echo.Context, kept keptForm) error {
	return showAgain(c, http.StatusOK, kept.Refusal, sentFormOf(c).page)
}

// goOn ends the sign-in form and the language switch: with the form that they carry, or else at their field next.
func goOn(c echo.Context) error {
	if kept, ok := carried(c); ok && localPath(kept.Path) == kept.Path {
		// This status makes the browser post the same fields again.
		return c.Redirect(http.StatusTemporaryRedirect, kept.Path)
	}
	return c.Redirect(http.StatusSeeOther, localPath(c.FormValue("next")))
}

// signInToResume answers a form whose sender is no longer signed in.
func (s *Server) signInToResume(c echo.Context) error {
	notSent := message.New("form.not-sent-yet")
	sentFormOf(c).refusal = notSent
	view := signInView{Next: "/", Kept: keep(c, notSent), Typed: typedTexts(c.Request().Form)}
	return renderWith(s, c, http.StatusUnauthorized, "signin", view)
}

// keepUploadedSource puts an editor's file into its text box, since a page cannot fill in a file field.
func (s *Server) keepUploadedSource(c echo.Context) {
	if c.Request().Form.Has("source") {
		_, _ = s.editedSource(c) // A file that is no text stays among lostFiles.
	}
}

// lostFiles names the uploads that the user must choose again.
func lostFiles(c echo.Context) (names []string) {
	const most = 5
	if uploaded := c.Request().MultipartForm; uploaded != nil {
		for _, field := range slices.Sorted(maps.Keys(uploaded.File)) {
			for _, header := range uploaded.File[field] {
				if c.Get(usedUploadKey+field) == nil {
					names = append(names, header.Filename)
				}
			}
		}
	}
	if len(names) > most {
		return append(names[:most], "…")
	}
	return names
}

const usedUploadKey = "used-upload-"

// uploadIsKept says that a field's files live on in the page that is being rendered, in some other field.
func uploadIsKept(c echo.Context, field string) { c.Set(usedUploadKey+field, true) }

// typedTexts are the fields that would be a pity to lose, for a page that cannot show their form.
func typedTexts(fields url.Values) (texts []string) {
	const most = 10
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		text := strings.TrimSpace(fields.Get(name))
		prose := strings.ContainsAny(text, " \n") || name == "source" && text != ""
		if prose && !strings.HasPrefix(name, "_") && !slices.Contains(passwordFields, name) && len(texts) < most {
			texts = append(texts, fields.Get(name))
		}
	}
	return texts
}
