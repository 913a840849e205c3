package cluster

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

const (
	// A transfer has transferGrace, and more time for its size. A store that cannot write never answers.
	transferGrace         = 10 * time.Second
	slowestBytesPerSecond = 256 << 10
	// headerRoom is left free in a message of the largest size.
	headerRoom = 1 << 10
)

var (
	errOffline     = errors.New("no connection to NATS")
	errUndecodable = errors.New("the message cannot be decoded")
)

// transfer runs an upload or a download, with a timeout that suits its size. It gives up as soon as the connection is
// lost, which an object store would notice only at the timeout.
func transfer[T any](ctx context.Context, l link, size int64, move func(context.Context) (T, error)) (none T, _ error) {
	ctx, cancel := context.WithTimeout(ctx, transferGrace+time.Duration(size/slowestBytesPerSecond)*time.Second)
	defer cancel()
	var value T
	done, reconnects := make(chan error, 1), l.Stats().Reconnects
	go func() {
		var err error
		value, err = move(ctx)
		done <- err
	}()
	for l.unbrokenSince(reconnects) {
		select {
		case err := <-done:
			return value, err
		case <-ctx.Done():
			return none, ctx.Err()
		case <-time.After(100 * time.Millisecond):
		}
	}
	return none, errOffline
}

// putObject uploads an object, unless the store already has one of that name.
func putObject(ctx context.Context, l link, bucket, name string, content io.Reader, size int64) error {
	store, err := l.js.ObjectStore(ctx, bucket)
	if err != nil {
		return err
	}
	if _, err = store.GetInfo(ctx, name); errors.Is(err, jetstream.ErrObjectNotFound) {
		_, err = transfer(ctx, l, size, func(ctx context.Context) (*jetstream.ObjectInfo, error) {
			return store.Put(ctx, jetstream.ObjectMeta{Name: name}, content)
		})
	}
	return err
}

func findObject(ctx context.Context, l link, bucket, name string) (store jetstream.ObjectStore, size int64, err error) {
	if store, err = l.js.ObjectStore(ctx, bucket); err != nil {
		return nil, 0, err
	}
	info, err := store.GetInfo(ctx, name)
	if err != nil {
		return nil, 0, err
	}
	return store, int64(info.Size), nil
}

func getObject[T any](ctx context.Context, l link, bucket, name string, read func(io.Reader) (T, error)) (none T, _ error) {
	store, size, err := findObject(ctx, l, bucket, name)
	if err != nil {
		return none, err
	}
	// The download may share the link with others.
	return transfer(ctx, l, size*parallelDownloads, func(ctx context.Context) (T, error) {
		object, err := store.Get(ctx, name)
		if err != nil {
			return none, err
		}
		defer object.Close()
		return read(object)
	})
}

// send publishes a value as JSON. If that is too large for a message, it goes into the object store, and the message
// carries its name.
func send[T any](ctx context.Context, l link, subject string, value T) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	m := nats.NewMsg(subject)
	switch {
	case !l.IsConnected():
		return errOffline
	case int64(len(data))+headerRoom <= l.MaxPayload():
		m.Data = data
	default:
		m.Header.Set(largeMessageHeader, rand.Text())
		if err := putObject(ctx, l, largeMessagesBucket, m.Header.Get(largeMessageHeader), bytes.NewReader(data), int64(len(data))); err != nil {
			return err
		}
	}
	_, err = l.js.PublishMsg(ctx, m)
	return err
}

func receive[T any](ctx context.Context, l link, m jetstream.Msg) (value T, err error) {
	data := m.Data()
	if name := m.Headers().Get(largeMessageHeader); name != "" {
		if data, err = getObject(ctx, l, largeMessagesBucket, name, io.ReadAll); err != nil {
			return value, err
		}
	}
	if err := json.Unmarshal(data, &value); err != nil {
		return value, fmt.Errorf("%w: %w", errUndecodable, err)
	}
	return value, nil
}
