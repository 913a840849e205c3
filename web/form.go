package web

import (
	"cmp"
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/store"
)

// The hidden fields that pages add to forms.
const (
	csrfField  = "_csrf"
	idField    = "_form"
	basisField = "_basis"
	keptField  = "_kept"
	// agreedField has the digest of the moves of points that the instructor has seen.
	agreedField = "_agreed"
)

// form is what serveForm needs to know of a route that a page posts to.
type form struct {
	// page shows the form again. It is nil for a switch: a lone button that only sets something of the sender's own
	// session. Pressing one twice does no harm, and pressing it again later must work again.
	page echo.HandlerFunc
	// state picks, from the view of that page, the values that the form would overwrite. It is nil for a form that
	// only adds or starts something.
	state func(view any) formState
}

// sentForm is the form of the request in progress.
type sentForm struct {
	form
	// again means that the page being rendered shows what was typed, with the status and the refusal, if any.
	again   bool
	status  int
	refusal message.Message
	// lostFiles are the uploads of a form that was carried here.
	lostFiles []string
}

const sentFormKey = "sent-form"

// sentFormOf is a zero form for a request that sent none.
func sentFormOf(c echo.Context) *sentForm {
	if sent, ok := c.Get(sentFormKey).(*sentForm); ok {
		return sent
	}
	return &sentForm{}
}

func (s *Server) serveForm(r route) echo.HandlerFunc {
	act := withConsent(s.once(r, s.unlessStale(r)))
	return func(c echo.Context) error {
		c.Set(sentFormKey, &sentForm{form: r.form})
		read, refused := readBody, s.authorise(c, r.audience)
		if errors.As(refused, new(access.TooOften)) || refused != nil && r.page == nil {
			return refused
		} else if refused != nil {
			read = readToHandBack
		}
		defer discardUploads(c)
		if err := read(c, r.maxBody); err != nil {
			return cmp.Or(refused, err)
		}
		unproven := s.checkCSRF(c)
		err := cmp.Or(refused, unproven)
		if unproven != nil && http.NewCrossOriginProtection().Check(c.Request()) != nil {
			// Another site must not be able to fill in a form for the user.
			c.Request().Form, c.Request().PostForm = nil, nil
			return err
		}
		switch resumed, ok := resume(c); {
		case err == nil && ok:
			return s.showResumed(c, resumed)
		case err == nil:
			err = act(c)
		}
		if err == nil || c.Response().Committed || r.page == nil || wantsJSON(c) {
			return err
		}
		return s.handBack(c, err)
	}
}

// handBack answers a form that was not acted on with the reason, and with what was typed.
func (s *Server) handBack(c echo.Context, err error) error {
	s.keepUploadedSource(c)
	c.Request().PostForm = c.Request().Form
	if refusal, ok := errors.AsType[access.GradesWouldMove](err); ok && fromPage(c) {
		return s.previewMoves(c, refusal.Moves)
	}
	switch {
	case errors.Is(err, access.ErrSignedOut) && fromPage(c):
		return s.signInToResume(c)
	case errors.Is(err, access.ErrSignedOut), errors.Is(err, access.ErrForbidden), errors.Is(err, store.ErrNotFound):
		// The form's page is not to be had either. The error's page shows the typed text.
		return err
	}
	status, text := classify(c, err)
	if showAgain(c, status, text, sentFormOf(c).page) != nil {
		return &httpError{status, text}
	}
	return nil
}

// showAgain renders a page with what was typed into the request's form. refusal may be zero.
func showAgain(c echo.Context, status int, refusal message.Message, page echo.HandlerFunc) error {
	sent := sentFormOf(c)
	sent.again, sent.status, sent.refusal = true, status, refusal
	return page(c)
}

// showAgainIfRefused is for a refusal that needs more than the form's usual page. Any other error passes on.
func showAgainIfRefused(c echo.Context, err error, page echo.HandlerFunc) error {
	if !errors.As(err, new(message.Message)) || errors.As(err, new(access.GradesWouldMove)) {
		return err
	}
	status, text := classify(c, err)
	return showAgain(c, status, text, page)
}

// redirectOnSuccess ends a form's handler. It returns an error as it is, and serveForm shows the form again with it.
func redirectOnSuccess(c echo.Context, err error, path string) error {
	if err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, path)
}
