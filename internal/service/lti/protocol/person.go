package protocol

import (
	"cmp"
	"encoding/json"
	"html"
	"slices"
	"strings"
)

// text is a string that some platforms write as a number.
type text string

// UnmarshalJSON implements json.Unmarshaler.
func (t *text) UnmarshalJSON(written []byte) error {
	var number json.Number
	if written[0] != '"' && json.Unmarshal(written, &number) == nil {
		*t = text(number)
		return nil
	}
	return json.Unmarshal(written, (*string)(t))
}

func (t text) isID() bool { return t != "" && len(t) <= maxIDLength }

// custom is the parameters that the tool puts into a link, and gets back with its launches.
type custom struct {
	AssignmentID text `json:"judge_assignment"`
}

// UnmarshalJSON implements json.Unmarshaler. PHP writes an empty object as an empty array.
func (c *custom) UnmarshalJSON(written []byte) error {
	type plain custom
	if written[0] == '[' {
		return nil
	}
	return json.Unmarshal(written, (*plain)(c))
}

// Person is someone in a launch or on a roster. A platform may keep all but Subject and Roles to itself.
type Person struct {
	Subject    text     `json:"user_id"`
	Roles      []string `json:"roles"`
	Status     string   `json:"status"`
	Name       text     `json:"name"`
	GivenName  text     `json:"given_name"`
	FamilyName text     `json:"family_name"`
	Email      text     `json:"email"`
	// Number is the id that the campus's own records have for them.
	Number text `json:"lis_person_sourcedid"`
}

// Active reports whether the person takes part in the course now.
func (p Person) Active() bool { return p.Status == "" || strings.EqualFold(p.Status, "Active") }

// FullName is empty if the platform gives no name.
func (p Person) FullName() string {
	// Moodle's rosters have names as it would put them in a page.
	return html.UnescapeString(cmp.Or(string(p.Name), strings.TrimSpace(string(p.GivenName+" "+p.FamilyName))))
}

// Role is what a person does in a course.
type Role int

// The roles. An observer or a designer has NoRole, as has an administrator who is not in the course.
const (
	NoRole Role = iota
	Learner
	Assistant
	Instructor
)

const membershipVocabulary = "http://purl.imsglobal.org/vocab/lis/v2/membership"

// Role looks only at the roles in the course. Someone who teaches elsewhere has the institution's role of instructor too.
func (p Person) Role() Role {
	has := func(role string) bool {
		// The short names are deprecated, but Moodle's rosters have them.
		return slices.Contains(p.Roles, membershipVocabulary+"#"+role) || slices.Contains(p.Roles, role)
	}
	hasKind := func(start string) bool {
		return slices.ContainsFunc(p.Roles, func(role string) bool { return strings.HasPrefix(role, membershipVocabulary+"/"+start) })
	}
	switch {
	case hasKind("Instructor#TeachingAssistant"), hasKind("Instructor#Grader"), has("TeachingAssistant"):
		// An assistant has the role of instructor as well.
		return Assistant
	case has("Instructor"), hasKind("Instructor#"), has("Administrator"):
		return Instructor
	case has("Learner"), hasKind("Learner#"):
		return Learner
	}
	return NoRole
}

// MayUnderstate reports whether the person may do more than their Role says. Moodle's rosters, which are the ones with short
// names, list as learners the teachers who may not edit.
func (p Person) MayUnderstate() bool { return slices.Contains(p.Roles, "Learner") }
