package winnow

import (
	"context"
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"

	"judge/internal/base/bounded"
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
	words      map[string]chroma.TokenType
	ignoreCase bool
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
	// lexerNames spares chroma's search by file name, which takes milliseconds.
	lexerNames = bounded.NewCache(64<<10, func(name string) int { return 64 + len(name) })
)

// lexiconFor falls back on C's for a language that chroma knows neither by its id nor by the file's extension.
func lexiconFor(language, fileName string) *lexicon {
	name := lexerName(program.SourceLanguage(language), strings.ToLower(path.Ext(fileName)))
	once, _ := lexicons.LoadOrStore(name, sync.OnceValue(func() *lexicon { return learn(lexers.Get(name)) }))
	return once.(func() *lexicon)()
}

func lexerName(language, extension string) string {
	name, _ := lexerNames.Get(context.Background(), []byte(language+"\n"+extension), func() (string, error) {
		for _, known := range []string{language, "file" + extension} {
			if lexer, ok := lexers.Get(known).(*chroma.RegexLexer); ok && lexer.Config().Name != "plaintext" {
				return lexer.Config().Name, nil
			}
		}
		return "C", nil
	})
	return name
}

func learn(lexer chroma.Lexer) *lexicon {
	l, p := &lexicon{words: map[string]chroma.TokenType{}, ignoreCase: lexer.Config().CaseInsensitive}, prober{lexer}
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
		}
	}
	l.learnWords(p)
	return l
}

var (
	patternEscape = regexp.MustCompile(`\\[a-zA-Z]`)
	patternWord   = regexp.MustCompile(`[a-zA-Z_]\w+`)
)

// learnWords asks about every word that the lexer's patterns spell out.
func (l *lexicon) learnWords(p prober) {
	lexer, ok := p.lexer.(*chroma.RegexLexer)
	if !ok {
		return
	}
	rules, _ := lexer.Rules() // Without them, every word is a name.
	for _, state := range rules {
		for _, rule := range state {
			for _, word := range patternWord.FindAllString(patternEscape.ReplaceAllString(rule.Pattern, " "), -1) {
				if l.ignoreCase {
					word = strings.ToLower(word)
				}
				if _, asked := l.words[word]; !asked {
					l.words[word] = p.typeAt("", word+" a\n")
				}
			}
		}
	}
}

// prober asks a lexer what it makes of a word between two texts.
type prober struct{ lexer chroma.Lexer }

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
