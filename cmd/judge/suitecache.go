package main

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"

	"judge/internal/judging/expansion"
	"judge/internal/value/problem"
)

// suiteCache keeps generated tests between commands, since making them takes longer than running a quick program on them.
//
// A test is one file: a checksum, the input, a zero byte and the answer. The checksum also covers the maker and the
// test's name. So a file that is damaged, half written or from another build fails it, and the test is generated again.
type suiteCache struct {
	dir string
	// maker identifies the code and the seed that generate the tests.
	maker string
}

// builtInProblem is the Expansion Game with the commands' seed.
func builtInProblem() problem.Problem {
	game := expansion.BuiltIn(commandSeed)
	cache, err := userSuiteCache()
	if err != nil {
		return game
	}
	return expansion.New(cache.keep(game.Suite()))
}

func userSuiteCache() (suiteCache, error) {
	dir, err := os.UserCacheDir()
	if err != nil {
		return suiteCache{}, err
	}
	// This is the binary that is running, even if an upgrade has put another at its path.
	self, err := os.Open("/proc/self/exe")
	if err != nil {
		return suiteCache{}, err
	}
	defer self.Close()
	// Go's linker puts a hash of the whole build near the start.
	start := make([]byte, 8<<10)
	if _, err := self.ReadAt(start, 0); err != nil {
		return suiteCache{}, err
	}
	info, err := self.Stat()
	if err != nil {
		return suiteCache{}, err
	}
	return suiteCache{dir: filepath.Join(dir, "judge", "suite"), maker: fmt.Sprint(commandSeed, info.Size(), info.ModTime().UnixNano(), crc32.ChecksumIEEE(start))}, nil
}

// keep gives a suite whose tests are read from the cache where possible. They must be generated in memory, as text.
func (c suiteCache) keep(suite problem.Suite) problem.Suite {
	generated := suite.Tests
	suite.Tests = nil
	for _, test := range generated {
		generate := test.Load
		test.Load = func(ctx context.Context) (problem.Case, error) {
			if kept, ok := c.read(test.Name); ok {
				return kept, nil
			}
			fresh, err := generate(ctx)
			if err == nil {
				c.write(test.Name, fresh)
			}
			return fresh, err
		}
		suite.Tests = append(suite.Tests, test)
	}
	return suite
}

func (c suiteCache) checksum(name string, body []byte) []byte {
	return binary.BigEndian.AppendUint32(nil, crc32.Update(crc32.ChecksumIEEE([]byte(c.maker+" "+name)), crc32.IEEETable, body))
}

func (c suiteCache) read(name string) (problem.Case, bool) {
	content, err := os.ReadFile(filepath.Join(c.dir, name))
	if err != nil || len(content) < crc32.Size || !bytes.Equal(content[:crc32.Size], c.checksum(name, content[crc32.Size:])) {
		return problem.Case{}, false
	}
	input, answer, ok := bytes.Cut(content[crc32.Size:], []byte{0})
	return problem.Case{Input: problem.File{Content: input}, Answer: problem.File{Content: answer}}, ok
}

// write may fail, which only means that the next command generates the test too.
func (c suiteCache) write(name string, test problem.Case) {
	body := bytes.Join([][]byte{test.Input.Content, test.Answer.Content}, []byte{0})
	if os.MkdirAll(c.dir, 0o700) == nil {
		_ = os.WriteFile(filepath.Join(c.dir, name), append(c.checksum(name, body), body...), 0o600)
	}
}
