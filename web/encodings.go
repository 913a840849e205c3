package web

import (
	"cmp"

	"github.com/labstack/echo/v4"

	"judge/internal/base/textfile"
)

type encodingForm struct {
	// Name is any of an encoding's usual names.
	Name string `form:"encoding"`
}

func (s *Server) saveEncoding(c echo.Context, form encodingForm) error {
	return redirectOnSuccess(c, s.app.Accounts.SetTextEncoding(ctxOf(c), actorOf(c), form.Name), "/account?done=saved")
}

// withEncodingField lets a request to the API name the encoding of its files, in place of the account's setting.
func withEncodingField(handler echo.HandlerFunc) echo.HandlerFunc {
	return bind(func(c echo.Context, form encodingForm) error {
		named, err := textfile.ParseEncoding(form.Name)
		if err != nil {
			return err
		}
		actor := actorOf(c)
		actor.Encoding = cmp.Or(named, actor.Encoding)
		c.Set(actorKey, actor)
		return handler(c)
	})
}

// encodingOption is one option of a list of encodings.
type encodingOption struct {
	textfile.Choice
	Selected bool
}

func encodingOptions(selected string) (options []encodingOption) {
	for _, choice := range textfile.Offered() {
		options = append(options, encodingOption{choice, string(choice.Encoding) == selected})
	}
	return options
}
