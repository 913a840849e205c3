package cluster

import (
	"context"
	"encoding/json"
	"fmt"
	"time"
)

// A worker of the first protocol knows nothing of versions, so it would log that it had joined and then stay idle. It
// does log why it cannot decode a message, though, and encoding/json quotes a map's key that should have been a number.
// So the server sends it a message that is no job, with the explanation as such a key.
const (
	reminderID       = "reminder"
	reminderTemplate = `{"job": {"details": {"known": {"tests": {%s: {}}}}}}`
	reminderInterval = time.Minute
)

// remind makes each worker of the first protocol log why it gets no jobs. It must follow reconcile, which has removed
// any job that an older server left in those workers' queues.
func (d *Dispatcher) remind(ctx context.Context, workers map[string]incompatibleWorker) error {
	for key, last := range d.reminded {
		if time.Since(last) > reminderInterval {
			delete(d.reminded, key)
		}
	}
	for key, w := range workers {
		var member Member
		if w.Protocol != firstProtocol || json.Unmarshal(w.announcement, &member) != nil {
			continue
		}
		// A worker moves to another pool when one of its languages fails its self-test.
		queue := workQueue(member.settingsDigest(), false)
		if _, recently := d.reminded[key+queue]; recently {
			continue
		}
		if err := d.ensureWorkQueue(ctx, queue); err != nil {
			return err
		}
		text, _ := json.Marshal("<< " + w.refusal().Error() + " >>") // A string can always be encoded.
		if _, err := d.js.Publish(ctx, jobSubject(queue, reminderID), fmt.Appendf(nil, reminderTemplate, text)); err != nil {
			return err
		}
		d.reminded[key+queue] = time.Now()
	}
	return nil
}
