// Package message holds everything the judge says to people, as ids with arguments, so that a stored
// notice can be shown later in any language. The texts are in locales/LANGUAGE/*.yaml.
package message

import (
	"fmt"
	"slices"
)

// Message is one sentence or label, not yet in any language. It is also an error, for refusals that
// a user is meant to read.
type Message struct {
	ID   string            `json:"id"`
	Args map[string]string `json:"args,omitempty"`
	// Quoted holds the arguments that are messages themselves, so that they are worded in the reader's language too. Args
	// has their English.
	Quoted map[string]Message `json:"quoted,omitempty"`
}

// New builds a message from alternating argument names and values, as in log/slog.
// An argument named Count also picks the plural form.
func New(id string, namesAndValues ...any) Message {
	m := Message{ID: id}
	if len(namesAndValues) > 0 {
		m.Args = make(map[string]string, len(namesAndValues)/2)
	}
	for i := 0; i+1 < len(namesAndValues); i += 2 {
		name, value := fmt.Sprint(namesAndValues[i]), namesAndValues[i+1]
		m.Args[name] = fmt.Sprint(value)
		if quoted, ok := value.(Message); ok && !quoted.IsZero() {
			if m.Quoted == nil {
				m.Quoted = map[string]Message{}
			}
			m.Quoted[name] = quoted
		}
	}
	return m
}

// IsZero reports whether there is nothing to say.
func (m Message) IsZero() bool { return m.ID == "" }

// Error gives the English text.
func (m Message) Error() string { return English.Text(m) }

// AppendOnce adds a message to a list, unless it is zero or the list has one that reads the same.
func AppendOnce(list []Message, m Message) []Message {
	if m.IsZero() || slices.ContainsFunc(list, func(other Message) bool { return other.Error() == m.Error() }) {
		return list
	}
	return append(list, m)
}
