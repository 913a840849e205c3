package problem

// Scoring is a tree of groups, each with a rule that turns its members' results into its own. It holds both
// package formats' ways of scoring.
type Scoring struct {
	// Rules start with the root's, whose Group is empty. A parent comes before its children.
	Rules []Rule `json:"rules"`
	// Max is the score that counts as 100. If it is 0, a program gets 100 when the root group accepts it, and otherwise
	// 0.
	Max float64 `json:"max,omitempty"`
	// Counted means that Max follows from the tests, and changes with them.
	Counted bool `json:"counted,omitempty"`
	// Legacy means that the rules are those of the legacy package format, and not of the newest.
	Legacy bool `json:"legacy,omitempty"`
}

// Rule is for one group, whose members are tests and other groups, in the order of their first tests.
type Rule struct {
	Group  string `json:"group,omitempty"`
	Parent string `json:"parent,omitempty"`
	// Continue means that the remaining members are still run after one has failed.
	Continue bool        `json:"continue,omitempty"`
	Verdicts VerdictMode `json:"verdicts"`
	// AnyAccepts accepts the group if any member is accepted.
	AnyAccepts bool `json:"any_accepts,omitempty"`
	// Ignored groups are run and shown, and count for nothing.
	Ignored bool      `json:"ignored,omitempty"`
	Scores  ScoreMode `json:"scores"`
	// Accept and Reject are the scores of a test. If Shared, the tests share Max equally instead.
	Accept float64 `json:"accept,omitempty"`
	Reject float64 `json:"reject,omitempty"`
	Shared bool    `json:"shared,omitempty"`
	// Max is the most that the group can score, or 0 if that is not known.
	Max float64 `json:"max,omitempty"`
	// Requires names earlier groups. Unless all of their tests pass, this one is not run.
	Requires []string `json:"requires,omitempty"`
}

// VerdictMode picks a group's verdict. The values are the legacy format's flags.
type VerdictMode string

// A group gets the verdict of its first failure, that of its most severe failure, or Accepted whatever happens.
const (
	FirstError   VerdictMode = "first_error"
	WorstError   VerdictMode = "worst_error"
	AlwaysAccept VerdictMode = "always_accept"
)

// ScoreMode combines the scores of a group's members. The values are the formats' own.
type ScoreMode string

// PassFail gives the group's Max if every member is accepted, and otherwise 0. The other modes are what their names
// say.
const (
	Sum      ScoreMode = "sum"
	Average  ScoreMode = "avg"
	Least    ScoreMode = "min"
	Most     ScoreMode = "max"
	PassFail ScoreMode = "pass-fail"
)

// Credit is a checker's own score for an accepted output. With neither part, the test earns its whole worth.
type Credit struct {
	Points *float64 `json:"points,omitempty"`
	Share  *float64 `json:"share,omitempty"`
}

// Of gives the points that a test of the given worth earns with this credit.
func (c Credit) Of(worth float64) float64 {
	switch {
	case c.Points != nil:
		return *c.Points
	case c.Share != nil:
		return *c.Share * worth
	default:
		return worth
	}
}

// Rules gives the suite's Scoring. For a suite that has none, it gives the equivalent of its plain groups.
func (s Suite) Rules() Scoring {
	if s.Scoring != nil {
		return *s.Scoring
	}
	scoring := Scoring{Rules: []Rule{{Continue: len(s.Groups) > 0, Verdicts: FirstError, Scores: Sum}}}
	inUse := map[string]bool{}
	for _, test := range s.Tests {
		inUse[test.Group] = true
	}
	for _, group := range s.Groups {
		if inUse[group.Name] {
			scoring.Rules = append(scoring.Rules, Rule{Group: group.Name, Verdicts: FirstError, Scores: PassFail, Max: group.Points})
			scoring.Max += group.Points
		}
	}
	return scoring
}
