package bundle

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// role is what a file's name says that it holds.
type role int

const (
	unsaid role = iota
	input
	answer
)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// The vocabulary of test files' names, in lower case.
var (
	inputWords  = wordSet("in inp input inputs stdin infile testin 입력 입력값 입력파일 입력데이터")
	answerWords = wordSet("out outp output outputs stdout outfile testout ans answer answers expected expect 출력 출력값 출력파일 출력데이터 정답 정답파일 답 답안 예상출력 기대출력")
	// These words often mean something else. Unless one is the extension, it counts only if it makes a pair.
	weakInputWords  = wordSet("i dat")
	weakAnswerWords = wordSet("o a ou sol solution solutions res result results exp ok cmp correct 결과")
	// fillerWords do not tell one test from another.
	fillerWords = wordSet("txt text test tests case cases testcase testcases testdata data file files 테스트 테스트케이스 케이스 데이터 파일")
	sampleWords = wordSet("sample samples example examples 예제 예시 샘플")
	secretWords = wordSet("secret hidden private 비공개 히든")
	// otherExtensions are those of programs, documents and settings, such as input_validator.cpp.
	otherExtensions = wordSet(`c cc cpp cxx h hpp py java js go rs kt cs rb pas sh bat exe class jar ctd viva md pdf tex html doc docx hwp
		xlsx xml yaml yml toml ini cfg conf properties log desc hint interaction png jpg jpeg gif svg zip gz tar 7z rar`)
	// otherFolders are where a whole package keeps what only looks like tests.
	otherFolders = wordSet("submissions validator-tests checker-tests invalid_input invalid_output valid_output")
)

// word is a run of letters or of digits, in lower case, and its place in a name.
type word struct {
	text       string
	start, end int
}

func (w word) isNumber() bool { return w.text[0] >= '0' && w.text[0] <= '9' }

// role gives what the word stands for, and whether it is a weak word.
func (w word) role() (_ role, weak bool) {
	switch {
	case w.text == "" || w.isNumber():
	case inputWords[w.text]:
		return input, false
	case answerWords[w.text]:
		return answer, false
	case weakInputWords[w.text]:
		return input, true
	case weakAnswerWords[w.text]:
		return answer, true
	}
	return unsaid, false
}

func (w word) isStrong() bool {
	return len(w.text) > len("a") && (inputWords[w.text] || answerWords[w.text])
}

// continuesWord reports whether next belongs to the same word as the character before it. A capital after a small
// letter starts a new word, and so does a change between Latin letters and others.
func continuesWord(before, next rune) bool {
	isDigit := func(r rune) bool { return r >= '0' && r <= '9' }
	return isDigit(before) == isDigit(next) && (before >= 'ᄀ') == (next >= 'ᄀ') && (!unicode.IsLower(before) || !unicode.IsUpper(next))
}

// wordsOf splits "sampleInput_01.txt" into sample, input, 01 and txt, and "예제입력1" into 예제, 입력 and 1.
func wordsOf(name string) []word {
	words, start, before := make([]word, 0, min(len(name), 128)), -1, ' '
	for at, r := range name + " " {
		inWord := unicode.IsLetter(r) || unicode.IsDigit(r)
		if start >= 0 && (!inWord || !continuesWord(before, r) || before >= '가' && isPrefixWord(name[start:at], name[at:])) {
			words, start = append(words, word{strings.ToLower(name[start:at]), start, at}), -1
		}
		if inWord && start < 0 {
			start = at
		}
		before = r
	}
	return words
}

// isPrefixWord finds the end of a word in Korean, which joins words with no space.
func isPrefixWord(text, rest string) bool {
	return len(text) <= len("테스트케이스") && (sampleWords[text] || fillerWords[text]) && !strings.HasPrefix(rest, "케이스")
}

// without takes a word out of a name, with the separator that joined it.
func without(name string, w word) string {
	const separators = "._- "
	if before := strings.TrimRight(name[:w.start], separators); before != "" {
		return before + name[w.end:]
	}
	if rest := name[w.end:]; !strings.EqualFold(rest, ".txt") {
		return strings.TrimLeft(rest, separators)
	}
	return ""
}

// roleFolder reads a folder's name that ends by naming a role, such as "in", "test_out" or "Expected Output Files".
// rest is its other words, which the folder of the opposite role shares.
func roleFolder(name string) (_ role, weak bool, rest string) {
	words := slices.DeleteFunc(wordsOf(name), func(w word) bool { return fillerWords[w.text] })
	for _, w := range slices.Backward(words) {
		if w.isNumber() {
			continue
		}
		role, weak := w.role()
		if role == unsaid || len(w.text) == 1 {
			break
		}
		return role, weak, joinWords(words, func(other word) bool { return other != w && !other.isStrong() })
	}
	return unsaid, false, ""
}

