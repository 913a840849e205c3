package icpc_test

import (
	"bytes"
	"io"
	"testing"

	"judge/internal/app/apptest"
	"judge/internal/blob"
	"judge/internal/bundle"
	"judge/internal/job"
	"judge/internal/message"
	"judge/internal/problem/icpc"
)

func pack(files *blob.Store, p icpc.Package, format icpc.Format) (icpc.Archive, error) {
	return icpc.Pack(icpc.Export{
		ID: "week-3_sum", Title: p.Title, Manifest: p.Manifest, Statement: p.Statement, Format: format,
		Open:    func(hash job.Hash) (io.ReadCloser, error) { return files.Open(hash) },
		ToLaTeX: func(markdown string) (string, message.Message) { return "Converted: " + markdown, message.Message{} },
	})
}

func zipOf(t *testing.T, archive icpc.Archive) *bytes.Reader {
	var written bytes.Buffer
	if err := archive.Write(&written); err != nil {
		t.Fatal(err)
	}
	return bytes.NewReader(written.Bytes())
}

func treeOf(zipped *bytes.Reader) bundle.Tree {
	return apptest.Must(bundle.ZipTree(zipped, zipped.Size()))
}
