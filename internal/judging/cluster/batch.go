package cluster

import (
	"bytes"
	"context"
	"encoding/gob"
	"fmt"
	"os"

	"github.com/nats-io/nats.go"

	"judge/internal/base/blob"
)

// A worker asks the server for a batch of small files with a list of hashes. The reply is a list of batchedFile, for as
// many of those hashes, from the first, as fit in one message. Both are in gob, which carries bytes as they are.

const (
	maxBatchFiles = 1024
	// maxBatchBytes keeps a reply from holding up other messages, where NATS allows larger ones.
	maxBatchBytes = 1 << 20
	// batchEntryBytes is more than a hash takes in a request, or a batchedFile beyond its content in a reply.
	batchEntryBytes = 80
)

type batchedFile struct {
	// Included is false for a file that the worker must look for in the object store.
	Included bool
	Content  []byte
}

// batchRoom is how many bytes a request or a reply may hold.
func (l link) batchRoom() int64 { return min(l.MaxPayload(), maxBatchBytes) - headerRoom }

// fitsBatch reports whether a file is small enough to travel in a batch.
func (l link) fitsBatch(size int64) bool { return size <= l.batchRoom()/4 }

func encodeBatch[T any](entries []T) ([]byte, error) {
	var data bytes.Buffer
	err := gob.NewEncoder(&data).Encode(entries)
	return data.Bytes(), err
}

func decodeBatch[T any](data []byte) (entries []T, err error) {
	err = gob.NewDecoder(bytes.NewReader(data)).Decode(&entries)
	return entries, err
}

// answerBatch replies to a worker's request. One that cannot be read gets an empty list.
func (d *Dispatcher) answerBatch(ctx context.Context, m *nats.Msg) {
	hashes, _ := decodeBatch[blob.Hash](m.Data)
	var files []batchedFile
	room := d.batchRoom()
	for _, hash := range hashes {
		var file batchedFile
		if path, size, err := d.locate(ctx, hash); err == nil && d.fitsBatch(size) {
			file.Content, err = os.ReadFile(path)
			file.Included = err == nil
		}
		if room -= int64(len(file.Content)) + batchEntryBytes; room < 0 {
			break
		}
		files = append(files, file)
	}
	if data, err := encodeBatch(files); err == nil {
		_ = m.Respond(data) // The worker gives up waiting, and turns to the object store.
	}
}

// requestBatch gives an entry for each of the first hashes, and for at least one. It fails at once with a server that
// sends no batches.
func requestBatch(ctx context.Context, l link, hashes []blob.Hash) ([]batchedFile, error) {
	request, err := encodeBatch(hashes[:min(len(hashes), max(1, int(l.batchRoom()/batchEntryBytes)))])
	if err != nil {
		return nil, err
	}
	reply, err := transfer(ctx, l, l.batchRoom()*parallelDownloads, func(ctx context.Context) (*nats.Msg, error) {
		return l.RequestWithContext(ctx, batchSubject, request)
	})
	if err != nil {
		return nil, err
	}
	files, err := decodeBatch[batchedFile](reply.Data)
	if err == nil && (len(files) == 0 || len(files) > len(hashes)) {
		err = fmt.Errorf("a request for %d files was answered with %d", len(hashes), len(files))
	}
	return files, err
}
