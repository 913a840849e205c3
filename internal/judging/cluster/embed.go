package cluster

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"strconv"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"judge/internal/base/message"
)

const startTimeout = 30 * time.Second

// Embedded is a NATS server within this process.
type Embedded struct {
	server *server.Server
	config Config
	dir    string
}

// Embed starts a NATS server that admits whoever has the token, over TLS if the config has a certificate. It keeps its
// files in dir, which is emptied now and by Close.
func Embed(address, dir string, config Config) (*Embedded, error) {
	host, portText, splitErr := net.SplitHostPort(address)
	port, err := strconv.ParseUint(portText, 10, 16)
	if err = cmp.Or(splitErr, err); err != nil {
		return nil, message.New("cluster.cannot-listen", "Address", address, "Cause", err)
	}
	options := &server.Options{
		Host: host, Port: cmp.Or(int(port), server.RANDOM_PORT), Authorization: config.Token, NoSigs: true, JetStream: true, StoreDir: dir,
	}
	if config.Certificate != "" {
		if options.TLSConfig, err = server.GenTLSConfig(&server.TLSConfigOpts{CertFile: config.Certificate, KeyFile: config.Key}); err != nil {
			return nil, message.New("cluster.bad-certificate", "Cause", err)
		}
	}
	started, err := server.NewServer(options)
	if err := errors.Join(err, os.RemoveAll(dir)); err != nil {
		return nil, err
	}
	log := natsLog{fatal: make(chan string, 1)}
	started.SetLogger(log, false, false)
	e := &Embedded{server: started, dir: dir, config: Config{Token: config.Token, inProcess: started}}
	started.Start()
	select {
	case cause := <-log.fatal:
		e.Close()
		return nil, message.New("cluster.cannot-listen", "Address", address, "Cause", cause)
	default:
	}
	if !started.ReadyForConnections(startTimeout) {
		e.Close()
		return nil, errors.New("the embedded NATS server did not start")
	}
	return e, nil
}

// Config is for connecting from within the process.
func (e *Embedded) Config() Config { return e.config }

// Addr is the address that the server listens on.
func (e *Embedded) Addr() *net.TCPAddr { return e.server.Addr().(*net.TCPAddr) }

// Close stops the server and removes its files.
func (e *Embedded) Close() {
	e.server.Shutdown()
	e.server.WaitForShutdown()
	_ = os.RemoveAll(e.dir) // The next start tries again.
}

// natsLog passes on what an operator can act on.
type natsLog struct{ fatal chan string }

func (natsLog) Noticef(string, ...any) {}
func (natsLog) Debugf(string, ...any)  {}
func (natsLog) Tracef(string, ...any)  {}

func (natsLog) Warnf(format string, args ...any) { slog.Debug("NATS: " + fmt.Sprintf(format, args...)) }

func (natsLog) Errorf(format string, args ...any) { slog.Warn("NATS: " + fmt.Sprintf(format, args...)) }

func (l natsLog) Fatalf(format string, args ...any) {
	select {
	case l.fatal <- fmt.Sprintf(format, args...):
	default:
	}
}
