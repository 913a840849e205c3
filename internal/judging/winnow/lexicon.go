package winnow

import (
	"cmp"
	"context"
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"

	"judge/internal/base/bounded"
	"judge/internal/judging/language"
	"judge/internal/value/program"
)

// A lexicon is how a language writes comments, strings and keywords. It is learnt from chroma's lexer, by giving that
// short samples, so every language that chroma knows has one.
//
// Students' text never reaches chroma itself. Its patterns take quadratic time on some texts and then give up by the
// clock, so that the tokens would depend on the machine's load, and on ordinary programs they are too slow for a class.
type lexicon struct {
	// enclosures are listed under their first byte, the longest first.
	enclosures [256][]enclosure
	keywords   map[string]chroma.TokenType
	ignoreCase bool
	// primes says that an apostrophe starts no long string, so it may end a name, as in Haskell.
	primes bool
	// typeFirst says that a declaration starts with its type and ends with a semicolon, as in C.
	typeFirst bool
	// bareFunctions says that a function can be defined with no keyword, as in C and in JavaScript's classes.
	bareFunctions bool
	// regexes says that slashes can enclose a regular expression.
	regexes bool
	dialect
}

// An enclosure is a kind of comment or string.
type enclosure struct {
	// close is empty for a comment that ends with its line.
	open, close string
	comment     bool
	nests       bool
	// escapes says that a backslash hides the next character.
	escapes bool
	// oneCharacter says that the mark has other uses too, as in Rust's lifetimes and Haskell's names.
	oneCharacter bool
}

// The marks that languages are asked about. Where one starts with another, the longer comes first.
var (
	blockComments = [][2]string{
		{"/*", "*/"}, {"(*", "*)"}, {"{-", "-}"}, {"{", "}"}, {"--[[", "]]"}, {"#=", "=#"}, {"#|", "|#"}, {"#[", "]#"}, {"=begin", "\n=end"},
	}
	lineComments = []string{"//", "#", "--", ";", "%", "!"}
	quotes       = []string{`"""`, `'''`, `"`, `'`, "`"}
)

var (
	// lexicons has, for each of chroma's lexers, a function that learns its lexicon once.
	lexicons sync.Map
	// builtIn gives the extension of a language whose id chroma does not know.
	builtIn = sync.OnceValue(func() program.Languages {
		languages, _ := language.Listed("") // Only an operator's own file can be refused.
		return languages
	})
	// chosenLexers spares chroma's search by file name, which takes milliseconds.
	chosenLexers = bounded.NewCache(1024, func(*chroma.RegexLexer) int { return 1 })
)

// lexiconFor falls back on C's for a language that chroma knows neither by its id nor by an extension.
func lexiconFor(id, fileName string) *lexicon {
	lexer := lexerFor(program.SourceLanguage(id))
	if lexer == nil {
		lexer = cmp.Or(lexerFor(builtIn().Find(id).MainPath()), lexerFor("file"+strings.ToLower(path.Ext(fileName))), lexerFor("c"))
	}
	once, _ := lexicons.LoadOrStore(lexer, sync.OnceValue(func() *lexicon { return learn(lexer) }))
	return once.(func() *lexicon)()
}

// lexerFor takes a language's name or a file's. It is nil if chroma has no lexer whose patterns can be read.
func lexerFor(name string) *chroma.RegexLexer {
	lexer, _ := chosenLexers.Get(context.Background(), []byte(name), func() (*chroma.RegexLexer, error) {
		if lexer, ok := lexers.Get(name).(*chroma.RegexLexer); ok && lexer.Config().Name != "plaintext" {
			return lexer, nil
		}
		return nil, nil
	})
	return lexer
}

