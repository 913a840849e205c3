package icpc

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"judge/internal/job"
	"judge/internal/message"
	"judge/internal/textfile"
)

var (
	statementName = regexp.MustCompile(`^problem(?:\.([a-z]{2,3}(?:-[A-Za-z]{2})?))?\.(md|tex|pdf)$`)
	texTitle      = regexp.MustCompile(`(?m)^%+\s*plainproblemname:(.*)$|^[^%\n]*\\problemname\s*\{((?:[^{}]|\{[^{}]*\})*)\}`)
	texInput      = regexp.MustCompile(`(?m)^([^%\n]*)\\(?:input|include)\{([^}]+)\}`)
	texMarkup     = regexp.MustCompile(`\\[a-zA-Z]+\s*|[{}$\\]`)
	comments      = map[job.TextFormat]*regexp.Regexp{job.LaTeX: regexp.MustCompile(`(?m)(^|[^\\])%.*`), job.Markdown: regexp.MustCompile(`(?s)()<!--.*?-->`)}

	// byPreference lets a format that reflows win over one that does not.
	byPreference = []job.TextFormat{job.Markdown, job.LaTeX, job.PDF}
)

func (r *reader) readStatement() (err error) {
	folder := "statement"
	if len(r.under(folder)) == 0 {
		folder = "problem_statement"
	}
	for _, text := range r.findTexts(folder) {
		if text, err = r.readText(folder, text); err != nil {
			return err
		}
		r.Statement.Texts = append(r.Statement.Texts, text)
	}
	if len(r.Statement.Texts) == 0 {
		r.Warn("package.no-statement")
	}
	if chosen := r.Statement.Choose(); chosen.Format == job.LaTeX {
		for _, match := range texTitle.FindAllStringSubmatch(chosen.Source, -1) {
			r.Title = cmp.Or(r.Title, match[1], texMarkup.ReplaceAllString(match[2], ""))
		}
	}
	r.Title = line(r.Title, job.MaxNameLength)

	// The folder may hold the solution's slides too, so only what a text shows is kept.
	s := &r.Statement
	shown := slices.DeleteFunc(r.under(folder), func(name string) bool {
		return !slices.ContainsFunc(s.Texts, func(t job.Text) bool { return shows(t, name) })
	})
	if s.Files, err = r.storeAll(folder, shown); err != nil {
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
func (r *reader) findTexts(folder string) (texts []job.Text) {
	for _, format := range byPreference {
		for _, name := range r.entries(folder) {
			match := statementName.FindStringSubmatch(name)
			if match == nil || match[2] != string(format) || !r.has(folder+"/"+name) {
				continue
			}
			language := cmp.Or(match[1], "en")
			if !slices.ContainsFunc(texts, func(t job.Text) bool { return t.Language == language }) {
				texts = append(texts, job.Text{Language: language, Format: format, Source: name})
			}
		}
	}
	return texts[:min(len(texts), job.MaxTexts)]
}

func (r *reader) readText(folder string, text job.Text) (job.Text, error) {
	if text.Format == job.PDF {
		return text, nil
	}
	name := folder + "/" + text.Source
	raw, err := r.read(name, maxYAMLBytes)
	if err != nil {
		return text, err
	}
	decoded, err := textfile.Decode(raw)
	if err != nil {
		return text, message.New("package.bad-file", "Path", name, "Cause", err)
	}
	text.Source = string(decoded.Content)
	if room := job.MaxStatementBytes; text.Format == job.LaTeX {
		text.Source = texInput.ReplaceAllStringFunc(text.Source, func(command string) string {
			match := texInput.FindStringSubmatch(command)
			if room < 0 {
				return match[1]
			}
			included := cmp.Or(r.note(path.Join(folder, match[2])), r.note(path.Join(folder, match[2]+".tex")))
			room -= len(included)
			return match[1] + included
		})
	}
	if text.Source = string(r.withConstants([]byte(text.Source))); len(text.Source) > job.MaxStatementBytes {
		return text, message.New("statement.too-large", "LimitKiB", job.MaxStatementBytes>>10)
	}
	return text, nil
}

// shows goes by the file's own name, since LaTeX may leave out its extension, or its folder.
func shows(text job.Text, name string) bool {
	if text.Format == job.PDF {
		return text.Source == name
	}
	source, base := comments[text.Format].ReplaceAllString(text.Source, "$1"), path.Base(name)
	mention := `[{(<"'/ ](?:` + regexp.QuoteMeta(stem(base)) + "|" + regexp.QuoteMeta(strings.ReplaceAll(stem(base), " ", "%20")) + `)`
	mentioned, _ := regexp.MatchString(mention+regexp.QuoteMeta(path.Ext(base))+`\b|`+strings.Replace(mention, "/ ]", "/]", 1)+`[})>"']`, source)
	return mentioned && (job.IsImage(name) || strings.EqualFold(path.Ext(name), ".pdf"))
}

func (r *reader) storeAll(folder string, names []string) (files []job.File, err error) {
	if len(names) > job.MaxStatementFiles {
		return nil, message.New("statement.too-many-files", "Limit", job.MaxStatementFiles)
	}
	for _, name := range names {
		hash, err := r.store(folder + "/" + name)
		if err != nil {
			return nil, err
		}
		files = append(files, job.File{Path: name, Hash: hash})
	}
	return files, nil
}
