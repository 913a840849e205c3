package language

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
)

func TestAnOperatorsCompleteRowMeansTheSameBesideRowsThatYield(t *testing.T) {
	const complete = "- {id: %s, name: Own, extensions: [%s], tools: [{variable: X, programs: [x]}], source: main, run: [$X], self_test: x}\n"
	ruby := fmt.Sprintf(complete, "ruby", ".rb")
	rows := ruby + fmt.Sprintf(complete, "fpc", ".pas, .py") + fmt.Sprintf(complete, "java", ".java") + "- {id: haskell, flags: -O0}\n"
	file := filepath.Join(t.TempDir(), "languages.yaml")
	if err := os.WriteFile(file, []byte(rows), 0o600); err != nil {
		t.Fatal(err)
	}
	recipes, err := loadRecipes(file)
	if err != nil {
		t.Fatal(err)
	}
	find := func(id string) recipe {
		return recipes[slices.IndexFunc(recipes, func(r recipe) bool { return r.ID == id })]
	}
	if alone, err := overlay(nil, []byte(ruby)); err != nil || !reflect.DeepEqual(find("ruby"), alone[0]) {
		t.Errorf("the operator's Ruby inherits from the built-in one: %+v, %v", find("ruby"), err)
	}
	if java := find("java"); java.Compile == "" {
		t.Errorf("a complete row inherits nothing from Java, which does not yield: %+v", java)
	}
	if haskell := find("haskell"); haskell.Flags != "-O0" || haskell.Compile == "" {
		t.Errorf("a partial row does not change just its keys: %+v", haskell)
	}
	languages, err := Listed(file)
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"a.pas": "fpc", "a.pp": "pascal", "a.py": "python", "a.rb": "ruby"} {
		if got, err := languages.Choose("", name); got.ID != want {
			t.Errorf("%s is in %q, want %s: %v", name, got.ID, want, err)
		}
	}
}
