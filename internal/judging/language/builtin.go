package language

import (
	"sync"

	"go.yaml.in/yaml/v3"
)

// builtInRows is languages.yaml, parsed once.
var builtInRows = sync.OnceValues(func() (rows []yaml.Node, err error) {
	err = yaml.Unmarshal(builtIn, &rows)
	return rows, err
})

// recipesWith gives what loadRecipes does, and is quicker when the operator has no file. It then leaves out the checks,
// which compile every pattern and read the messages' texts: a test has made them.
func recipesWith(file string) ([]recipe, error) {
	if file != "" {
		return loadRecipes(file)
	}
	rows, err := builtInRows()
	recipes := make([]recipe, len(rows))
	for i := 0; i < len(rows) && err == nil; i++ {
		recipes[i] = newRecipe()
		err = rows[i].Decode(&recipes[i])
	}
	return recipes, err
}
