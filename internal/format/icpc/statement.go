package icpc

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"index/suffixarray"
	"maps"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/value/problem"
)

var (
	statementName = regexp.MustCompile(`^problem(?:\.([a-z]{2,3}(?:-[A-Za-z]{2})?))?\.(md|tex|pdf)$`)
	texTitle      = regexp.MustCompile(`(?m)^%+\s*plainproblemname:(.*)$|^[^%\n]*\\problemname\s*\{((?:[^{}]|\{[^{}]*\})*)\}`)
	texInput      = regexp.MustCompile(`(?m)^([^%\n]*)\\(?:input|include)\{([^}]+)\}`)
	texMarkup     = regexp.MustCompile(`\\[a-zA-Z]+\s*|[{}$\\]`)
	comments      = map[problem.TextFormat]*regexp.Regexp{problem.LaTeX: regexp.MustCompile(`(?m)(^|[^\\])%.*`), problem.Markdown: regexp.MustCompile(`(?s)()<!--.*?-->`)}

	// byPreference lets a format that reflows win over one that does not.
	byPreference = []problem.TextFormat{problem.Markdown, problem.LaTeX, problem.PDF}
)

const (
	// maxPictures bounds the files that the texts are searched for, and maxInclusions the uses of \input in a text.
	maxPictures   = 1000
	maxInclusions = 100
	// maxTextFileBytes has room for the largest text in UTF-16.
	maxTextFileBytes = 2*problem.MaxStatementBytes + 2
)

func (r *reader) readStatement() (err error) {
	folder := "statement"
	if len(r.under(folder)) == 0 {
		folder = "problem_statement"
	}
	s, titles := &r.Statement, map[string]string{}
	// Files get their true names back only if every text that refers to them does too.
	texts, restoring := r.findTexts(folder), true
	for _, text := range texts {
		if original, ok := r.extras.Originals[folder+"/"+text.Source]; ok {
			restoring = restoring && r.has(original.Path) && original.Checksum == checksum(r.head(folder+"/"+text.Source, maxTextFileBytes))
		}
	}
	for _, text := range texts {
		original, rewritten := r.extras.Originals[folder+"/"+text.Source]
		if text.Format == problem.LaTeX {
			titles[text.Language] = titleIn(r.head(folder+"/"+text.Source, problem.MaxStatementBytes))
		}
		if rewritten && restoring {
			text.Source, text.Format = strings.TrimPrefix(original.Path, folder+"/"), problem.Markdown
			if path.Ext(original.Path) == ".tex" {
				text.Format = problem.LaTeX
			}
		}
		if text, err = r.readText(folder, text); err != nil {
			return err
		}
		if strings.TrimSpace(text.Source) != "" {
			s.Texts = append(s.Texts, text)
		}
	}
	if len(s.Texts) == 0 {
		r.Warn("package.no-statement")
	}
	r.chooseTitles(titles)
	if !restoring {
		r.extras.Names = nil
	}
	return r.readStatementFiles(folder)
}

