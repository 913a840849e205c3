package explanations

import (
	"errors"
	"slices"

	"judge/internal/base/blob"
	"judge/internal/value/report"
)

func counterexamples(e *report.Explanation) []*report.Counterexample {
	if e == nil {
		return nil
	}
	return slices.DeleteFunc([]*report.Counterexample{e.Counterexample, e.FromHidden}, func(c *report.Counterexample) bool { return c == nil })
}

// StoreLargeInputs moves an explanation's large inputs into files. Many students fail on the same input, which is then
// kept once.
func StoreLargeInputs(files *blob.Store, e *report.Explanation) (err error) {
	for _, c := range counterexamples(e) {
		if len(c.Input) > report.MaxExcerptBytes {
			if c.InputHash, err = files.Put([]byte(c.Input)); err != nil {
				return err
			}
			c.Input = ""
		}
	}
	return nil
}

// LoadLargeInputs undoes StoreLargeInputs.
func LoadLargeInputs(files *blob.Store, e *report.Explanation) error {
	var failure error
	for _, c := range counterexamples(e) {
		if c.InputHash != "" && c.Input == "" {
			input, err := files.ReadText(c.InputHash)
			c.Input, failure = input, errors.Join(failure, err)
		}
	}
	return failure
}
