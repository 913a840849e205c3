package judge

import (
	"embed"
	"io/fs"
)

// ExampleName is the folder of the first example problem.
const ExampleName = "best-stretch"

//go:embed examples
var examples embed.FS

// Examples holds the example problems' packages, each in a folder under examples.
func Examples() fs.FS { return examples }
