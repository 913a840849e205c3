package ltitest

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

const (
	lineItemType = "application/vnd.ims.lis.v2.lineitem+json"
	// lineItemQuery ends every line item's URL, as in Moodle. A tool must keep it when it adds a path or a filter.
	lineItemQuery = "?type_id=7"
)

// LineItem is a column of the gradebook.
type LineItem struct {
	ID             string  `json:"id"` // its URL
	Label          string  `json:"label"`
	ScoreMaximum   float64 `json:"scoreMaximum"`
	ResourceID     string  `json:"resourceId,omitempty"`
	ResourceLinkID string  `json:"resourceLinkId,omitempty"`
	Tag            string  `json:"tag,omitempty"`
	Scores         []Score `json:"-"` // those accepted, oldest first
}

func (i LineItem) check() error {
	return rules{{strings.TrimSpace(i.Label) != "", "label is blank"}, {i.ScoreMaximum > 0, "scoreMaximum is not above 0"}}.check("invalid_request")
}

// LineItems returns the course's line items as they are now.
func (c *Course) LineItems() []LineItem {
	defer c.p.lock()()
	var items []LineItem
	for _, item := range c.lineItems {
		items = append(items, *item)
	}
	return items
}

// DeleteLineItem removes a column, as an instructor may.
func (c *Course) DeleteLineItem(id string) {
	defer c.p.lock()()
	c.lineItems = slices.DeleteFunc(c.lineItems, func(i *LineItem) bool { return i.ID == id })
}

func (c *Course) addLineItem(item LineItem) *LineItem {
	item.ID = c.url("lineitems/" + c.p.newID("item") + lineItemQuery)
	c.lineItems = append(c.lineItems, &item)
	return &item
}

func (l *Link) lineItems() []*LineItem {
	return slices.DeleteFunc(slices.Clone(l.course.lineItems), func(i *LineItem) bool { return i.ResourceLinkID != l.ID })
}

// gradebook authorizes a request, and returns its course and, if the path names one, its line item.
func (p *Platform) gradebook(r *http.Request, scopes ...string) (*Course, *LineItem, error) {
	if !strings.Contains("&"+r.URL.RawQuery+"&", "&"+lineItemQuery[1:]+"&") {
		return nil, nil, fmt.Errorf("the query %q no longer holds the URL's own %s", r.URL.RawQuery, lineItemQuery)
	}
	course, err := p.authorize(r, scopes...)
	if err != nil || r.PathValue("item") == "" {
		return course, nil, err
	}
	for _, item := range course.lineItems {
		if item.ID == course.url("lineitems/"+r.PathValue("item")+lineItemQuery) {
			return course, item, nil
		}
	}
	return nil, nil, refuse(http.StatusNotFound, "not_found", "there is no such line item")
}

func (p *Platform) listLineItems(w http.ResponseWriter, r *http.Request) error {
	const mediaType = "application/vnd.ims.lis.v2.lineitemcontainer+json"
	course, _, err := p.gradebook(r, ScopeReadLineItems, ScopeLineItems)
	if err != nil {
		return err
	}
	passes := func(filter, value string) bool { return cmp.Or(r.FormValue(filter), value) == value }
	items := []*LineItem{}
	for _, i := range course.lineItems {
		if passes("resource_link_id", i.ResourceLinkID) && passes("resource_id", i.ResourceID) && passes("tag", i.Tag) {
			items = append(items, i)
		}
	}
	from, to, err := p.paginate(w, r, mediaType, len(items))
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, mediaType, items[from:to])
}

func (p *Platform) createLineItem(w http.ResponseWriter, r *http.Request) error {
	var item LineItem
	course, _, err := p.gradebook(r, ScopeLineItems)
	if err := cmp.Or(err, readJSON(r, lineItemType, &item)); err != nil {
		return err
	}
	if err := item.check(); err != nil {
		return err
	}
	if item.ResourceLinkID != "" && !slices.ContainsFunc(course.links, func(l *Link) bool { return l.ID == item.ResourceLinkID }) {
		return violation(http.StatusNotFound, "not_found", "resourceLinkId %q is not a link in this course", item.ResourceLinkID)
	}
	return writeJSON(w, http.StatusCreated, lineItemType, course.addLineItem(item))
}

func (p *Platform) showLineItem(w http.ResponseWriter, r *http.Request) error {
	_, item, err := p.gradebook(r, ScopeReadLineItems, ScopeLineItems)
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, lineItemType, item)
}

func (p *Platform) updateLineItem(w http.ResponseWriter, r *http.Request) error {
	var next LineItem
	_, item, err := p.gradebook(r, ScopeLineItems)
	if err := cmp.Or(err, readJSON(r, lineItemType, &next)); err != nil {
		return err
	}
	if err := cmp.Or(next.check(), rules{
		{cmp.Or(next.ID, item.ID) == item.ID, "id has changed"},
		{cmp.Or(next.ResourceLinkID, item.ResourceLinkID) == item.ResourceLinkID, "resourceLinkId has changed"},
	}.check("invalid_request")); err != nil {
		return err
	}
	item.Label, item.ScoreMaximum, item.ResourceID, item.Tag = next.Label, next.ScoreMaximum, next.ResourceID, next.Tag
	return writeJSON(w, http.StatusOK, lineItemType, item)
}
