package judge

import (
	"embed"
	"io/fs"
)

// ExampleName is the folder of the example problem.
const ExampleName = "best-stretch"

//go:embed examples
var examples embed.FS

// Examples holds the example problem's package.
func Examples() fs.FS { return examples }
