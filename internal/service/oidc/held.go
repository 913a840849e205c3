package oidc

import (
	"slices"
	"sync"
)

// The limits on HeldForms. Anyone can begin a sign-in, so the oldest forms give way.
const (
	maxHeldForms = 2000
	maxHeldBytes = 32 << 20
)

// HeldForms keeps in memory what people had typed when their sessions ran out, while they are away at the provider. A
// form is too large for a cookie.
type HeldForms struct {
	mutex sync.Mutex
	forms []heldForm
	bytes int
}

type heldForm struct {
	attempt Attempt
	text    string
}

// Put holds a form for an attempt.
func (h *HeldForms) Put(attempt Attempt, text string) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.forms, h.bytes = append(h.forms, heldForm{attempt, text}), h.bytes+len(text)
	for len(h.forms) > maxHeldForms || h.bytes > maxHeldBytes {
		h.bytes -= len(h.forms[0].text)
		h.forms = slices.Delete(h.forms, 0, 1)
	}
}

// Get is empty if the attempt has no form, or has it no longer.
func (h *HeldForms) Get(attempt Attempt) string {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if at := slices.IndexFunc(h.forms, func(f heldForm) bool { return f.attempt == attempt }); at >= 0 {
		return h.forms[at].text
	}
	return ""
}
