package blob

import (
	"slices"
	"testing"
)

func TestHashesAreFoundByTheirTypeAtAnyDepth(t *testing.T) {
	type file struct {
		Name string
		Hash Hash
	}
	value := struct {
		Direct, Empty    Hash
		Pointer, Missing *file
		List             []file
		ByName           map[string]Hash
		ByHash           map[Hash]bool
	}{
		Direct: "direct", Pointer: &file{"not a hash", "pointer"}, List: []file{{Hash: "list"}},
		ByName: map[string]Hash{"a name": "value"}, ByHash: map[Hash]bool{"key": true},
	}
	if got, want := HashesIn(value), []Hash{"direct", "pointer", "list", "value", "key"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