func learn(lexer *chroma.RegexLexer) *lexicon {
	l, p := &lexicon{keywords: map[string]chroma.TokenType{}, dialect: dialects[lexer.Config().Name]}, prober{lexer}
	l.regexes = p.typeAt("a = /", "word/\n") == chroma.LiteralStringRegex
	l.ignoreCase = p.typeAt("", "ELSE a\n").InCategory(chroma.Keyword)
	add := func(e enclosure) { l.enclosures[e.open[0]] = append(l.enclosures[e.open[0]], e) }
	for _, marks := range blockComments {
		if open, end := marks[0], marks[1]; p.isComment(open+" a\n", "\n"+end+"\n") && !p.isComment(open+" a\n"+end+"\n", "\n") {
			add(enclosure{open: open, close: end, comment: true, nests: p.isComment(open+" a "+open+" b "+end+"\n", "\n"+end+"\n")})
		}
	}
	for _, mark := range lineComments {
		if p.isComment("a "+mark+" ", "\n") {
			add(enclosure{open: mark, comment: true})
		}
	}
	for _, quote := range quotes {
		if start := "a = " + quote + "b "; p.isString(start, " c"+quote+"\n") {
			add(enclosure{open: quote, close: quote, escapes: p.isString(start+`\`+quote[:1]+" ", " c"+quote+"\n")})
		} else if quote == "'" {
			add(enclosure{open: quote, close: quote, escapes: true, oneCharacter: true})
			l.primes = true
		}
	}
	l.learnKeywords(p)
	l.bareFunctions = l.keywords["void"].InCategory(chroma.Keyword)
	l.typeFirst = l.bareFunctions && l.keywords["int"] == chroma.KeywordType
	return l
}

var (
	patternEscape = regexp.MustCompile(`\\[a-zA-Z]`)
	patternWord   = regexp.MustCompile(`[a-zA-Z_]\w+`)
)

// learnKeywords asks about every word that the lexer's patterns spell out.
func (l *lexicon) learnKeywords(p prober) {
	rules, _ := p.lexer.Rules() // Without them, every word is a name.
	words := map[string]bool{}
	for _, state := range rules {
		for _, rule := range state {
			for _, word := range patternWord.FindAllString(patternEscape.ReplaceAllString(rule.Pattern, " "), -1) {
				words[word] = true
			}
		}
	}
	for word := range words {
		if l.ignoreCase {
			word = strings.ToLower(word)
		}
		if kind := p.typeAt("", word+" a\n"); kind == chroma.OperatorWord {
			l.keywords[word] = chroma.Keyword
		} else if kind.InCategory(chroma.Keyword) && !canBeName(word, kind) {
			l.keywords[word] = kind
		}
	}
}

// Some words that chroma colours as keywords are free for use in one language or another, and people do use them.
var (
	softKeywords = wordSet(`to with open opens module record uses provides exports requires permits transitive it get set value data
		field file property param init delegate receiver expect actual inner annotation out by add remove group join on from into base
		event equals alias index name read write message local reference match box letters pi hi lo high low length`)
	onceReserved = wordSet("thread naked boolean byte char double float int long short native final")
)

func canBeName(word string, kind chroma.TokenType) bool {
	if kind == chroma.KeywordReserved {
		return onceReserved[word]
	}
	return softKeywords[word] && kind != chroma.KeywordNamespace
}

// prober asks a lexer what it makes of a word between two texts.
type prober struct{ lexer *chroma.RegexLexer }

func (p prober) isComment(before, after string) bool {
	kind := p.typeAt(before, "word"+after)
	return kind.InCategory(chroma.Comment) && !kind.InSubCategory(chroma.CommentPreproc)
}

func (p prober) isString(before, after string) bool {
	return p.typeAt(before, "word"+after).InSubCategory(chroma.LiteralString)
}

// typeAt gives the type of the token in which rest starts.
func (p prober) typeAt(before, rest string) chroma.TokenType {
	next, err := p.lexer.Tokenise(nil, before+rest)
	if err != nil {
		return chroma.Error
	}
	for token, read := next(), 0; token != chroma.EOF; token = next() {
		if read += len(token.Value); read > len(before) {
			return token.Type
		}
	}
	return chroma.Error
}
