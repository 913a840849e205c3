package web

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/core/problemset"
	"judge/internal/service/authoring"
)

// State tells a test by its input, which no edit changes, and by its name too where a package has listed one input twice.
func (v testsView) State() formState {
	state, listed := formState{version: v.Problem.Version}, map[blob.Hash]int{}
	for _, test := range v.Tests {
		listed[test.Input]++
	}
	for _, test := range v.Tests {
		id := string(test.Input)
		if listed[test.Input] > 1 {
			id += test.Name
		}
		position := textValue("position", "col.position", test.Number)
		position.minor = true
		state.rows = append(state.rows, stateRow{
			id: id, suffix: "-" + strconv.Itoa(test.Number), title: test.Name,
			values: []stateValue{
				position, textValue("name", "col.name", test.Name), textValue("note", "col.note", test.Note), textValue("group", "col.group", test.Group),
				checkboxValue("sample", "col.sample", test.Sample), checkboxValue("retire", "col.retire", false),
			},
		})
	}
	state.rows = append(state.rows, stateRow{values: []stateValue{groupsFact(v.Problem)}})
	return state
}

func groupsFact(p problemset.View) stateValue {
	var names []string
	for _, group := range p.Groups {
		names = append(names, group.Name)
	}
	return fact("state.groups", strings.Join(names, ", "))
}

// State has a row for each blank group too, so that a new group that was typed stays new.
func (v settingsView) State() formState {
	p := v.Problem
	hidden := checkboxValue("hidden", "settings.hidden", !p.Published)
	feedback := textValue("feedback", "settings.feedback", p.Feedback).shownAs(message.New("feedback." + string(p.Feedback)))
	if !p.Owned {
		return stateOf(hidden, feedback)
	}
	state := stateOf(
		hidden, textValue("seconds", "settings.seconds", p.Limits.CPU(1).Seconds()),
		textValue("memory", "settings.memory", p.Limits.MemoryMiB), textValue("output", "settings.output", p.Limits.OutputMiB),
		checkboxValue("flat", "settings.flat", p.Limits.Flat), feedback,
		checkboxFact("state.package-scoring", p.PackageScoring()))
	state.version = p.Version
	for i, group := range v.Groups {
		row := stateRow{id: "group " + group.Name, suffix: "-" + strconv.Itoa(i), title: group.Name,
			values: []stateValue{textValue("group", "col.name", group.Name), textValue("points", "col.points", group.Points)}}
		if group.Name == "" {
			row.id, row.values[1].value = fmt.Sprint("blank ", i-len(p.Groups)), ""
		}
		state.rows = append(state.rows, row)
	}
	return state
}

func checkboxFact(labelID string, holds bool) stateValue {
	if holds {
		return fact(labelID, holds).shownAs(message.New("form.yes"))
	}
	return fact(labelID, holds).shownAs(message.New("form.no"))
}

// DeletionState makes sure that the instructor has seen what they delete.
func (v settingsView) DeletionState() formState {
	return stateOf(fact("new.name", v.Problem.Title), fact("col.version", v.Problem.Version), checkboxFact("settings.hidden", !v.Problem.Published))
}

// State is that of the saved statement in the language being edited, also while a preview shows another.
func (v editView) State() formState {
	text := v.SavedText()
	state := stateOf(textValue("title", "new.name", v.Problem.Title), textValue("format", "edit.format", text.Format), textValue("text", "tab.statement", text.Source))
	for _, file := range slices.Concat(v.Saved.Files, v.Saved.Attachments) {
		state.rows = append(state.rows, stateRow{id: "file " + file.Path, title: file.Path,
			values: []stateValue{fact("state.file", file.Hash).shownAs(message.New("form.replaced"))}})
	}
	return state
}

// State is what a preview's answers rest on.
func (v addTestsView) State() formState {
	state := stateOf(groupsFact(v.Problem))
	state.version = v.Problem.Version
	for _, part := range v.Problem.AnswerSources() {
		state.rows[0].values = append(state.rows[0].values, fact(part.LabelID, part.Identity).shownAs(message.New("state.answers-renewed")))
	}
	return state
}

func programRows(programs []authoring.ListedProgram) (rows []stateRow) {
	for _, program := range programs {
		rows = append(rows, stateRow{id: program.Path, title: program.Path,
			values: []stateValue{fact("state.file", program.Files).shownAs(message.New("form.replaced"))}})
	}
	return rows
}

// RemovalState keeps an older tab from removing a program that has been replaced since.
func (v programsView) RemovalState() formState { return formState{rows: programRows(v.All)} }

// ComparisonState includes the flags, which can be finer than the form's choices.
func (v programsView) ComparisonState() formState {
	comparison := textValue("comparison", "programs.comparison", v.Comparison())
	if v.Comparison() != "" {
		comparison.shown = message.New("programs." + v.Comparison())
	}
	flags := fact("state.flags", v.Flags())
	flags.minor = true
	return stateOf(comparison, textValue("tolerance", "programs.tolerance", v.Tolerance()), flags)
}

// State is that of the programs that saving would replace.
func (v programView) State() formState {
	state := formState{rows: programRows(v.Replaces())}
	if at := slices.IndexFunc(state.rows, func(row stateRow) bool { return row.id == v.Current.Path }); at >= 0 {
		state.rows[at].values = append(state.rows[at].values, textValue("language", "editor.language", v.Editor.Language), textValue("source", "submission.source", v.Editor.Text))
	}
	if v.Role == authoring.Generator {
		state.rows = append(state.rows, stateRow{values: []stateValue{textValue("size", "program.size", v.GeneratorSize)}})
	}
	return state
}

// DecisionState changes only with a version that might grade otherwise. Discarding rests on nothing.
func (v rejudgeView) DecisionState() formState {
	return stateOf(fact("col.version", v.Superseded).shownAs(plainText(strconv.Itoa(v.Problem.Version))))
}

// State is the present version and statement, which a restore would replace.
func (v historyView) State() formState {
	return stateOf(fact("col.version", v.Problem.Version), fact("history.statement", len(v.Revisions)))
}

// EncodingState is the setting for files that are not Unicode.
func (v accountView) EncodingState() formState {
	return stateOf(textValue("encoding", "me.encoding", v.Encoding))
}
