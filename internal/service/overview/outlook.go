package overview

import (
	"context"
	"slices"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
	"judge/internal/value/problem"
	"judge/internal/value/report"
)

// searchedForDiscarded is how many of a problem's latest submissions are looked through for a discarded input.
const searchedForDiscarded = 200

// Step is something that an instructor can do to make a problem explain itself better.
type Step string

// The steps, from the most useful to the least.
const (
	RaiseFeedback  Step = "feedback"
	AddReference   Step = "reference"
	DescribeInput  Step = "describe"
	MendSolutions  Step = "mend"
	AcceptProposal Step = "accept"
	ShowDiagnoses  Step = "diagnoses"
	AddWrong       Step = "wrong"
	NameMistakes   Step = "name"
	AddSecondRight Step = "second"
)

// Outlook tells staff what a student who fails a problem will get.
type Outlook struct {
	// Gets has a sentence for each part of an explanation.
	Gets []message.Message
	// Next is the one step that would improve it most. It is empty if none is left.
	Next Step
	// Discarded is the latest fresh input on which the problem's own solutions failed or disagreed, if there is one.
	Discarded *report.Discarded
}

// Outlook reads it from the problem's current version and its settings.
func (svc *Service) Outlook(ctx context.Context, actor access.Actor, problemID string) (o Outlook, err error) {
	p, err := svc.problems.ForStaff(ctx, actor, problemID)
	if err != nil {
		return o, err
	}
	discarded, err := svc.db.ReadAs(ctx, actor).LatestDiscarded(problemID, searchedForDiscarded)
	if found, err := store.Found(err); err != nil {
		return o, err
	} else if found {
		o.Discarded = &discarded
	}
	o.Gets, o.Next = partsOfExplanation(p), nextStep(p, o.Discarded != nil)
	return o, nil
}

func partsOfExplanation(p problemset.View) (parts []message.Message) {
	if p.Feedback == problem.VerdictOnly {
		return []message.Message{message.New("outlook.verdict-only")}
	}
	parts = append(parts, message.New("outlook."+counterexampleSource(p)))
	if p.Manifest.Lab.UnitTests != nil {
		return parts
	}
	if !p.Interactive() && slices.ContainsFunc(p.Families, func(f problem.Family) bool { return f.MaxSize > f.DefaultSize }) {
		parts = append(parts, message.New("outlook.growth"))
	}
	if p.Feedback != problem.WithDiagnosis || p.Interactive() {
		return parts
	}
	parts = append(parts, message.New("outlook.line"))
	if !p.Custom() {
		parts = append(parts, message.New("outlook.built-in-mistakes"))
	}
	if named := len(p.Manifest.NamedExamples()); named > 0 {
		parts = append(parts, message.New("outlook.mistakes", "Count", named))
	}
	return parts
}

// counterexampleSource ends the id of the sentence that says where failing inputs come from.
func counterexampleSource(p problemset.View) string {
	_, shrinks := p.Task.(problem.Reducer)
	switch m := p.Manifest; {
	case !p.Custom():
		return "built-in"
	case m.Lab.UnitTests != nil:
		return "unit-tests"
	case m.Lab.Function != nil && m.Reference == nil:
		return "sample-calls"
	case m.Lab.Function != nil:
		return "from-signature"
	case p.Interactive() && len(p.Families) == 0:
		return "sample-conversation"
	case p.Interactive():
		return "conversation"
	case len(p.Families) == 0:
		return "samples-only"
	case m.Format.Accepted() != "":
		return "from-format"
	case m.UsesFormat():
		return "from-proposal"
	case m.Generator == nil:
		return "from-samples"
	case shrinks:
		return "from-generator"
	default:
		return "unshrunk"
	}
}

func nextStep(p problemset.View, disputed bool) Step {
	m, source := p.Manifest, counterexampleSource(p)
	right, wrong := 0, 0
	for _, example := range m.Examples {
		if example.Expected.Wrong() && !example.OnlySlow() {
			wrong++
		} else if example.Expected.Right() && m.Reference != nil && !slices.Equal(example.Files, m.Reference.Files) {
			right++
		}
	}
	switch {
	case p.Feedback == problem.VerdictOnly:
		return RaiseFeedback
	case p.Custom() && m.Reference == nil:
		return AddReference
	case m.Lab.UnitTests != nil:
		return ""
	case p.Interactive() && !m.UsesFormat() && m.HasOneAnswer(), source == "samples-only", source == "from-samples", source == "unshrunk":
		return DescribeInput
	case disputed && m.Lab.Function == nil:
		return MendSolutions
	case p.Interactive():
		return ""
	case source == "from-proposal":
		return AcceptProposal
	case p.Feedback != problem.WithDiagnosis:
		return ShowDiagnoses
	case !p.Custom():
		return ""
	case len(m.NamedExamples()) == 0 && wrong == 0:
		return AddWrong
	case len(m.NamedExamples()) == 0:
		return NameMistakes
	case right == 0:
		return AddSecondRight
	default:
		return ""
	}
}
