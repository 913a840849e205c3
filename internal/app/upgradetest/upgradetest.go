// Package upgradetest gives tests the data that earlier judges wrote, and the answers that those judges gave from it.
// testdata/README.md says what the data holds.
package upgradetest

import (
	"archive/zip"
	"bufio"
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"judge/testcases"
)

//go:embed testdata/format-*
var testdata embed.FS

// Account holds a user's secrets.
type Account struct{ Password, Session, Token string }

// Fixture is one installation, as the last judge of an earlier format left it.
type Fixture struct {
	Format int
	// RecordedAt is when the answers were given. Deadlines and sessions are as described only at that time.
	RecordedAt time.Time `json:"recorded_at"`
	// Accounts are those of the active users who have a password, by name.
	Accounts    map[string]Account
	Deactivated Account
	// PreviewSession is the assistant's, and shows the students' view.
	PreviewSession string `json:"preview_session"`
	Invitation     string
	JoinCode       string `json:"join_code"`
	// Submissions and Rejudges give the id for a description, such as "late" or "open".
	Submissions, Rejudges map[string]string

	// Seed makes the built-in problem's tests. LeftOut gives the hash of each one that is too large to keep.
	Seed    uint64
	LeftOut map[string]string `json:"left_out"`
	boards  func() map[string][]byte
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

var fixtures = sync.OnceValue(func() (all []Fixture) {
	for i := range must(testdata.ReadDir("testdata")) {
		f := Fixture{Format: i + 1}
		check(json.Unmarshal(f.read("facts.json"), &f))
		f.boards = sync.OnceValue(f.generateBoards)
		all = append(all, f)
	}
	return all
})

// Of gives the fixture of a format.
func Of(format int) Fixture { return fixtures()[format-1] }

// Each runs a subtest for the fixture of every earlier format.
func Each(t *testing.T, test func(*testing.T, Fixture)) {
	t.Helper()
	for _, f := range fixtures() {
		t.Run(fmt.Sprint("format ", f.Format), func(t *testing.T) { test(t, f) })
	}
}

func (f Fixture) read(name string) []byte {
	return must(testdata.ReadFile(fmt.Sprintf("testdata/format-%d/%s", f.Format, name)))
}

func (f Fixture) archive(name string) *zip.Reader {
	content := f.read(name)
	return must(zip.NewReader(bytes.NewReader(content), int64(len(content))))
}

// generateBoards gives the files that were left out, by their path in a data folder.
func (f Fixture) generateBoards() map[string][]byte {
	boards := map[string][]byte{}
	for _, test := range testcases.Suite(f.Seed) {
		if hash, leftOut := f.LeftOut[test.Name]; leftOut {
			boards["files/"+hash] = test.Board().Format()
		}
	}
	for name, hash := range f.LeftOut {
		if fmt.Sprintf("%x", sha256.Sum256(boards["files/"+hash])) != hash {
			panic(fmt.Sprintf("testcases.Suite no longer gives the board %s of format %d; see upgradetest/testdata/README.md", name, f.Format))
		}
	}
	return boards
}

// Folder makes a new copy of the whole data folder.
func (f Fixture) Folder(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	check(os.CopyFS(dir, f.archive("folder.zip")))
	for name, content := range f.boards() {
		check(os.WriteFile(filepath.Join(dir, name), content, 0o600))
	}
	return dir
}

// Backup makes a new copy of the whole backup, and gives its path.
func (f Fixture) Backup(t *testing.T) string {
	t.Helper()
	file := must(os.Create(filepath.Join(t.TempDir(), "backup.zip")))
	defer file.Close()
	archive := zip.NewWriter(file)
	for _, entry := range f.archive("backup.zip").File {
		check(archive.Copy(entry))
	}
	for name, content := range f.boards() {
		must(must(archive.CreateHeader(&zip.FileHeader{Name: name})).Write(content))
	}
	check(archive.Close())
	return file.Name()
}

// NeededFiles lists the stored files that the judge of that format put in its backup, by their path in a data folder.
func (f Fixture) NeededFiles() []string {
	paths := must(fs.Glob(f.archive("backup.zip"), "files/*"))
	for _, hash := range f.LeftOut {
		paths = append(paths, "files/"+hash)
	}
	return paths
}

// Answer is the response that a user got to a GET.
type Answer struct {
	User, Path string
	Status     int
	Header     http.Header
	Body       string
}

// Answers lists what was recorded.
func (f Fixture) Answers() (answers []Answer) {
	recording := bufio.NewReader(must(f.archive("answers.zip").Open("answers.http")))
	for {
		if _, err := recording.Peek(1); err == io.EOF {
			return answers
		}
		request := must(http.ReadRequest(recording))
		response, err := http.ReadResponse(recording, request)
		check(err)
		body := must(io.ReadAll(response.Body))
		check(response.Body.Close())
		answers = append(answers, Answer{request.Header.Get("From"), request.RequestURI, response.StatusCode, response.Header, string(body)})
	}
}
