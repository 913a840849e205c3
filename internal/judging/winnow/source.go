package winnow

import "judge/internal/value/program"

// TokeniseSource is Tokenise for a program as it was submitted. It leaves out the files that are not text.
func TokeniseSource(source program.Source) Code {
	var files []File
	for _, file := range source.Files {
		if text, err := source.TextOf(file); err == nil {
			files = append(files, File{Path: file.Path, Text: string(text.Content)})
		}
	}
	return Tokenise(source.Language, files)
}
