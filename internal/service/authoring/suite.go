package authoring

import (
	"archive/zip"
	"cmp"
	"context"
	"fmt"
	"io"

	"judge/internal/base/blob"
	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
	"judge/internal/value/problem"
)

const shownVersions = 10

// Suite is a problem's tests, for staff.
type Suite struct {
	Problem problemset.View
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
func (svc *Service) Suite(ctx context.Context, actor access.Actor, problemID string) (s Suite, err error) {
	if s.Problem, err = svc.problems.ForStaff(ctx, actor, problemID); err != nil {
		return s, err
	}
	for i, test := range s.Problem.Manifest.Tests {
		size, err := svc.files.Size(test.Input)
		if err != nil {
			return s, err
		}
		s.Tests = append(s.Tests, ListedTest{ManifestTest: test, Number: i + 1, InputBytes: size})
	}
	q := svc.db.ReadAs(ctx, actor)
	if s.StaleSubmissions, err = q.CountStale(problemID); err != nil {
		return s, err
	}
	s.Versions, err = q.Versions(problemID, shownVersions)
	return s, err
}

// TestView is one test of one version.
type TestView struct {
	Problem         problemset.View
	Version, Number int
	Test            problem.ManifestTest
	// UnitTested means that the test is a case of unit tests, and its input the case's id.
	UnitTested bool
	problemset.TestContent
}

// Test finds a test by its number in a version, which is the current one for 0.
func (svc *Service) Test(ctx context.Context, actor access.Actor, problemID string, version, number int) (v TestView, err error) {
	if v.Problem, err = svc.problems.ForStaff(ctx, actor, problemID); err != nil {
		return v, err
	}
	v.Version, v.Number = cmp.Or(version, v.Problem.Version), number
	manifest, err := svc.db.ReadAs(ctx, actor).Manifest(problemID, v.Version)
	if err != nil {
		return v, err
	}
	if number < 1 || number > len(manifest.Tests) {
		return v, store.ErrNotFound
	}
	v.Test, v.UnitTested = manifest.Tests[number-1], manifest.Lab.UnitTests != nil
	v.TestContent, err = v.Problem.StoredContent(svc.files, v.Test)
	return v, err
}

// OpenTest reads the whole of the test's input, or of its answer.
func (svc *Service) OpenTest(v TestView, answer bool) (io.ReadCloser, error) {
	if answer {
		return svc.files.Open(v.Test.Answer)
	}
	return svc.files.Open(v.Test.Input)
}

// WriteTests writes a suite as a zip that PreviewUploads reads back in the same order.
func (svc *Service) WriteTests(s Suite, to io.Writer) error {
	archive := zip.NewWriter(to)
	for _, test := range s.Tests {
		folder := "secret"
		if test.Sample {
			folder = "sample"
		}
		name := fmt.Sprintf("%s/%03d-%s", folder, test.Number, test.Name)
		if err := svc.addToZip(archive, name+".in", test.Input); err != nil {
			return err
		}
		if err := svc.addToZip(archive, name+".ans", test.Answer); err != nil {
			return err
		}
	}
	return archive.Close()
}

func (svc *Service) addToZip(archive *zip.Writer, name string, hash blob.Hash) error {
	file, err := svc.files.Open(hash)
	if err != nil {
		return err
	}
	defer file.Close()
	entry, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: svc.db.Now()})
	if err == nil {
		_, err = io.Copy(entry, file)
	}
	return err
}