// joinWords spells the words that keep chooses in one way: lower case, single spaces and no leading zeros.
func joinWords(words []word, keep func(word) bool) string {
	var joined strings.Builder
	for _, w := range words {
		if keep(w) {
			joined.WriteString(strings.TrimLeft(w.text, "0"))
			joined.WriteByte(' ')
		}
	}
	return joined.String()
}

// roleWord picks the word of a file's name that says what the file holds. certain is false for a weak word.
func roleWord(name string) (found word, certain bool) {
	words := wordsOf(name)
	isExtension := func(w word) bool {
		return w.start > 0 && name[w.start-1] == '.' && (w.end == len(name) || name[w.end] == '.')
	}
	isWeak := func(w word) bool { _, weak := w.role(); return weak }
	afterNumber := func(at int) bool { return at > 0 && words[at-1].isNumber() }
	numbered := slices.ContainsFunc(words, word.isNumber)
	// The clearest places come first: 1.in.txt, 01.a, input1_expected, input_no_answer, big_output, 1.dat, res1, O.1.
	places := []func(int, word) bool{
		func(_ int, w word) bool { return isExtension(w) && w.isStrong() },
		func(_ int, w word) bool { return isExtension(w) && weakAnswerWords[w.text] },
		func(at int, w word) bool { return w.isStrong() && afterNumber(at) },
		func(at int, w word) bool { return w.isStrong() && at == 0 },
		func(_ int, w word) bool { return w.isStrong() },
		func(_ int, w word) bool {
			return w.text != "a" && isWeak(w) && !isExtension(w) && (len(w.text) > 1 || numbered)
		},
		func(_ int, w word) bool { return isExtension(w) && isWeak(w) },
	}
	for _, fits := range places {
		for at, w := range slices.Backward(words) {
			if fits(at, w) {
				return w, w.isStrong() || isExtension(w) && weakAnswerWords[w.text]
			}
		}
	}
	return word{}, false
}

// withoutExtensions drops the extensions that name a role or plain text.
func withoutExtensions(name string) string {
	for {
		extension := path.Ext(name)
		w := word{text: strings.ToLower(strings.TrimPrefix(extension, "."))}
		if role, _ := w.role(); role == unsaid && w.text != "txt" {
			return name
		}
		name = strings.TrimSuffix(name, extension)
	}
}

// saysSample reports whether a folder or file is called "sample" and little else, as "00_sample_01.txt" is and
// "counter-example.in" is not.
func saysSample(name string) (sample bool) {
	for _, w := range wordsOf(withoutExtensions(name)) {
		if sampleWords[w.text] {
			sample = true
		} else if !w.isNumber() && !w.isStrong() && !fillerWords[w.text] {
			return false
		}
	}
	return sample
}

// leftover matches the lower-case name of a backup, lock or unfinished copy that an editor or a tool left beside a file.
var leftover = regexp.MustCompile(`~$|^#.*#$|^(\.#|\.~|~\$)|:zone\.identifier$|` +
	`\.(bak|backup|orig|old|rej|save|sw[nop]|tmp|temp|crdownload)\d*$`)

// isOtherFile reports whether a path is plainly no test.
func isOtherFile(name string) bool {
	parts := strings.Split(strings.ToLower(name), "/")
	base := parts[len(parts)-1]
	return IsClutter(name) || leftover.MatchString(base) || otherExtensions[strings.TrimPrefix(path.Ext(base), ".")] ||
		base == "readme" || base == "readme.txt" ||
		slices.ContainsFunc(parts[:len(parts)-1], func(folder string) bool { return otherFolders[folder] })
}

// Sort puts files in the order that people number them: 1, 2, 10.
func Sort(files []File) {
	keys := make(map[string]string, len(files))
	for _, file := range files {
		keys[file.Path] = sortKey(file.Path)
	}
	slices.SortStableFunc(files, func(a, b File) int { return strings.Compare(keys[a.Path], keys[b.Path]) })
}

// sortKey puts each number's length before it, and has a name end before any longer one that starts with it.
func sortKey(name string) string {
	var key strings.Builder
	for _, w := range wordsOf(name) {
		if w.isNumber() {
			w.text = strings.TrimLeft(w.text, "0")
			key.WriteByte('0')
			key.WriteRune(rune(len(w.text)))
		}
		key.WriteString(w.text)
		switch {
		case w.end == len(name), name[w.end] == '.':
			key.WriteByte(0)
		case name[w.end] == '/':
			key.WriteByte(1)
		default:
			key.WriteByte(2)
		}
	}
	return key.String()
}
