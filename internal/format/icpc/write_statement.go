package icpc

import (
	"cmp"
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
	// portableExtensions are those of the pictures that every judge can show.
	portableExtensions = []string{".png", ".jpg", ".jpeg", ".pdf"}

	texPicture = regexp.MustCompile(`\\includegraphics\s*(?:\[[^\]]*\])?\{([^{}]*)\}`)
	texEscapes = strings.NewReplacer(`\`, `\textbackslash{}`, `~`, `\textasciitilde{}`, `^`, `\textasciicircum{}`,
		`{`, `\{`, `}`, `\}`, `$`, `\$`, `&`, `\&`, `#`, `\#`, `%`, `\%`, `_`, `\_`)
	texTitleLines = regexp.MustCompile(`(?m)^%+\s*plainproblemname:.*\n?|\\problemname\s*\{(?:[^{}]|\{[^{}]*\})*\}`)
)

// languageCode has the region in capitals, as the formats do.
func languageCode(text problem.StatementText) string {
	if language, region, found := strings.Cut(text.Language, "-"); found {
		return language + "-" + strings.ToUpper(region)
	}
	return text.Language
}

func isPortable(name string) bool { return slices.Contains(portableExtensions, path.Ext(name)) }

func (w *writer) addStatement() {
	folder := "statement"
	if w.legacy {
		folder = "problem_statement"
	}
	references := w.addPictures(folder)
	for _, text := range w.Statement.Texts {
		if text.Format != problem.PDF {
			w.addStatementText(folder, text, references)
		}
	}
	for _, file := range w.Statement.Attachments {
		if strings.HasPrefix(file.Path, "templates/") && !w.legacy {
			w.addNamed("attachments", w.placeNested("attachments", file.Path), file)
		} else {
			w.addNamed("attachments", w.place("attachments", file.Path), file)
		}
	}
	w.addDialogues()
}

// addNamed writes a file of a folder at a path, and notes its true name if that is another.
func (w *writer) addNamed(folder, at string, file blob.File) {
	if w.addStored(at, file.Hash); at != folder+"/"+file.Path {
		w.extras.Names[at] = file.Path
	}
}

// addDialogues names each after its test, whose place it takes in the statement.
func (w *writer) addDialogues() {
	const folder = "data/" + sampleGroup
	for _, file := range w.Statement.Dialogues {
		name := file.Path
		if at := slices.IndexFunc(w.extras.Tests, func(t extraTest) bool { return t.Name == sampleGroup+"-"+stem(file.Path) }); at >= 0 {
			name = path.Base(w.extras.Tests[at].Path) + dialogueSuffix
		}
		w.addNamed(folder, w.place(folder, name), file)
	}
}

// addPictures gives what turns the texts' references to the files into those that other judges can follow.
func (w *writer) addPictures(folder string) *strings.Replacer {
	written := map[string]string{}
	for _, file := range w.Statement.Files {
		name := stem(file.Path) + strings.ToLower(path.Ext(file.Path))
		if at := slices.IndexFunc(w.Statement.Texts, func(t problem.StatementText) bool { return t.Format == problem.PDF && t.Source == file.Path }); at >= 0 {
			name = "problem." + languageCode(w.Statement.Texts[at]) + ".pdf"
		}
		at := w.placeNested(folder, name)
		w.addNamed(folder, at, file)
		written[file.Path] = at[len(folder)+1:]
	}
	names := slices.SortedFunc(maps.Keys(written), func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	var pairs []string
	for _, name := range names {
		to := written[name]
		if twin := slices.IndexFunc(names, func(other string) bool { return stem(other) == stem(name) && isPortable(written[other]) }); twin >= 0 && !isPortable(to) {
			to = written[names[twin]]
		}
		if to != name {
			pairs = append(pairs, referencePairs(name, to)...)
		}
	}
	return strings.NewReplacer(pairs...)
}

// referencePairs lists the ways in which Markdown and LaTeX name a file, each followed by its replacement.
func referencePairs(from, to string) (pairs []string) {
	for _, name := range []string{from, strings.ReplaceAll(from, " ", "%20"), (&url.URL{Path: from}).EscapedPath()} {
		for _, before := range []string{"](", "](./", "<", `"`, "]: ", "{"} {
			pairs = append(pairs, before+name, before+to)
		}
	}
	return append(pairs, "{"+stem(from)+"}", "{"+to+"}")
}

// addStatementText keeps the text as it was beside any that had to be changed.
func (w *writer) addStatementText(folder string, text problem.StatementText, references *strings.Replacer) {
	if text.OriginalLaTeX != "" {
		text.Format, text.Source = problem.LaTeX, text.OriginalLaTeX
	}
	format, source := text.Format, references.Replace(text.Source)
	if format == problem.Markdown && w.legacy {
		latex, warning := w.ToLaTeX(source)
		w.Warnings = message.AppendOnce(w.Warnings, warning)
		format, source = problem.LaTeX, latex
	}
	if format == problem.LaTeX {
		source = withTitle(w.withoutForeignPictures(source), w.titleIn(text.Language))
	}
	if source != "" && !strings.HasSuffix(source, "\n") {
		source += "\n"
	}
	at := folder + "/problem." + languageCode(text) + "." + string(format)
	if w.addText(at, source); source != text.Source {
		original := w.place(folder, "original."+text.Language+"."+string(text.Format))
		w.addText(original, text.Source)
		w.extras.Originals[at] = originalText{Path: original, Checksum: checksum(source)}
	}
}

// withoutForeignPictures leaves out those that LaTeX cannot show, since it would then show nothing at all.
func (w *writer) withoutForeignPictures(latex string) string {
	return texPicture.ReplaceAllStringFunc(latex, func(command string) string {
		name := texPicture.FindStringSubmatch(command)[1]
		if !strings.Contains(name, "://") && (!problem.IsImage(name) || isPortable(name)) {
			return command
		}
		w.warn("export.foreign-picture", "Name", some([]string{name}))
		return ""
	})
}

// withTitle leaves alone a text that has the title already.
func withTitle(latex, title string) string {
	if titleIn(latex) == title {
		return latex
	}
	header := `\problemname{` + texEscapes.Replace(title) + "}\n"
	if texEscapes.Replace(title) != title {
		header += "%% plainproblemname: " + title + "\n"
	}
	return header + "\n" + texTitleLines.ReplaceAllString(latex, "")
}
