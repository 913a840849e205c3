package lti

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/service/lti/protocol"
)

const (
	// syncEvery is how often a course's roster and columns are read, and syncRetry how soon after a failure.
	syncEvery, syncRetry = time.Hour, 10 * time.Minute
	// MaxMembers is the most that a roster may have: 10,000 students, with room for their staff and observers.
	MaxMembers = 20_000
	// membersAtOnce is how many are stored in one transaction, for which submissions have to wait.
	membersAtOnce = 1000
	// fewLeavers may always be deactivated at once, however small the class.
	fewLeavers = 3
)

// soon is a time that has always passed.
var soon = time.UnixMilli(1)

func earliest(times ...time.Time) time.Time { return slices.MinFunc(times, time.Time.Compare) }

func (svc *Service) updateConnection(ctx context.Context, courseID int64, change func(*store.Connection)) error {
	return svc.db.Write(ctx, func(q store.Queries) error { return updateConnection(q.In(courseID), change) })
}

func updateConnection(q store.CourseQueries, change func(*store.Connection)) error {
	c, err := q.Connection()
	if err != nil {
		return err
	}
	change(&c)
	return q.SaveConnection(c)
}

// remote is a connected course's side of its platform.
type remote struct {
	store.Connection
	platform store.Platform
	services protocol.Services
}

func (svc *Service) remoteOf(ctx context.Context, c store.Connection) (remote, error) {
	platform, platformErr := svc.db.Read(ctx).Platform(c.PlatformID)
	key, err := svc.signingKey(ctx)
	return remote{c, platform, protocol.Services{Client: svc.client, Registration: registrationOf(platform), Key: key, Scopes: c.Scopes}}, cmp.Or(platformErr, err)
}

// writeTo is for what a platform has answered. It gives store.ErrNotFound if the course has been disconnected meanwhile.
func (svc *Service) writeTo(ctx context.Context, r remote, change func(store.CourseQueries) error) error {
	return svc.db.WriteAs(ctx, access.OperatorIn(r.CourseID), func(q store.CourseQueries) error {
		if c, err := q.Connection(); err != nil || c.Context != r.Context {
			return cmp.Or(err, store.ErrNotFound)
		}
		return change(q)
	})
}

// sync reads the roster and the columns. Its error has been stored as the connection's Failure.
func (svc *Service) sync(ctx context.Context, r remote) error {
	err := svc.syncMembers(ctx, r)
	// One wait for a platform that does not answer is enough.
	if failure, failed := errors.AsType[protocol.Failure](err); !failed || !failure.Silent {
		err = cmp.Or(err, svc.syncLineItems(ctx, r))
	}
	failure, told := errors.AsType[message.Message](err)
	if ctx.Err() != nil {
		return ctx.Err()
	} else if err != nil && !told {
		failure = message.New("error.internal")
	}
	return cmp.Or(svc.updateConnection(ctx, r.CourseID, func(c *store.Connection) {
		next := svc.db.Now().Add(syncRetry)
		if c.Failure = failure; err == nil {
			c.SyncedAt, next = svc.db.Now(), svc.db.Now().Add(syncEvery)
		}
		// A launch may have asked for another reading during this one.
		if !c.SyncAt.Equal(r.SyncAt) || c.MembersURL != r.MembersURL {
			next = earliest(next, c.SyncAt)
		}
		c.SyncAt = next
	}), err)
}

func (svc *Service) syncMembers(ctx context.Context, r remote) error {
	if r.MembersURL == "" {
		return nil
	}
	// Someone who first launches while the roster is on its way is not among these, and so is not taken to have left.
	earlier, err := svc.db.Read(ctx).In(r.CourseID).ActiveMembers()
	if err != nil {
		return err
	}
	listed, err := r.services.Members(ctx, r.MembersURL, MaxMembers)
	if err != nil {
		return err
	}
	listed = slices.DeleteFunc(listed, func(p protocol.Person) bool { return !p.Active() || p.Role() == protocol.NoRole })
	leavers, doubt := leaversAmong(earlier, listed)
	for batch := range slices.Chunk(newsAmong(earlier, listed), membersAtOnce) {
		if err := svc.writeTo(ctx, r, func(q store.CourseQueries) error {
			return svc.directory(q.Queries, r.platform).recordAllListed(q, batch)
		}); err != nil {
			return err
		}
	}
	return cmp.Or(svc.writeTo(ctx, r, func(q store.CourseQueries) (err error) {
		people := svc.directory(q.Queries, r.platform)
		for i := 0; i < len(leavers) && err == nil; i++ {
			_, err = people.record(q, leavers[i])
		}
		return err
	}), doubt)
}

