package inputformat

import (
	"errors"
	"regexp"
	"strings"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// The types in this file are the grammar of one line of a format. No word is reserved, so a value may be called text or
// grid. Indentation is not the grammar's business: see compile.go.

type statementSyntax struct {
	Pos    lexer.Position
	Blank  bool          `parser:"  @('blank' 'line')"`
	Grid   *gridSyntax   `parser:"| @@"`
	Graph  *graphSyntax  `parser:"| @@"`
	Repeat *repeatSyntax `parser:"| @@"`
	// Or makes the forms further ones for the line above.
	Or    bool          `parser:"| @'or'?"`
	Forms []*formSyntax `parser:"  @@ ('or' @@)*"`
}

type repeatSyntax struct {
	Count    *rangeSyntax   `parser:"@@"`
	Unit     string         `parser:"@('lines' | 'line' | 'cases' | 'case')"`
	ToEnd    bool           `parser:"('until' (@('the' 'end')"`
	Sentinel *string        `parser:"| @String))?"`
	Options  []*blockOption `parser:"(',' @@)* ':'"`
	Forms    []*formSyntax  `parser:"(@@ ('or' @@)*)?"`
}

type blockOption struct {
	Distinct bool       `parser:"  @'distinct'"`
	Term     *sumSyntax `parser:"| 'sum' 'of' @@"`
	Limit    *sumSyntax `parser:"  'at' 'most' @@"`
}

type gridSyntax struct {
	Rows     *sumSyntax      `parser:"'grid' 'of' @@"`
	Columns  *sumSyntax      `parser:"'by' @@"`
	Alphabet []*alphabetPart `parser:"'from' @@ ('and' @@)*"`
	Options  []*gridOption   `parser:"(',' @@)*"`
}

type gridOption struct {
	Pos    lexer.Position
	Border *string      `parser:"  'bordered' 'by' @String"`
	Tally  *tallySyntax `parser:"| @@"`
}

type tallySyntax struct {
	Bound string        `parser:"@('exactly' | 'at' 'least' | 'at' 'most')"`
	Count *sumSyntax    `parser:"('one' | @@)"`
	Each  bool          `parser:"@('of' 'each')?"`
	Of    *alphabetPart `parser:"@@"`
}

type alphabetPart struct {
	Pos        lexer.Position
	Characters *string      `parser:"  @String"`
	Digits     *rangeSyntax `parser:"| @@"`
}

type graphSyntax struct {
	Pos     lexer.Position
	Kind    string         `parser:"@('graph' | 'tree') 'of'"`
	Nodes   *sumSyntax     `parser:"@@ ('nodes' | 'vertices')"`
	Options []*graphOption `parser:"(','? @@)*"`
	Edge    *formSyntax    `parser:"(':' @@)?"`
}

type graphOption struct {
	Word  string     `parser:"  @('directed' | 'simple' | 'connected' | 'acyclic' | 'rooted' | 'as' 'parents')"`
	First string     `parser:"| 'from' @('0' | '1')"`
	Edges *sumSyntax `parser:"| 'in' @@ 'lines'"`
}

type formSyntax struct {
	Clauses []*clauseSyntax `parser:"@@ (',' @@)*"`
}

// clauseSyntax is a field, a condition on the line, or a property of the field before it.
type clauseSyntax struct {
	Pos       lexer.Position
	Condition *conditionSyntax `parser:"  'where' @@"`
	Property  string           `parser:"| @('sorted' | 'descending' | 'distinct' | 'increasing' | 'decreasing' | 'symmetric' | 'any' 'spacing' | 'no' 'leading' 'zero') (?! ':' | '[')"`
	Diagonal  *sumSyntax       `parser:"| 'diagonal' @@"`
	Tally     *tallySyntax     `parser:"| @@"`
	Fixed     *string          `parser:"| @String"`
	Name      string           `parser:"| @Name"`
	Counts    []*rangeSyntax   `parser:"  ('[' @@ ']')*"`
	Value     *valueSyntax     `parser:"  (':' @@)?"`
}

type conditionSyntax struct {
	Left     *sumSyntax `parser:"@@"`
	Relation string     `parser:"@Relation"`
	Right    *sumSyntax `parser:"@@"`
}

type valueSyntax struct {
	Pos         lexer.Position
	Choices     []string        `parser:"  'one' 'of' @String (','? @String)*"`
	Permutation *rangeSyntax    `parser:"| 'permutation' 'of' @@"`
	Writing     string          `parser:"| @('word' | 'text') 'of'"`
	Length      *rangeSyntax    `parser:"  @@"`
	Alphabet    []*alphabetPart `parser:"  ('from' @@ ('and' @@)*)?"`
	Real        bool            `parser:"| @'real'?"`
	Range       *rangeSyntax    `parser:"  @@"`
	Exactly     bool            `parser:"  ('with' (@'exactly' | 'up' 'to')?"`
	Decimals    *int            `parser:"   @Number ('decimals' | 'decimal'))?"`
}

type rangeSyntax struct {
	Pos  lexer.Position
	Low  *sumSyntax `parser:"@@"`
	High *sumSyntax `parser:"('..' @@)?"`
}

type sumSyntax struct {
	Pos       lexer.Position
	First     *productSyntax   `parser:"@@"`
	Operators []string         `parser:"(@('+' | '-')"`
	Rest      []*productSyntax `parser:" @@)*"`
}

type productSyntax struct {
	First     *powerSyntax   `parser:"@@"`
	Operators []string       `parser:"(@('*' | '/' | '%')"`
	Rest      []*powerSyntax `parser:" @@)*"`
}

type powerSyntax struct {
	Negative bool         `parser:"@'-'?"`
	Base     *atomSyntax  `parser:"@@"`
	Exponent *powerSyntax `parser:"('^' @@)?"`
}

type atomSyntax struct {
	Pos       lexer.Position
	Number    string       `parser:"  @Number"`
	Inner     *sumSyntax   `parser:"| '(' @@ ')'"`
	Name      string       `parser:"| @Name"`
	Arguments []*sumSyntax `parser:"  ('(' @@ (',' @@)* ')')?"`
}

var lineParser = sync.OnceValue(func() *participle.Parser[statementSyntax] {
	return participle.MustBuild[statementSyntax](
		participle.Lexer(lexer.MustSimple([]lexer.SimpleRule{
			{Name: "comment", Pattern: `#.*`},
			{Name: "space", Pattern: `[\s\p{Z}]+`},
			{Name: "String", Pattern: `"(?:\\.|[^"\\])*"`},
			{Name: "Number", Pattern: `\d[\d_]*(?:\.\d+)?(?:[eE]-?\d{1,2})?`},
			{Name: "Name", Pattern: `[\pL_][\pL\d_]*`},
			{Name: "Relation", Pattern: `<=|>=|!=|==|[<>=]`},
			{Name: "Mark", Pattern: `\.\.|[-+*/%^(),:\[\]]`},
		})),
		participle.UseLookahead(participle.MaxLookahead),
	)
})

var orderOfLines = regexp.MustCompile(`\blines?\s*,\s*(?:sorted|descending|increasing|decreasing)\s*:`)

// parseLine reads the line with the given number, which must hold more than a comment.
func parseLine(number int, text string) (*statementSyntax, error) {
	statement, err := lineParser().ParseString("", text)
	failure, ok := errors.AsType[participle.Error](err)
	if !ok {
		return statement, err
	}
	at, rest := place{number, failure.Position().Column}, strings.TrimSpace(text[min(len(text), failure.Position().Offset):])
	switch {
	case rest == "" || rest[0] == '#':
		return nil, at.fault("format.unfinished")
	case rest[0] == '"' && strings.Count(rest, `"`) == 1:
		return nil, at.fault("format.open-quote")
	case strings.ContainsAny(string([]rune(rest)[:1]), "'‘’“”"):
		return nil, at.fault("format.other-quote")
	case strings.HasPrefix(rest, "*") && strings.Contains(text, "**"):
		return nil, at.fault("format.other-power")
	case strings.ContainsAny(rest[:1], "<>") && strings.Contains(text, "where"):
		return nil, at.fault("format.chained")
	case orderOfLines.MatchString(text):
		return nil, at.fault("format.order-of-lines")
	default:
		return nil, at.fault("format.unexpected", "Text", excerpt(rest))
	}
}

// unquote removes a string's quotes, and each backslash that stands before another character.
func unquote(quoted string) string {
	return strings.NewReplacer(`\\`, `\`, `\"`, `"`).Replace(quoted[1 : len(quoted)-1])
}

// Quote writes text as a string of the language.
func Quote(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + `"`
}

func excerpt(text string) string {
	const most = 30
	runes := []rune(text[:min(len(text), 4*most+1)])
	if len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return string(runes)
}
