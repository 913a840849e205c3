package bundle

import (
	"path"

	"judge/internal/value/program"
)

// WithIncluded adds to the result of SourceTexts the files that no language claims, but that a source has its compiler read
// in. includes gives the names of those, without folders. The texts stay within limit bytes in all.
func (p *Project) WithIncluded(texts []SourceText, includes func(SourceText) []string, limit int) []SourceText {
	taken, others := map[string]bool{}, map[string][]File{}
	for _, text := range texts {
		taken[text.Path], limit = true, limit-len(text.Content)
	}
	for _, file := range p.files {
		if name := path.Base(file.Path); !taken[file.Path] && !isHeader(file) && !IsClutter(file.Path) {
			others[name] = append(others[name], file)
		}
	}
	for i := 0; i < len(texts) && len(others) > 0; i++ {
		for _, name := range includes(texts[i]) {
			for _, file := range others[name] {
				content, err := file.start(max(limit, 0))
				if limit -= len(content); err != nil || len(content) == 0 {
					continue
				}
				if text, err := program.EncodingOf(content, p.Encoding).Decode(content); err == nil {
					texts = append(texts, SourceText{Path: file.Path, Text: text, Language: texts[i].Language, Header: true})
				}
			}
			delete(others, name)
		}
	}
	return texts
}
