package problem

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
)

// VerdictKey is equal for versions that give every program the same verdict and score. It leaves out what only
// people read, such as names and notes, and the programs that grading does not run. Keys are stored, so a field
// that is added to the types below must be left out of their JSON while it is zero.
func (m Manifest) VerdictKey() string {
	type gradedTest struct{ Key, Group string }
	graded := struct {
		Kind     Kind
		Limits   Limits
		Checking OutputCheck
		Scoring  *Scoring
		Points   []float64
		Tests    []gradedTest
		Lab      *Lab `json:",omitempty"`
	}{Kind: m.Kind, Limits: m.Limits, Checking: m.Checking, Scoring: m.Scoring, Lab: m.Lab.Graded()}

	// A package's rules refer to groups by name. Plain groups are told apart by the order of their first tests.
	points, places := map[string]float64{}, map[string]string{}
	for _, group := range m.Groups {
		points[group.Name] = group.Points
	}
	for _, test := range m.Tests {
		if m.Scoring != nil {
			places[test.Group] = test.Group
		} else if places[test.Group] == "" {
			places[test.Group], graded.Points = fmt.Sprint(len(graded.Points)), append(graded.Points, points[test.Group])
		}
		graded.Tests = append(graded.Tests, gradedTest{test.Key(), places[test.Group]})
	}
	sum := sha256.New()
	_ = json.NewEncoder(sum).Encode(graded) // A manifest that can be stored can be encoded.
	return fmt.Sprintf("%x", sum.Sum(nil))
}
