package language

import (
	"slices"

	"judge/internal/base/message"
	"judge/internal/value/program"
)

// add takes the files that follow the first. The first has by now the name that the language's commands expect, such
// as main.py, so another file of that name is left out, with a notice.
func (s *cleanSource) add(files []program.File) {
	for _, file := range files {
		if file.Path == s.name {
			s.notices = append(s.notices, message.New("notice.file-left-out", "Path", file.Path))
		} else {
			s.others = append(s.others, file)
		}
	}
}

// files lists every file as the compiler sees it, starting with the first.
func (s cleanSource) files() []program.File {
	return slices.Concat([]program.File{{Path: s.name, Content: s.content}}, s.others)
}
