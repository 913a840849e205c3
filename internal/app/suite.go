package app

import (
	"archive/zip"
	"cmp"
	"context"
	"fmt"
	"io"

	"judge/internal/base/blob"
	"judge/internal/core/store"
	"judge/internal/value/problem"
)

const shownVersions = 10

// Suite is a problem's tests, for staff.
type Suite struct {
	Problem Problem
	Tests   []ListedTest
	// Versions are the latest, newest first.
	Versions []store.Version
	// StaleSubmissions counts those whose verdict is from an older version.
	StaleSubmissions int
}

// ListedTest is a test with its place and size.
type ListedTest struct {
	problem.ManifestTest
	Number     int
	InputBytes int64
}

// Suite lists the current version's tests.
func (a *App) Suite(ctx context.Context, actor Actor, problemID string) (s Suite, err error) {
	if s.Problem, err = a.staffProblem(ctx, actor, problemID); err != nil {
		return s, err
	}
	for i, test := range s.Problem.manifest.Tests {
		size, err := a.files.Size(test.Input)
		if err != nil {
			return s, err
		}
		s.Tests = append(s.Tests, ListedTest{ManifestTest: test, Number: i + 1, InputBytes: size})
	}
	q := a.store.Read(ctx)
	if s.StaleSubmissions, err = q.CountStale(problemID); err != nil {
		return s, err
	}
	s.Versions, err = q.Versions(problemID, shownVersions)
	return s, err
}

// TestView is one test of one version.
type TestView struct {
	Problem         Problem
	Version, Number int
	Test            problem.ManifestTest
	TestContent
}

// Test finds a test by its number in a version, which is the current one for 0.
func (a *App) Test(ctx context.Context, actor Actor, problemID string, version, number int) (v TestView, err error) {
	if v.Problem, err = a.staffProblem(ctx, actor, problemID); err != nil {
		return v, err
	}
	v.Version, v.Number = cmp.Or(version, v.Problem.Version), number
	manifest, err := a.store.Read(ctx).Manifest(problemID, v.Version)
	if err != nil {
		return v, err
	}
	if number < 1 || number > len(manifest.Tests) {
		return v, ErrNotFound
	}
	v.Test = manifest.Tests[number-1]
	v.TestContent, err = a.storedContent(v.Problem, v.Test)
	return v, err
}

// OpenTest reads the whole of the test's input, or of its answer.
func (a *App) OpenTest(v TestView, answer bool) (io.ReadCloser, error) {
	if answer {
		return a.files.Open(v.Test.Answer)
	}
	return a.files.Open(v.Test.Input)
}

// WriteTests writes a suite as a zip that DraftTests reads back in the same order.
func (a *App) WriteTests(s Suite, to io.Writer) error {
	archive := zip.NewWriter(to)
	for _, test := range s.Tests {
		folder := "secret"
		if test.Sample {
			folder = "sample"
		}
		name := fmt.Sprintf("%s/%03d-%s", folder, test.Number, test.Name)
		if err := a.addToZip(archive, name+".in", test.Input); err != nil {
			return err
		}
		if err := a.addToZip(archive, name+".ans", test.Answer); err != nil {
			return err
		}
	}
	return archive.Close()
}

func (a *App) addToZip(archive *zip.Writer, name string, hash blob.Hash) error {
	file, err := a.files.Open(hash)
	if err != nil {
		return err
	}
	defer file.Close()
	entry, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: a.now()})
	if err == nil {
		_, err = io.Copy(entry, file)
	}
	return err
}
