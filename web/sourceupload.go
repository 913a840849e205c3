package web

import (
	"mime"
	"mime/multipart"

	"github.com/labstack/echo/v4"

	"judge/internal/base/message"
	"judge/internal/format/bundle"
	"judge/internal/value/program"
)

// uploadedSource reads the program in the field named file: one file, several, a folder's or a zip. It has no files if
// none was sent. language may be empty, and stays so where the first file's extension tells it. The notices say what was
// left out. A lone file is returned unchecked, and its path is only its name.
func (s *Server) uploadedSource(c echo.Context, language string) (source program.Source, notices []message.Message, err error) {
	return s.sourceIn(c, "file", language)
}

// sourceIn is uploadedSource for any field.
func (s *Server) sourceIn(c echo.Context, field, language string) (program.Source, []message.Message, error) {
	if len(fileHeaders(c, field)) == 0 {
		return program.Source{Language: language}, nil, nil
	}
	project, err := uploadedProject(c, field)
	if err != nil {
		return program.Source{}, nil, err
	}
	return project.Source(language, s.app.Languages())
}

// uploadedProject can be read until the request ends.
func uploadedProject(c echo.Context, field string) (*bundle.Project, error) {
	project := &bundle.Project{Encoding: actorOf(c).Encoding}
	for _, header := range fileHeaders(c, field) {
		if err := project.Add(bundle.Upload{Name: sentPath(header), Size: header.Size, Content: uploadContent{header}}); err != nil {
			return nil, err
		}
	}
	return project, nil
}

// sentPath is a file's name with its folders, which Filename lacks.
func sentPath(header *multipart.FileHeader) string {
	if _, parameters, err := mime.ParseMediaType(header.Header.Get(echo.HeaderContentDisposition)); err == nil && parameters["filename"] != "" {
		return parameters["filename"]
	}
	return header.Filename
}

const savedNoticesKey = "saved-notices"

// showSaved ends a form that was saved with notices, which a redirect would lose. The page reads them with savedNotices.
func showSaved(c echo.Context, notices []message.Message, page echo.HandlerFunc) error {
	c.Set(savedNoticesKey, notices)
	return page(c)
}

func savedNotices(c echo.Context) []message.Message {
	notices, _ := c.Get(savedNoticesKey).([]message.Message)
	return notices
}
