package main

import (
	"bytes"
	"net"
	"sync"
	"time"
)

// relay passes each connection that a listener accepts on to the target, and delays all data by the same time in each
// direction, as a long link does. It needs no netem in the kernel. TCP's own acknowledgements are not delayed.
// Closing the listener stops it, and a connection ends when either side ends it.
func relay(listener net.Listener, target string, delay time.Duration) {
	for {
		near, err := listener.Accept()
		if err != nil {
			return
		}
		go func() {
			defer near.Close()
			far, err := net.Dial("tcp", target)
			if err != nil {
				return
			}
			var directions sync.WaitGroup
			directions.Go(func() { copyDelayed(near, far, delay) })
			directions.Go(func() { copyDelayed(far, near, delay) })
			directions.Wait()
		}()
	}
}

// copyDelayed closes to once from has ended.
func copyDelayed(to, from net.Conn, delay time.Duration) {
	const chunkBytes, chunksInFlight = 64 << 10, 256
	type chunk struct {
		data []byte
		due  time.Time
	}
	inFlight := make(chan chunk, chunksInFlight)
	go func() {
		defer close(inFlight)
		for buffer := make([]byte, chunkBytes); ; {
			n, err := from.Read(buffer)
			if err != nil {
				return
			}
			inFlight <- chunk{bytes.Clone(buffer[:n]), time.Now().Add(delay)}
		}
	}()
	defer to.Close()
	for c := range inFlight {
		time.Sleep(time.Until(c.due))
		_, _ = to.Write(c.data) // The other direction notices a broken connection, and closes from.
	}
}
