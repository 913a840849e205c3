package language

import (
	"bytes"
	"regexp"
	"slices"

	"judge/internal/base/message"
)

// unsetRecipe says which values of a source in C's syntax are tried out for being used and never set.
type unsetRecipe struct {
	Variables bool `yaml:"variables"`
	Results   bool `yaml:"results"`
}

// unsetValue is a local variable that is declared with no value, or the result of a function that reaches its end.
type unsetValue struct {
	line int
	// offset is where its filler goes: after the variable's declarator, or before the function's closing brace.
	offset int
	// variable is "" for a function's result.
	variable string
	what     message.Message
}

const numberType = `(?:(?:unsigned|signed|short|long|int|char|float|double|bool|ll|size_t|u?int\d+_t)\b\s*)+`

var (
	directive = regexp.MustCompile(`(?m)^[ \t]*#(?:.*\\\n)*.*`)
	// declarationStart is matched at the start of a statement, so it leaves out what is static, extern or a typedef.
	declarationStart = regexp.MustCompile(`\A\s*(?:for\s*\(\s*)?` + numberType)
	bareDeclarator   = regexp.MustCompile(`\A[\s*]*([A-Za-z_]\w*)\s*((?:\[[^\]]+\]\s*)*)\z`)
	parametersEnd    = regexp.MustCompile(`\)\s*(?:(?:const|noexcept|override)\s*)*\z`)
	typeKeyword      = regexp.MustCompile(`\b(?:struct|class|union|enum)\b`)
	numberFunction   = regexp.MustCompile(`\A\s*(?:(?:static|inline)\s+)*` + numberType + `(\w+)\s*\(`)
)

// block is a pair of braces that is open.
type block struct {
	// holdsStatements is false for the braces of a type or a namespace, whose variables are not local.
	holdsStatements bool
	// function is the name of the function whose body this is, if that returns a number.
	function string
}

// find lists the values in the order of the source. It knows only the types of numbers, and does not expand macros.
// What it misses is just not tried out.
func (r unsetRecipe) find(content []byte, regions []region) []unsetValue {
	if !r.Variables && !r.Results {
		return nil
	}
	code := bareCode(content, regions)
	var values []unsetValue
	open, start := []block{{}}, 0
	for at, c := range code {
		inner := open[len(open)-1]
		switch c {
		case '{':
			open = append(open, inner.opening(code[start:at]))
		case '}':
			if open = open[:len(open)-1]; len(open) == 0 {
				return nil
			}
			if r.Results && inner.function != "" && inner.function != "main" {
				values = append(values, unsetValue{line: lineAt(code, at), offset: at, what: message.New("line.no-return-from", "Name", quotable(inner.function))})
			}
		case ';':
			if r.Variables && inner.holdsStatements && len(values) < maxUnsetValues {
				values = append(values, declaredWithoutValue(code[:at], start)...)
			}
		default:
			continue
		}
		start = at + 1
	}
	if len(open) > 1 {
		return nil // Macros hide some of the braces, so a global variable may have been taken for a local one.
	}
	return values[:min(len(values), maxUnsetValues)]
}

// bareCode puts spaces in place of comments, strings and the preprocessor's lines.
func bareCode(content []byte, regions []region) []byte {
	code := bytes.Clone(content)
	blank := func(at int) {
		if code[at] != '\n' {
			code[at] = ' '
		}
	}
	for at, kind := range regions {
		if kind != inCode {
			blank(at)
		}
	}
	for _, bounds := range directive.FindAllIndex(code, -1) {
		for at := bounds[0]; at < bounds[1]; at++ {
			blank(at)
		}
	}
	return code
}

// opening gives the block that opens inside b after the given words.
func (b block) opening(head []byte) block {
	if !parametersEnd.Match(head) {
		return block{holdsStatements: b.holdsStatements && !typeKeyword.Match(head)}
	}
	opened := block{holdsStatements: true}
	if function := numberFunction.FindSubmatch(head); function != nil && !b.holdsStatements {
		opened.function = string(function[1])
	}
	return opened
}

// declaredWithoutValue examines the statement that runs from start to the end of code.
func declaredWithoutValue(code []byte, start int) []unsetValue {
	head := declarationStart.Find(code[start:])
	if head == nil {
		return nil
	}
	var values []unsetValue
	start += len(head)
	for at, depth := start, 0; at <= len(code) && len(values) < maxUnsetValues; at++ {
		switch {
		case at == len(code), code[at] == ',' && depth == 0:
			if bounds := bareDeclarator.FindSubmatchIndex(code[start:at]); bounds != nil {
				name := string(code[start+bounds[2] : start+bounds[3]])
				what := message.New("line.unset", "Name", quotable(name))
				if isArray := bounds[4] < bounds[5]; isArray {
					what = message.New("line.unset-element", "Name", quotable(name))
				}
				values = append(values, unsetValue{line: lineAt(code, start+bounds[2]), offset: at, variable: name, what: what})
			}
			start = at + 1
		case slices.Contains([]byte("(["), code[at]):
			depth++
		case slices.Contains([]byte(")]"), code[at]):
			depth--
		}
	}
	return values
}