func checksum(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

// titleIn gives the name that a LaTeX text has for the problem, if any.
func titleIn(latex string) (title string) {
	const few = 5
	for _, match := range texTitle.FindAllStringSubmatch(latex, few) {
		title = cmp.Or(match[1], title, texMarkup.ReplaceAllString(match[2], ""))
	}
	return line(title, problem.MaxNameLength)
}

// chooseTitles makes the name in the statement's main language the title, and keeps the others as its translations.
func (r *reader) chooseTitles(inTexts map[string]string) {
	named, main := r.config.Name, r.Statement.Choose().Language
	r.Title = cmp.Or(named[""], named["en"], named[main], inTexts[main])
	for _, language := range slices.Sorted(maps.Keys(named)) {
		r.Title = cmp.Or(r.Title, named[language])
	}
	r.Title = line(r.Title, problem.MaxNameLength)
	for _, text := range r.Statement.Texts {
		title := line(cmp.Or(named[text.Language], inTexts[text.Language]), problem.MaxNameLength)
		if text.Language == main || title == "" || title == r.Title {
			continue
		}
		if r.Statement.Titles == nil {
			r.Statement.Titles = map[string]string{}
		}
		r.Statement.Titles[text.Language] = title
	}
}

// readStatementFiles keeps only what a text shows, since the folder may hold the solution's slides too.
func (r *reader) readStatementFiles(folder string) (err error) {
	s := &r.Statement
	pictures := slices.DeleteFunc(r.under(folder), func(name string) bool {
		return r.extras.Names[folder+"/"+name] == "" && !problem.IsImage(name) && !strings.EqualFold(path.Ext(name), ".pdf")
	})
	if len(pictures) > maxPictures {
		return message.New("statement.too-many-files", "Limit", problem.MaxStatementFiles)
	}
	shown := map[string]bool{}
	for i, text := range s.Texts {
		if text.Format == problem.PDF {
			shown[text.Source], s.Texts[i].Source = true, restoredName(text.Source, r.extras.Names[folder+"/"+text.Source])
			continue
		}
		mentions := mentionsIn(text)
		for _, name := range pictures {
			shown[name] = shown[name] || mentions(name)
		}
	}
	pictures = slices.DeleteFunc(pictures, func(name string) bool {
		// An export shows a picture of another kind in place of an SVG of the same name.
		return !shown[name] && !shown[stem(name)+".svg"] && r.extras.Names[folder+"/"+name] == ""
	})
	if s.Files, err = r.storeAll(folder, pictures); err != nil {
		return err
	}
	if s.Attachments, err = r.storeAll("attachments", r.under("attachments")); err != nil {
		return err
	}
	dialogues := slices.DeleteFunc(r.under("data/"+sampleGroup), func(name string) bool { return path.Ext(name) != dialogueSuffix })
	s.Dialogues, err = r.storeAll("data/"+sampleGroup, dialogues)
	return err
}

// findTexts gives one text for each language, with its file's name for a Source.
func (r *reader) findTexts(folder string) (texts []problem.StatementText) {
	for _, format := range byPreference {
		for _, name := range r.entries(folder) {
			match := statementName.FindStringSubmatch(name)
			if match == nil || match[2] != string(format) || !r.has(folder+"/"+name) {
				continue
			}
			language := cmp.Or(match[1], "en")
			if !slices.ContainsFunc(texts, func(t problem.StatementText) bool { return t.Language == language }) {
				texts = append(texts, problem.StatementText{Language: language, Format: format, Source: name})
			}
		}
	}
	return texts[:min(len(texts), problem.MaxTexts)]
}

func (r *reader) readText(folder string, text problem.StatementText) (problem.StatementText, error) {
	if text.Format == problem.PDF {
		return text, nil
	}
	name := folder + "/" + text.Source
	tooLarge := message.New("statement.too-large", "LimitKiB", problem.MaxStatementBytes>>10)
	if r.files[name].Size > maxTextFileBytes {
		return text, tooLarge
	}
	raw, err := r.read(name, maxTextFileBytes)
	if err != nil {
		return text, err
	}
	decoded, err := r.decode(name, raw)
	if err != nil {
		return text, message.New("package.bad-file", "Path", name, "Cause", err)
	}
	text.Source = string(decoded.Content)
	if text.Format == problem.LaTeX {
		included, room := 0, problem.MaxStatementBytes
		text.Source = texInput.ReplaceAllStringFunc(text.Source, func(command string) string {
			match := texInput.FindStringSubmatch(command)
			if included++; room < 0 || included > maxInclusions {
				return command
			}
			part := path.Join(folder, match[2])
			content := cmp.Or(r.head(part, problem.MaxStatementBytes+1), r.head(part+".tex", problem.MaxStatementBytes+1))
			room -= len(content)
			return match[1] + content
		})
	}
	if text.Source = string(r.withConstants([]byte(text.Source))); len(text.Source) > problem.MaxStatementBytes {
		return text, tooLarge
	}
	return text, nil
}

// mentionsIn gives a test of whether a text shows a file. It goes by the file's own name, since LaTeX may leave out its
// extension, or its folder.
func mentionsIn(text problem.StatementText) func(name string) bool {
	source := strings.ReplaceAll(comments[text.Format].ReplaceAllString(text.Source, "$1"), "%20", " ")
	if unescaped, err := url.PathUnescape(source); err == nil {
		source = unescaped
	}
	index := suffixarray.New([]byte(source))
	return func(name string) bool {
		base := path.Base(name)
		for _, before := range `{(<"'/ ` {
			mentions := []string{string(before) + base}
			for _, after := range `})>"'` {
				if before != ' ' {
					mentions = append(mentions, string(before)+stem(base)+string(after))
				}
			}
			if slices.ContainsFunc(mentions, func(mention string) bool { return len(index.Lookup([]byte(mention), 1)) > 0 }) {
				return true
			}
		}
		return false
	}
}

func (r *reader) storeAll(folder string, names []string) (files []blob.File, err error) {
	if len(names) > problem.MaxStatementFiles {
		return nil, message.New("statement.too-many-files", "Limit", problem.MaxStatementFiles)
	}
	for _, name := range names {
		hash, err := r.store(folder + "/" + name)
		if err != nil {
			return nil, err
		}
		files = append(files, blob.File{Path: restoredName(name, r.extras.Names[folder+"/"+name]), Hash: hash})
	}
	return files, nil
}
