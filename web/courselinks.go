package web

import (
	"bytes"
	"net/url"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"
	"golang.org/x/net/html"
)

// addressInCourse adds a course to an address on this site that names none. It leaves any other as it is.
func addressInCourse(address string, courseID int64) string {
	onThisSite := localPath(address) == address || strings.HasPrefix(address, "?")
	if !onThisSite || strings.HasPrefix(address, "/static/") || strings.HasPrefix(address, "/signin") {
		return address
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Query().Has(courseParameter) {
		return address
	}
	if parsed.RawQuery != "" {
		parsed.RawQuery += "&"
	}
	parsed.RawQuery += courseParameter + "=" + strconv.FormatInt(courseID, 10)
	return parsed.String()
}

// keepRedirectInCourse makes a redirect lead to the course that the request ends up in.
func keepRedirectInCourse(c echo.Context) {
	c.Response().Before(func() {
		header := c.Response().Header()
		if location := header.Get(echo.HeaderLocation); location != "" && actorOf(c).InSeveral {
			header.Set(echo.HeaderLocation, addressInCourse(location, actorOf(c).CourseID))
		}
	})
}

// linkWithinCourse makes a page's links, pictures and filter forms name its course. Doing it here, to the finished
// page, means that no template can forget, and that the addresses of someone with one course stay plain.
func linkWithinCourse(page []byte, courseID int64) []byte {
	linked := bytes.NewBuffer(make([]byte, 0, len(page)+len(page)/8))
	for tokens := html.NewTokenizer(bytes.NewReader(page)); ; {
		kind := tokens.Next()
		if kind == html.ErrorToken {
			return linked.Bytes()
		}
		start := linked.Len()
		if linked.Write(tokens.Raw()); kind != html.StartTagToken && kind != html.SelfClosingTagToken {
			continue
		}
		switch tag := tokens.Token(); tag.Data {
		case "a", "img", "iframe":
			for i, attribute := range tag.Attr {
				if attribute.Key == "href" || attribute.Key == "src" {
					tag.Attr[i].Val = addressInCourse(attribute.Val, courseID)
				}
			}
			linked.Truncate(start)
			linked.WriteString(tag.String())
		case "form":
			if isFilterForm(tag) {
				linked.WriteString(`<input type="hidden" name="` + courseParameter + `" value="` + strconv.FormatInt(courseID, 10) + `">`)
			}
		}
	}
}

// isFilterForm is true of a form whose fields become the query of its address.
func isFilterForm(form html.Token) bool {
	for _, attribute := range form.Attr {
		if attribute.Key == "method" {
			return strings.EqualFold(attribute.Val, "get")
		}
	}
	return true
}
