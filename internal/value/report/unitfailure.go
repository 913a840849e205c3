package report

// UnitFailure is a failed case of an instructor's unit tests. It has no input or answer to show.
type UnitFailure struct {
	// Message is the framework's. It is empty if the run ended before the framework could say anything.
	Message Excerpt `json:"message,omitzero"`
	// Printed is the standard output of the run.
	Printed Excerpt `json:"printed,omitzero"`
}
