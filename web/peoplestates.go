package web

import (
	"slices"
	"strings"

	"judge/internal/base/message"
	"judge/internal/core/store"
)

// State is the account's details.
func (v personView) State() formState {
	return stateOf(textValue("full_name", "roster.field-name", v.FullName), textValue("number", "roster.field-number", v.StudentNumber),
		textValue("email", "roster.field-email", v.Email), textValue("role", "col.role", v.Role).shownAs(message.New("role."+string(v.Role))),
		checkboxValue("active", "state.active", v.Active), textValue("family_name", "roster.field-family", v.FamilyName),
		textValue("section", "section.label", v.SectionID).shownAs(sectionText(v.NameOf(v.SectionID))))
}

func sectionText(name string) message.Message {
	if name == "" {
		return message.New("section.no-section")
	}
	return plainText(name)
}

// State is the section's name.
func (v sectionRow) State() formState { return stateOf(textValue("name", "col.name", v.Name)) }

// DeletionState makes sure that the instructor has seen what they delete.
func (v sectionRow) DeletionState() formState {
	return stateOf(fact("col.name", v.Name), fact("class.students", v.Students))
}

// State is the accounts, which decide what each row of a preview does.
func (v rosterView) State() (state formState) {
	for _, person := range v.Class.People {
		details := slices.DeleteFunc([]string{person.Name, person.FullName, person.StudentNumber, person.Email}, func(detail string) bool { return detail == "" })
		state.rows = append(state.rows, stateRow{id: person.ID, title: person.DisplayName(),
			values: []stateValue{fact("state.details", strings.Join(details, ", ")), checkboxFact("state.active", person.Active),
				fact("section.label", person.Section).shownAs(sectionText(person.Section))}})
	}
	return state
}

// CourseState is the course's name and zone.
func (v peopleView) CourseState() formState {
	return stateOf(textValue("course", "field.course", v.Course.Name), textValue("zone", "field.zone", v.Course.Zone))
}

// JoiningState keeps an older tab from ending a code that it has not shown, or from opening what was closed.
func (v peopleView) JoiningState() formState {
	if v.Joining.Code == "" {
		return stateOf(fact("join.code", "").shownAs(message.New("joining.closed")))
	}
	return stateOf(fact("join.code", v.Joining.Code))
}

// RemovalState keeps an older tab from removing a way in that was made since, even for the same subject.
func (l identityList) RemovalState() (state formState) {
	for _, i := range l.Identities {
		row := stateRow{id: i.Provider, values: []stateValue{fact("identity.renewed", i.Subject+" "+i.Stamp).shownAs(l.NameOf(i))}}
		if i.Provider != store.PasswordProvider {
			row.title = i.Subject
		}
		state.rows = append(state.rows, row)
	}
	return state
}

// RemovalState is that of their ways in.
func (v personView) RemovalState() formState { return v.SignIn.RemovalState() }
