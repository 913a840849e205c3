// Package signature reads the signature of a function problem, and knows what calls fit it. It runs nothing.
//
// A signature is one function, several, or a class with its methods. Bounds are optional:
//
//	search(x: int -100..100, seq: list[int 0..9] of 0..20 sorted) -> int
//
//	reverse(items: list[str]) changes items
//
//	class Cache(capacity: int 1..4)
//	  put(key: str of 1..3 from "a-c", value: int)
//	  get(key: str of 1..3 from "a-c") -> optional[int]
//
// A test of one function is the JSON array of its arguments, and the answer is the JSON result. Any other test is an array
// of calls, each of which is an array of a name and its arguments, and the answer is the array of their results.
//
// Parse compiles a signature (grammar.go, compile.go). From that one model come the check of an input (check.go), fresh
// inputs (generate.go), simpler ones (shrink.go), and the further bounds that a set of tests keeps to (infer.go).
package signature

import "slices"

// MaxBytes is the longest signature.
const MaxBytes = 8 << 10

// Signature is what students must write.
type Signature struct {
	// Class is nil for functions that stand free. Otherwise it is the constructor, which has the class's name.
	Class *Function
	// Functions are the methods, if there is a Class.
	Functions []*Function
	// calls bounds the number of calls in one test, apart from the constructor's.
	calls *interval
}

// Function is a function, a method or a constructor.
type Function struct {
	Name       string
	Parameters []Parameter
	// Result is the type of what is compared, and nil if nothing is.
	Result *Type
	// Changes names a list that the function works on in place. Its result is then that list after the call.
	Changes string
}

// Returns is the type of what the function's code returns, and nil if that is nothing.
func (f *Function) Returns() *Type {
	if f.Changes != "" {
		return nil
	}
	return f.Result
}

// ChangedIndex is the place of Changes among the parameters, or -1.
func (f *Function) ChangedIndex() int {
	return slices.IndexFunc(f.Parameters, func(p Parameter) bool { return p.Name == f.Changes })
}

// Parameter is one of a Function's.
type Parameter struct {
	Name string
	Type *Type
}

// Kind is a type without its parts and bounds. Its value is its name in a signature.
type Kind string

// Int has 32 bits and Long 64. A Row is a list that Python has as a tuple, and is written tuple[T, ...].
const (
	Int      Kind = "int"
	Long     Kind = "long"
	Float    Kind = "float"
	Bool     Kind = "bool"
	Str      Kind = "str"
	List     Kind = "list"
	Row      Kind = "row"
	Tuple    Kind = "tuple"
	Optional Kind = "optional"
)

// Type is that of a parameter or a result. Each of its bounds is zero unless it is given.
type Type struct {
	Kind Kind
	// Parts has the fields of a Tuple, and the one item type of a List, a Row or an Optional.
	Parts []*Type

	values, length *interval
	// reals are the least and the most of a Float.
	reals []float64
	// alphabet, words and singleSpaces are for a Str.
	alphabet     []rune
	words        []string
	singleSpaces bool
	// orders and rectangular are for a List or a Row.
	orders      []ordering
	rectangular bool
}

// IsSequence reports whether a test is a list of calls, and not the arguments of one.
func (s *Signature) IsSequence() bool { return s.Class != nil || len(s.Functions) > 1 }

// All lists the constructor, if there is one, and then the functions.
func (s *Signature) All() []*Function {
	if s.Class == nil {
		return s.Functions
	}
	return slices.Concat([]*Function{s.Class}, s.Functions)
}

func (s *Signature) function(name string) *Function {
	all := s.All()
	if at := slices.IndexFunc(all, func(f *Function) bool { return f.Name == name }); at >= 0 {
		return all[at]
	}
	return nil
}

// Item is the type of a list's items, or of an optional value when it is there.
func (t *Type) Item() *Type { return t.Parts[0] }

// Part is the type of the item at an index of a list or a tuple.
func (t *Type) Part(index int) *Type {
	if t.Kind == Tuple {
		return t.Parts[index]
	}
	return t.Item()
}

// IsList is true of a List and a Row.
func (t *Type) IsList() bool { return t.Kind == List || t.Kind == Row }

func (t *Type) isWhole() bool { return t.Kind == Int || t.Kind == Long }

func (t *Type) hasLength() bool { return t.IsList() || t.Kind == Str }

// walk visits the type and all that it is made of.
func (t *Type) walk(visit func(*Type)) {
	visit(t)
	for _, part := range t.Parts {
		part.walk(visit)
	}
}

func (s *Signature) walkParameters(visit func(*Type)) {
	for _, f := range s.All() {
		for _, p := range f.Parameters {
			p.Type.walk(visit)
		}
	}
}
