package language

import (
	"reflect"
	"testing"
)

func TestTheBuiltInTablePassesTheChecksThatAStartLeavesOut(t *testing.T) {
	checked, err := loadRecipes("")
	if err != nil {
		t.Fatal(err)
	}
	unchecked, err := recipesWith("")
	if err != nil || len(unchecked) != len(checked) {
		t.Fatalf("got %d rows, want %d: %v", len(unchecked), len(checked), err)
	}
	for i, want := range checked {
		if !reflect.DeepEqual(unchecked[i], want) {
			t.Errorf("%s differs without the checks:\n%+v\nwant\n%+v", want.ID, unchecked[i], want)
		}
	}
}
