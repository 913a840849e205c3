package cluster

import (
	"cmp"
	"encoding/json"
	"fmt"
	"log/slog"
	"slices"

	"judge/internal/base/message"
)

// Protocol numbers the form of everything that passes between a server and its workers. The two work together only if
// their numbers are equal, because JSON that has changed its shape often still decodes, and would give false verdicts.
// Raise it when that JSON, its meaning or the names in NATS change; a test notices a change of shape. An addition
// keeps the number only if each side works rightly with another that lacks it.
const Protocol = 4

// firstProtocol is that of the versions which did not yet state a number.
const firstProtocol = 1

// protocolLabel is the description of the workers' bucket, which is how a worker learns the server's protocol. A server
// of the first protocol leaves the description empty.
const protocolLabel = "judge protocol %d"

func protocolIn(description string) int {
	protocol := firstProtocol
	_, _ = fmt.Sscanf(description, protocolLabel, &protocol) // Any other text leaves the number as it is.
	return protocol
}

// serverMismatch is nil if a worker of this version can work for a server with the given protocol.
func serverMismatch(protocol int) error {
	switch {
	case protocol < Protocol:
		return message.New("cluster.older-server", "Server", protocol, "Worker", Protocol)
	case protocol > Protocol:
		return message.New("cluster.newer-server", "Server", protocol, "Worker", Protocol)
	default:
		return nil
	}
}

// identity is the part of an announcement that every protocol keeps, so that a server can name any worker.
type identity struct {
	Name     string `json:"name"`
	Protocol int    `json:"protocol"`
}

// announcement is a worker's entry in the workers' bucket.
type announcement struct {
	Member
	Protocol int `json:"protocol"`
}

// attendance is who has announced themselves.
type attendance struct {
	members []Member
	// incompatible holds the workers of other versions, by the keys of their entries.
	incompatible map[string]incompatibleWorker
}

type incompatibleWorker struct {
	identity
	announcement []byte
}

// add ignores an entry that no worker could have written.
func (a *attendance) add(key string, value []byte) {
	who := identity{Protocol: firstProtocol}
	if json.Unmarshal(value, &who) != nil {
		return
	}
	var announced announcement
	if who.Protocol != Protocol {
		a.incompatible[key] = incompatibleWorker{identity: who, announcement: value}
	} else if json.Unmarshal(value, &announced) == nil && announced.Jobs > 0 {
		a.members = append(a.members, announced.Member)
	}
}

// refusal tells the operator what is wrong and what to do.
func (w incompatibleWorker) refusal() message.Message {
	id := "cluster.older-worker"
	if w.Protocol > Protocol {
		id = "cluster.newer-worker"
	}
	return message.New(id, "Name", w.Name, "Server", Protocol, "Worker", w.Protocol)
}

// turnAway records the workers of other versions, and logs each when it first appears.
func (d *Dispatcher) turnAway(workers map[string]incompatibleWorker) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	for key, w := range workers {
		if _, known := d.incompatible[key]; !known {
			slog.Error(w.refusal().Error(), "worker", w.Name)
		}
	}
	d.incompatible = workers
}

// TurnedAway has a message for each worker that is there now but gets no jobs, because it is of another version.
// Such a worker is not among the Members.
func (d *Dispatcher) TurnedAway() (refusals []message.Message) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	for _, w := range d.incompatible {
		refusals = append(refusals, w.refusal())
	}
	slices.SortFunc(refusals, func(a, b message.Message) int { return cmp.Compare(a.Error(), b.Error()) })
	return refusals
}
