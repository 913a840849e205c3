package web

import (
	"cmp"
	"strings"

	"judge/internal/base/message"
	"judge/internal/core/problemset"
)

// State includes the zone, in which the form's times are read. A new assignment overwrites nothing else.
func (v assignmentView) State() formState {
	zone := fact("field.zone", v.Zone)
	if v.ID == "" {
		return stateOf(zone)
	}
	when := func(field, labelID string, t string) stateValue {
		if t == "" {
			return textValue(field, labelID, t)
		}
		return textValue(field, labelID, t).shownAs(plainText(strings.Replace(t, "T", " ", 1)))
	}
	state := stateOf(zone, textValue("title", "assignment.title", v.Title), when("opens", "assignment.opens", v.FieldTime(v.Opens)),
		when("due", "due.at", v.FieldTime(v.Due)), when("closes", "assignment.closes", v.CutOff()),
		textValue("penalty", "assignment.penalty", v.PenaltyPercent), textValue("attempts", "assignment.attempts", v.MaxAttempts))
	e := v.ExamFields()
	state.rows[0].values = append(state.rows[0].values, checkboxValue("timed", "exam.timed", v.Exam != nil), textValue("minutes", "exam.minutes", e.Minutes),
		textValue("code", "exam.code", e.AccessCode), textValue("addresses", "exam.addresses", e.AddressList()), checkboxValue("holds", "exam.holds", e.HoldsFeedback),
		textValue("ranking", "exam.ranking", e.Ranking).shownAs(message.New("exam.ranking-"+string(cmp.Or(e.Ranking, "none")))), textValue("freeze", "exam.freeze", e.FreezeMinutes))
	for _, row := range v.SectionRows() {
		state.rows = append(state.rows, stateRow{id: "section " + row.ID, suffix: "-" + row.ID, title: row.Name,
			values: []stateValue{when("opens", "assignment.opens", row.Opens), when("due", "due.at", row.Due), when("closes", "assignment.closes", row.Closes)}})
	}
	for _, choice := range v.Choices {
		state.rows = append(state.rows, stateRow{id: "problem " + choice.ProblemID, suffix: "-" + choice.ProblemID, title: v.locale.Text(problemset.Title(choice.ProblemTitle)),
			values: []stateValue{checkboxValue("problem", "state.assigned", choice.Assigned), textValue("points", "col.points", choice.Points)}})
	}
	for _, language := range v.Offered {
		state.rows = append(state.rows, stateRow{id: "language " + language.ID, suffix: "-" + language.ID, title: language.Name,
			values: []stateValue{checkboxValue("language", "state.allowed", v.Allows(language.ID))}})
	}
	return state
}

// ExtensionsState has every extension, since the form can be for any student.
func (v assignmentView) ExtensionsState() formState {
	deadline := func(labelID, t string) stateValue { return fact(labelID, strings.Replace(t, "T", " ", 1)) }
	state := stateOf(fact("field.zone", v.Zone), deadline("due.at", v.FieldTime(v.Due)))
	for _, person := range v.People {
		if due, extended := v.Extensions[person.ID]; extended {
			state.rows = append(state.rows, stateRow{id: person.ID, title: person.DisplayName(), values: []stateValue{deadline("extension.due", v.FieldTime(due))}})
		}
	}
	return state
}

// DeletionState is all that goes with the assignment.
func (v assignmentView) DeletionState() formState {
	var problems []string
	for _, p := range v.Problems {
		problems = append(problems, p.ProblemID)
	}
	state := v.ExtensionsState()
	state.rows[0].values = append(state.rows[0].values, fact("assignment.title", v.Title), fact("nav.problems", strings.Join(problems, ", ")))
	return state
}
