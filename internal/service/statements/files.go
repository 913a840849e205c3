package statements

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/base/shorttext"
	"judge/internal/base/textfile"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/format/bundle"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

// MaxFileBytes bounds a picture or an attachment that is uploaded by itself.
const MaxFileBytes = 8 << 20

// File opens one of a statement's pictures or attachments.
func (svc *Service) File(ctx context.Context, actor access.Actor, problemID, name string) (*os.File, error) {
	p, err := svc.problems.ForMember(ctx, actor, problemID)
	if err != nil {
		return nil, err
	}
	s, err := svc.Current(ctx, p)
	if err != nil {
		return nil, err
	}
	return svc.openNamed(slices.Concat(s.Files, s.Attachments), name)
}

// UnpublishedFile is File for a statement that only staff can see. which is the number of an earlier
// revision, or the key of a preview's PendingFiles.
func (svc *Service) UnpublishedFile(ctx context.Context, actor access.Actor, problemID, which, name string) (*os.File, error) {
	if _, err := svc.problems.ForStaff(ctx, actor, problemID); err != nil {
		return nil, err
	}
	if number, err := strconv.Atoi(which); err == nil {
		_, s, err := svc.Revision(ctx, actor, problemID, number)
		if err != nil {
			return nil, err
		}
		return svc.openNamed(slices.Concat(s.Files, s.Attachments), name)
	}
	pending, _ := svc.PendingFiles(actor, blob.Hash(which), nil)
	if file, err := svc.openNamed(pending.Files, name); !errors.Is(err, store.ErrNotFound) {
		return file, err
	}
	return svc.File(ctx, actor, problemID, name)
}

func (svc *Service) openNamed(files []blob.File, name string) (*os.File, error) {
	if at := slices.IndexFunc(files, func(f blob.File) bool { return f.Path == name }); at >= 0 {
		return svc.files.Open(files[at].Hash)
	}
	return nil, store.ErrNotFound
}

// PendingFiles were uploaded for a statement that is not saved yet. A form cannot carry files from the preview to the
// save, so it carries Key, the hash of their list. No row refers to them, so they are removed after blob.Grace.
type PendingFiles struct {
	Key   blob.Hash
	Files []blob.File
}

// PendingFiles gives those under the key, which may be empty, together with the uploads. If an upload is refused,
// the result is still the earlier files.
func (svc *Service) PendingFiles(actor access.Actor, key blob.Hash, uploads []bundle.Upload) (pending PendingFiles, err error) {
	if err := actor.MustTeach(); err != nil {
		return pending, err
	}
	if key != "" {
		const maxListBytes = 1 << 20
		list, err := svc.files.Head(key, maxListBytes)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return pending, err
		}
		gone := func(file blob.File) bool { return svc.files.Renew(file.Hash) != nil }
		if json.Unmarshal(list, &pending.Files) != nil || slices.ContainsFunc(pending.Files, gone) {
			return PendingFiles{}, message.New("statement.pending-lost")
		}
		pending.Key = key
	}
	added, err := svc.storeStatementFiles(uploads)
	if err != nil || len(added) == 0 {
		return pending, err
	}
	files := append(withoutPaths(pending.Files, pathsOf(added)), added...)
	list, err := json.Marshal(files)
	if err == nil {
		key, err = svc.files.Put(list)
	}
	if err != nil {
		return pending, err
	}
	return PendingFiles{Key: key, Files: files}, nil
}

func (svc *Service) storeStatementFiles(uploads []bundle.Upload) (files []blob.File, err error) {
	if len(uploads) > 2*problem.MaxStatementFiles {
		return nil, message.New("statement.too-many-files", "Limit", problem.MaxStatementFiles)
	}
	for _, upload := range uploads {
		name := strings.TrimLeft(textfile.Printable([]byte(path.Base(bundle.CleanName(upload.Name)))), ".-")
		if upload.Size > MaxFileBytes || name == "" || len(name) > program.MaxFileNameBytes {
			return nil, message.New("statement.bad-file", "Name", shorttext.Brief([]byte(upload.Name)), "LimitMiB", MaxFileBytes>>20)
		}
		if slices.Contains(pathsOf(files), name) {
			return nil, message.New("statement.file-twice", "Name", name)
		}
		files = append(files, blob.File{Path: name})
	}
	for i := 0; i < len(files) && err == nil; i++ {
		files[i].Hash, err = svc.files.Copy(io.NewSectionReader(uploads[i].Content, 0, uploads[i].Size))
	}
	return files, err
}

func pathsOf(files []blob.File) (paths []string) {
	for _, file := range files {
		paths = append(paths, file.Path)
	}
	return paths
}

func withoutPaths(files []blob.File, paths []string) []blob.File {
	return slices.DeleteFunc(slices.Clone(files), func(f blob.File) bool { return slices.Contains(paths, f.Path) })
}

// withFiles adds files to a statement: images as pictures, and the rest as attachments. A new file replaces one of the
// same name.
func withFiles(s problem.Statement, added []blob.File, removed []string) problem.Statement {
	gone := append(pathsOf(added), removed...)
	s.Files, s.Attachments = withoutPaths(s.Files, gone), withoutPaths(s.Attachments, gone)
	s.Texts = slices.DeleteFunc(slices.Clone(s.Texts), func(t problem.StatementText) bool {
		return t.Format == problem.PDF && slices.Contains(removed, t.Source)
	})
	for _, file := range added {
		if problem.IsImage(file.Path) || slices.ContainsFunc(s.Texts, func(t problem.StatementText) bool { return t.Format == problem.PDF && t.Source == file.Path }) {
			s.Files = append(s.Files, file)
		} else {
			s.Attachments = append(s.Attachments, file)
		}
	}
	return s
}
