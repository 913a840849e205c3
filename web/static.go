package web

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"mime"
	"net/http"
	"path"
	"sync"

	"github.com/labstack/echo/v4"
)

//go:embed static styles
var staticFiles embed.FS

type staticFile struct {
	content []byte
	version string
}

// assets are the files under static, and style.css, which is the files under styles in one.
var assets = sync.OnceValue(func() map[string]staticFile {
	files := map[string]staticFile{}
	names, _ := fs.Glob(staticFiles, "*/*")
	for _, name := range names {
		served := path.Base(name)
		if path.Dir(name) == "styles" {
			served = "style.css"
		}
		content, _ := staticFiles.ReadFile(name)
		content = append(files[served].content, content...)
		files[served] = staticFile{content, fmt.Sprintf("%.4x", sha256.Sum256(content))}
	}
	return files
})

func assetPath(name string) string { return "/static/" + name + "?v=" + assets()[name].version }

func serveStatic(c echo.Context) error {
	file, ok := assets()[c.Param("name")]
	if !ok {
		return echo.ErrNotFound
	}
	if c.QueryParam("v") == file.version {
		c.Response().Header().Set(echo.HeaderCacheControl, "public, max-age=31536000, immutable")
	}
	return c.Blob(http.StatusOK, mime.TypeByExtension(path.Ext(c.Param("name"))), file.content)
}

func serveOpenAPI(c echo.Context) error {
	return c.JSONBlob(http.StatusOK, assets()["openapi.json"].content)
}
