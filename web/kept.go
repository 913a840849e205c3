package web

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"judge/internal/base/message"
)

// keptForm is a form that rides in a hidden field of the sign-in form or of the language switch. Those send the
// browser on to its Path with the same fields, where it is shown again and not acted on. The page's script makes one too.
type keptForm struct {
	Path    string          `json:"path"`
	Fields  url.Values      `json:"fields"`
	Refusal message.Message `json:"refusal,omitzero"`
	// LostFiles names the uploads that it had.
	LostFiles []string `json:"lost_files,omitempty"`
}

// passwordFields are never sent back.
var passwordFields = []string{"password", "current"}

// keep encodes the request's form for such a field. It is empty if that would be too large to send.
func keep(c echo.Context, refusal message.Message) string {
	kept := keptForm{Path: c.Request().URL.Path, Fields: maps.Clone(c.Request().Form), Refusal: refusal, LostFiles: lostFiles(c)}
	for _, name := range append([]string{csrfField}, passwordFields...) {
		kept.Fields.Del(name)
	}
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(kept); err != nil || encoded.Len() > sourceBodyLimit-smallBodyLimit {
		return ""
	}
	return strings.TrimSpace(encoded.String())
}

// carried is the form that rides in the request's, if there is one.
func carried(c echo.Context) (keptForm, bool) { return parseKept(c.FormValue(keptField)) }

func parseKept(encoded string) (kept keptForm, ok bool) {
	ok = json.Unmarshal([]byte(encoded), &kept) == nil && kept.Fields != nil
	return kept, ok
}

// resumePath is where to post an encoded form to have it shown again. It is empty unless that is on this site.
func resumePath(encoded string) string {
	if kept, ok := parseKept(encoded); ok && localPath(kept.Path) == kept.Path {
		return kept.Path
	}
	return ""
}

// resume makes a carried form the request's own, if this is the path that it was meant for.
func resume(c echo.Context) (keptForm, bool) {
	kept, ok := carried(c)
	if ok = ok && kept.Path == c.Request().URL.Path && sentFormOf(c).page != nil; ok {
		c.Request().Form, c.Request().PostForm = kept.Fields, kept.Fields
		sentFormOf(c).lostFiles = kept.LostFiles
	}
	return kept, ok
}

func (s *Server) showResumed(c echo.Context, kept keptForm) error {
	return showAgain(c, http.StatusOK, kept.Refusal, sentFormOf(c).page)
}

// continueToNext ends the sign-in form and the language switch: with the form that they carry, or else at their field next.
func continueToNext(c echo.Context) error {
	if path := resumePath(c.FormValue(keptField)); path != "" {
		// This status makes the browser post the same fields again.
		return c.Redirect(http.StatusTemporaryRedirect, path)
	}
	return c.Redirect(http.StatusSeeOther, localPath(c.FormValue("next")))
}

// readToHandBack is readBody for a stranger's form, which will not be acted on. It holds no more than a kept form can.
// Of an upload only the name stays, unless it is an editor's file.
func readToHandBack(c echo.Context, limit int64) error {
	request := c.Request()
	if _, parameters, _ := mime.ParseMediaType(request.Header.Get(echo.HeaderContentType)); parameters["boundary"] != "" {
		limitBody(c, min(limit, statementBodyLimit))
		body, err := withoutUploads(request.Body, parameters["boundary"])
		if err != nil {
			return err
		}
		request.Body, request.ContentLength = io.NopCloser(body), int64(body.Len())
	}
	return readBody(c, min(limit, sourceBodyLimit))
}

// withoutUploads copies a multipart body with its uploads emptied. It stops once the copy is too large to keep.
func withoutUploads(body io.Reader, boundary string) (*bytes.Buffer, error) {
	var copied bytes.Buffer
	reader, writer := multipart.NewReader(body, boundary), multipart.NewWriter(&copied)
	if err := writer.SetBoundary(boundary); err != nil {
		return nil, err
	}
	for copied.Len() <= sourceBodyLimit {
		part, err := reader.NextPart()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		// Writing to a buffer cannot fail.
		content, _ := writer.CreatePart(part.Header)
		if part.FileName() == "" || part.FormName() == "file" {
			if _, err := io.Copy(content, io.LimitReader(part, sourceBodyLimit)); err != nil {
				return nil, err
			}
		}
	}
	return &copied, writer.Close()
}

// signInToResume answers a form whose sender is no longer signed in.
func (s *Server) signInToResume(c echo.Context) error {
	notSent := message.New("form.not-sent-yet")
	sentFormOf(c).refusal = notSent
	// A failure here must not lose the form.
	mayJoin, _ := s.app.Courses.JoiningIsOpen(ctxOf(c))
	view := signInView{signInMethods: s.signInMethods(), Next: "/", MayJoin: mayJoin, Kept: keep(c, notSent), Typed: typedTexts(c.Request().Form)}
	return renderWith(s, c, http.StatusUnauthorized, "signin", view)
}

// keepUploadedSource puts an editor's file into its text box, since a page cannot fill in a file field.
func (s *Server) keepUploadedSource(c echo.Context) {
	// A file that cannot go there stays among lostFiles.
	switch strings.TrimPrefix(c.Path(), "/problems/:problem") {
	case "/submit", "/try", "/draft":
		if c.Get(usedUploadKey+"file") == nil {
			_, _ = s.sentCode(c)
		}
	case "/program":
		_, _ = s.editedSource(c)
	}
}

// lostFiles names the uploads that the user must choose again.
func lostFiles(c echo.Context) (names []string) {
	const most = 5
	names = slices.Clone(sentFormOf(c).lostFiles)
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
		prose := strings.ContainsAny(strings.TrimSpace(fields.Get(name)), " \n")
		if prose && name != "source" && !strings.HasPrefix(name, "_") && !slices.Contains(passwordFields, name) && len(texts) < most {
			texts = append(texts, fields.Get(name))
		}
	}
	// An editor has one such field for each of its files.
	files := slices.DeleteFunc(slices.Clone(fields["source"]), func(text string) bool { return strings.TrimSpace(text) == "" })
	return append(texts, files[:min(len(files), maxEditedFiles)]...)
}
