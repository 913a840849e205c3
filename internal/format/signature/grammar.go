package signature

import (
	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// The grammar also takes what a signature has when it is copied from Python: def, self, __init__, a colon at the end, and
// T | None.

type signatureSyntax struct {
	Lines []lineSyntax `parser:"End* (@@ End*)*"`
}

type lineSyntax struct {
	Class    *classSyntax    `parser:"  'class' @@"`
	Function *functionSyntax `parser:"| (?= Word (Word | '(')) 'def'? @@"`
	Calls    *rangeSyntax    `parser:"| @@ 'calls'"`
}

type classSyntax struct {
	Name       string            `parser:"@Word"`
	Parameters []parameterSyntax `parser:"('(' (@@ ','?)* ')')? ':'?"`
}

type functionSyntax struct {
	Name       string            `parser:"@Word '(' ('self' ','?)?"`
	Parameters []parameterSyntax `parser:"(@@ ','?)* ')'"`
	Result     *typeSyntax       `parser:"('->' @@)?"`
	Changes    string            `parser:"('changes' @Word)? ':'? ('...' | 'pass')?"`
}

type parameterSyntax struct {
	Name string      `parser:"@Word"`
	Type *typeSyntax `parser:"(':' @@)?"`
}

type typeSyntax struct {
	Name   string        `parser:"@Word"`
	Parts  []typeSyntax  `parser:"('[' @@ (',' (?! '...') @@)*"`
	Open   bool          `parser:"(',' @'...')? ']')?"`
	OrNone bool          `parser:"@('|' 'None' | '?')?"`
	Bounds []boundSyntax `parser:"@@*"`
}

type boundSyntax struct {
	Length   *rangeSyntax `parser:"  'of' @@"`
	Alphabet *string      `parser:"| 'from' @String"`
	Words    []string     `parser:"| 'one' 'of' @String+"`
	Rule     string       `parser:"| @('sorted' | 'descending' | 'distinct' | 'increasing' | 'decreasing' | 'rectangular' | 'single' 'spaces')"`
	Values   *rangeSyntax `parser:"| (?! 'pass' | 'changes' Word) @@"`
}

type rangeSyntax struct {
	Low  sideSyntax  `parser:"@@"`
	High *sideSyntax `parser:"('..' @@)?"`
}

type sideSyntax struct {
	Function string      `parser:"( @('min' | 'max') '('"`
	Sums     []sumSyntax `parser:"  @@ (',' @@)* ')' | @@ )"`
}

type sumSyntax struct {
	First addendSyntax   `parser:"@@"`
	Rest  []addendSyntax `parser:"((?= '+' | '-') @@)*"`
}

type addendSyntax struct {
	Sign     string        `parser:"@('+' | '-')?"`
	LengthOf string        `parser:"( ('length' | 'len') '(' @Word ')'"`
	Name     string        `parser:"| @Word"`
	Factors  []powerSyntax `parser:"| @@ ('*' @@)* )"`
}

type powerSyntax struct {
	Base     string `parser:"@Number"`
	Exponent string `parser:"(('^' | '**') @Number)?"`
}

// A line end parts two functions, and is only a space within parentheses.
var parser = participle.MustBuild[signatureSyntax](
	participle.Lexer(lexer.MustStateful(lexer.Rules{
		"Root":   {{Name: "End", Pattern: `[\n;]`}, lexer.Include("Common")},
		"Inside": {{Name: "Close", Pattern: `\)`, Action: lexer.Pop()}, {Name: "lineEnd", Pattern: `\n`}, lexer.Include("Common")},
		"Common": {
			{Name: "space", Pattern: `[\pZ\t\r]+|#[^\n]*`},
			{Name: "Open", Pattern: `\(`, Action: lexer.Push("Inside")},
			{Name: "Number", Pattern: `\d[\d_]*(?:\.\d+)?(?:[eE][-+]?\d{1,3})?`},
			{Name: "Word", Pattern: `[A-Za-z_]\w*`},
			{Name: "String", Pattern: `"(?:\\.|[^"\\\n])*"`},
			{Name: "Sign", Pattern: `->|\.\.\.?|\*\*|.`},
		},
	})),
	participle.Unquote("String"), participle.UseLookahead(3),
)
