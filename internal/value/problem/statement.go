package problem

import (
	"path"
	"slices"
	"strings"

	"judge/internal/base/blob"
)

// The limits on a statement.
const (
	MaxStatementBytes = 256 << 10
	MaxStatementFiles = 200
	MaxTexts          = 20
)

// ImageExtensions are the kinds of picture that a statement can show, the best first.
func ImageExtensions() []string { return []string{".svg", ".png", ".jpg", ".jpeg", ".gif", ".webp"} }

// IsImage reports whether a file's extension is among the ImageExtensions.
func IsImage(name string) bool {
	return slices.Contains(ImageExtensions(), strings.ToLower(path.Ext(name)))
}

// Statement is what students read. It can change without a new version of the problem.
type Statement struct {
	Texts []StatementText `json:"texts,omitempty"`
	// Files are the images that the texts show, and Attachments are offered for download.
	Files       []blob.File `json:"files,omitempty"`
	Attachments []blob.File `json:"attachments,omitempty"`
	// Dialogues are an interactive problem's samples.
	Dialogues []blob.File `json:"dialogues,omitempty"`
	Credit    Attribution `json:"credit,omitzero"`
	// Titles are a package's translations of the problem's title, by language. They are kept for an export.
	Titles map[string]string `json:"titles,omitempty"`
}

// Attribution holds the authors, source and licence that a package states. It is shown under the statement, and kept in
// an export.
type Attribution struct {
	Authors string `json:"authors,omitempty"`
	Source  string `json:"source,omitempty"`
	License string `json:"license,omitempty"`
	Owner   string `json:"owner,omitempty"`
}

// TextFormat is the extension of a statement's file.
type TextFormat string

// These are the formats. A statement is kept in LaTeX only if it could not be converted to Markdown, and is then shown
// as it was written.
const (
	Markdown TextFormat = "md"
	LaTeX    TextFormat = "tex"
	PDF      TextFormat = "pdf"
)

// StatementText is the statement in one language.
type StatementText struct {
	Language string     `json:"language"`
	Format   TextFormat `json:"format"`
	// Source is the text itself or, for a PDF, its path among the statement's Files.
	Source string `json:"source"`
	// OriginalLaTeX is what a Markdown Source was converted from, kept for an export. An edit replaces the
	// whole Text, and so drops it.
	OriginalLaTeX string `json:"original_latex,omitempty"`
	// MathML has the formulas that could be typeset, by their source with its dollar signs.
	MathML map[string]string `json:"mathml,omitempty"`
}

// Choose is the text in the first of the languages that it has, or else in English, or else its first.
func (s Statement) Choose(languages ...string) StatementText {
	for _, language := range append(languages, "en") {
		if at := slices.IndexFunc(s.Texts, func(t StatementText) bool {
			return t.Language == language || strings.HasPrefix(t.Language, language+"-")
		}); at >= 0 {
			return s.Texts[at]
		}
	}
	if len(s.Texts) > 0 {
		return s.Texts[0]
	}
	return StatementText{Language: "en", Format: Markdown}
}
