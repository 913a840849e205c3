//go:build linux

package main

import (
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"judge/internal/app/apptest"
	"judge/internal/base/testenv"
	"judge/sandbox"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"judge": main, "nats-server": runNATS})
}

// canGrade is the scripts' one condition. CI must not skip, so there it always holds.
func canGrade() bool {
	box, err := sandbox.Open(sandbox.Config{})
	return err == nil && box.Close() == nil || os.Getenv("CI") == "true"
}

func TestCommands(t *testing.T) {
	testenv.Slow(t)
	testscript.Run(t, testscript.Params{
		Dir:       "testdata",
		Condition: func(string) (bool, error) { return canGrade(), nil },
		Setup: func(env *testscript.Env) error {
			// The real home keeps toolchains and their caches within reach.
			env.Setenv("HOME", os.Getenv("HOME"))
			for name, path := range map[string]string{"right.c": "accepted/linked.c", "wrong.c": "wrong_answer/straight-lines.c"} {
				if err := os.WriteFile(env.WorkDir+"/"+name, apptest.Example(path).Main().Content, 0o600); err != nil {
					return err
				}
			}
			return nil
		},
	})
}
