package cluster

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// shapeOf lists the fields of a type's JSON, one on each line. A struct that has been listed is named by its first place.
// Go's own names and the order of fields are left out, since they do not travel.
func shapeOf(place string, t reflect.Type, listed map[reflect.Type]string) (lines []string) {
	switch t.Kind() {
	case reflect.Pointer:
		return shapeOf(place, t.Elem(), listed)
	case reflect.Slice, reflect.Array:
		return shapeOf(place+"[]", t.Elem(), listed)
	case reflect.Map:
		return shapeOf(place+"{"+t.Key().Kind().String()+"}", t.Elem(), listed)
	case reflect.Struct:
		if first, seen := listed[t]; seen {
			return []string{place + " as " + first}
		}
		listed[t] = place
		fields := reflect.VisibleFields(t)
		slices.SortFunc(fields, func(a, b reflect.StructField) int { return strings.Compare(jsonName(a), jsonName(b)) })
		for _, field := range fields {
			if name := jsonName(field); name != "" {
				lines = append(lines, shapeOf(place+"."+name, field.Type, listed)...)
			}
		}
		return lines
	default:
		return []string{place + " " + t.Kind().String()}
	}
}

// jsonName is empty for a field that does not appear in JSON under a name of its own.
func jsonName(field reflect.StructField) string {
	switch name, _, _ := strings.Cut(field.Tag.Get("json"), ","); {
	case name == "-", !field.IsExported(), name == "" && field.Anonymous:
		return ""
	case name == "":
		return field.Name
	default:
		return name
	}
}

// A dispatch holds a job.Job, and a reply holds a job.Result.
func TestTheJSONOfThisProtocolKeepsItsShape(t *testing.T) {
	listed := map[reflect.Type]string{}
	got := slices.Concat(
		shapeOf("dispatch", reflect.TypeFor[dispatch](), listed), shapeOf("reply", reflect.TypeFor[reply](), listed),
		shapeOf("progress", reflect.TypeFor[progress](), listed), shapeOf("announcement", reflect.TypeFor[announcement](), listed),
	)
	path := fmt.Sprintf("testdata/protocol-%d.txt", Protocol)
	recorded, err := os.ReadFile(path)
	if os.IsNotExist(err) {
		err = os.WriteFile(path, []byte(strings.Join(got, "\n")+"\n"), 0o644)
		t.Fatalf("protocol %d is new, so its shape is now recorded in %s (error: %v). Commit that file in place of the last one.", Protocol, path, err)
	} else if err != nil {
		t.Fatal(err)
	}
	want := strings.Split(strings.TrimSpace(string(recorded)), "\n")
	for change, lines := range map[string][2][]string{"gained": {got, want}, "lost": {want, got}} {
		for _, line := range lines[0] {
			if !slices.Contains(lines[1], line) {
				t.Errorf("the JSON has %s %q, which a worker of protocol %d would misread: raise cluster.Protocol", change, line, Protocol)
			}
		}
	}
}