// newsAmong leaves out those whom a roster lists just as they are known.
func newsAmong(members []store.Member, listed []protocol.Person) []protocol.Person {
	known := make(map[string]store.Role, len(members))
	for _, m := range members {
		if m.Role == m.ListedAs {
			known[m.Subject] = m.Role
		}
	}
	return slices.DeleteFunc(listed, func(p protocol.Person) bool { return known[string(p.Subject)] == roles[p.Role()] })
}

// leaversAmong gives the members that a roster no longer has, as inactive. It doubts a roster that lacks most of the
// class, as one does once the platform has concluded its course, and then gives none.
func leaversAmong(members []store.Member, listed []protocol.Person) (leavers []store.Member, doubt error) {
	present := make(map[string]bool, len(listed))
	for _, person := range listed {
		present[string(person.Subject)] = true
	}
	for _, m := range members {
		if !present[m.Subject] {
			m.Active = false
			leavers = append(leavers, m)
		}
	}
	if len(leavers) > max(fewLeavers, len(members)/2) || len(listed) == 0 && len(members) > 0 {
		return nil, message.New("lms.many-left", "Left", len(leavers), "All", len(members))
	}
	return leavers, nil
}

func (d *directory) recordAllListed(q store.CourseQueries, listed []protocol.Person) error {
	added := 0
	for _, person := range listed {
		if isNew, err := d.recordListed(q, person); err != nil {
			return err
		} else if isNew {
			added++
		}
	}
	if added == 0 {
		return nil
	}
	return d.log(q, message.New("log.lms-roster", "Count", added))
}

// recordListed leaves someone who must be asked about their account until their first launch.
func (d *directory) recordListed(q store.CourseQueries, person protocol.Person) (added bool, err error) {
	own, matched, err := d.accountOf(person)
	if errors.Is(err, errMustAsk) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	said := store.Member{Subject: string(person.Subject), UserID: own.ID, Role: roles[person.Role()], ListedAs: roles[person.Role()], Active: true}
	before, err := q.Member(own.ID)
	switch known, err := store.Found(err); {
	case err != nil, known && matched && before.Subject != said.Subject:
		// Two of the platform's people match one account. It stays the first one's until either launches.
		return false, err
	case before.Active && person.MayUnderstate() && !outranks(before.ListedAs, said.Role):
		said.Role = before.Role
	}
	return d.record(q, said)
}

// syncLineItems learns of the columns that links have made, and forgets those that have been deleted.
func (svc *Service) syncLineItems(ctx context.Context, r remote) error {
	if r.LineItemsURL == "" || !protocol.MayReadLineItems(r.Scopes) {
		return nil
	}
	known, err := svc.db.Read(ctx).In(r.CourseID).LineItems()
	if err != nil {
		return err
	}
	listed, err := r.services.LineItems(ctx, r.LineItemsURL)
	if err != nil {
		return err
	}
	gone := slices.DeleteFunc(slices.Clone(known), func(item store.LineItem) bool {
		if slices.ContainsFunc(listed, func(l protocol.LineItem) bool { return l.URL == item.URL }) {
			return true
		}
		// A platform may list a column under another address than its launches give, or not at all.
		failure, _ := errors.AsType[protocol.Failure](r.services.FindLineItem(ctx, item.URL))
		return !failure.Gone()
	})
	return svc.writeTo(ctx, r, func(q store.CourseQueries) error {
		assignments, err := q.Assignments()
		for _, item := range listed {
			// A known column follows its link, which may have been pointed at another assignment since the column was made.
			isNew := !slices.ContainsFunc(known, func(k store.LineItem) bool { return k.URL == item.URL })
			if id := assignmentFor(assignments, nil, string(item.ResourceID), item.URL, string(item.Label)); isNew && id != "" && protocol.CheckURL(item.URL) == nil {
				err = errors.Join(err, q.SaveLineItem(id, item.URL))
			}
		}
		for _, item := range gone {
			err = errors.Join(err, q.DeleteLineItem(item.ID))
		}
		return err
	})
}
