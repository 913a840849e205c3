package ltitest

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// Some roles. A teaching assistant has Instructor as well.
const (
	Learner           = contextRole + "Learner"
	Instructor        = contextRole + "Instructor"
	Mentor            = contextRole + "Mentor"
	TeachingAssistant = "http://purl.imsglobal.org/vocab/lis/v2/membership/Instructor#TeachingAssistant"
	Administrator     = "http://purl.imsglobal.org/vocab/lis/v2/institution/person#Administrator"

	contextRole = "http://purl.imsglobal.org/vocab/lis/v2/membership#"
)

// Member is a person in a course.
type Member struct {
	ID         string   `json:"user_id"`
	Roles      []string `json:"roles"`
	Status     string   `json:"status,omitempty"` // "Active", "Inactive", or empty for Active
	Name       string   `json:"name,omitempty"`
	GivenName  string   `json:"given_name,omitempty"`
	FamilyName string   `json:"family_name,omitempty"`
	Email      string   `json:"email,omitempty"`
	SourcedID  string   `json:"lis_person_sourcedid,omitempty"`
}

// hasRole takes a role in full or by its short name.
func (m Member) hasRole(role string) bool {
	return slices.ContainsFunc(m.Roles, func(r string) bool {
		return strings.TrimPrefix(r, contextRole) == strings.TrimPrefix(role, contextRole)
	})
}

// sharedWith leaves out the personal claims that the tool has not asked for.
func (m Member) sharedWith(tool *Tool) Member {
	for claim, field := range map[string]*string{"name": &m.Name, "given_name": &m.GivenName, "family_name": &m.FamilyName, "email": &m.Email} {
		if !slices.Contains(tool.Claims, claim) {
			*field = ""
		}
	}
	m.Roles = append([]string{}, m.Roles...)
	return m
}

// Course is what LTI calls a context.
type Course struct {
	ID    string `json:"id"`
	Label string `json:"label,omitempty"`
	Title string `json:"title,omitempty"`

	p          *Platform
	copiedFrom []string // the latest first
	members    []Member
	links      []*Link
	lineItems  []*LineItem
}

// AddCourse makes an empty course.
func (p *Platform) AddCourse(id, label, title string) *Course {
	defer p.lock()()
	p.courses[id] = &Course{ID: id, Label: label, Title: title, p: p}
	return p.courses[id]
}

// Copy makes a course with no members and the same links under new ids, as for the next term.
func (c *Course) Copy(id, label, title string) *Course {
	next := c.p.AddCourse(id, label, title)
	defer c.p.lock()()
	next.copiedFrom = append([]string{c.ID}, c.copiedFrom...)
	for _, link := range c.links {
		next.addLink(link.Item)
	}
	return next
}

// Enrol adds members, or replaces those that have the same IDs.
func (c *Course) Enrol(members ...Member) {
	defer c.p.lock()()
	for _, m := range members {
		if i := c.indexOf(m.ID); i >= 0 {
			c.members[i] = m
		} else {
			c.members = append(c.members, m)
		}
	}
}

// Drop removes a member.
func (c *Course) Drop(userID string) {
	defer c.p.lock()()
	c.members = slices.DeleteFunc(c.members, func(m Member) bool { return m.ID == userID })
}

func (c *Course) indexOf(userID string) int {
	return slices.IndexFunc(c.members, func(m Member) bool { return m.ID == userID })
}

func (c *Course) url(service string) string {
	return c.p.url + "/courses/" + url.PathEscape(c.ID) + "/" + service
}

func (p *Platform) listMembers(w http.ResponseWriter, r *http.Request) error {
	const mediaType = "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"
	course, err := p.authorize(r, ScopeMembers)
	if err != nil {
		return err
	}
	members := []Member{}
	for _, m := range course.members {
		if role := r.FormValue("role"); role == "" || m.hasRole(role) {
			members = append(members, m.sharedWith(p.tool))
		}
	}
	from, to, err := p.paginate(w, r, mediaType, len(members))
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, mediaType, struct {
		ID      string   `json:"id"`
		Context *Course  `json:"context"`
		Members []Member `json:"members"`
	}{course.url("members"), course, members[from:to]})
}

// paginate returns the part of a list to answer with, and sets the Link header, in which next is not the first link.
func (p *Platform) paginate(w http.ResponseWriter, r *http.Request, mediaType string, total int) (from, to int, err error) {
	if accept := r.Header.Get("Accept"); !strings.Contains(accept, mediaType) {
		return 0, 0, violation(http.StatusNotAcceptable, "invalid_request", "Accept is %q, not %s", accept, mediaType)
	}
	query, size := r.URL.Query(), p.PageSize
	for name, values := range query {
		if len(values) > 1 {
			return 0, 0, fmt.Errorf("%s is given twice: the next page's URL must be used as it is", name)
		}
	}
	if limit, _ := strconv.Atoi(query.Get("limit")); limit > 0 {
		size = min(size, limit)
	}
	from, _ = strconv.Atoi(query.Get("from"))
	from = min(max(from, 0), total)
	to = min(from+size, total)
	link := func(start int, relation string) string {
		query.Set("from", strconv.Itoa(start))
		return fmt.Sprintf("<%s%s?%s>; rel=%q", p.url, r.URL.EscapedPath(), query.Encode(), relation)
	}
	links := link(0, "first")
	if to < total {
		links += ", " + link(to, "next")
	}
	w.Header().Set("Link", links)
	return from, to, nil
}
