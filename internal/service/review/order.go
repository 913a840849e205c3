package review

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/singleflight"

	"judge/internal/core/store"
	"judge/internal/judging/winnow"
)

// codeOrder has where each student stands among similar programs, by their id.
type codeOrder map[string]codePlace

type codePlace struct {
	place        int
	submissionID string
}

// fits reports whether the order was made from nine in ten of the rows' programs. It is kept that long, because a new one
// takes seconds in a large class, and shuffles the list under those who are working through it.
func (o codeOrder) fits(rows []Row) bool {
	others := 0
	for _, row := range rows {
		if o[row.userID].submissionID != row.toMark.ID {
			others++
		}
	}
	return 10*others <= len(rows)
}

// placeOf puts a student who is new to the order last.
func (o codeOrder) placeOf(row Row) int {
	if known, has := o[row.userID]; has {
		return known.place
	}
	return len(o)
}

// codeOrders keeps the orders of the tasks that were last marked.
type codeOrders struct {
	kept   *lru.Cache[store.RubricKey, codeOrder]
	making singleflight.Group
}

func newCodeOrders() *codeOrders {
	const tasks = 32
	kept, _ := lru.New[store.RubricKey, codeOrder](tasks) // It refuses only a size below 1.
	return &codeOrders{kept: kept}
}

// sort puts the groups first, the largest at the top, and similar code together within them and after them.
func (c *codeOrders) sort(ctx context.Context, q store.CourseQueries, key store.RubricKey, rows []Row) error {
	order, _ := c.kept.Get(key)
	if !order.fits(rows) {
		// Other requests may be waiting for the same order, so this one's end must not stop it.
		made, err, _ := c.making.Do(fmt.Sprint(key), func() (any, error) { return orderByCode(context.WithoutCancel(ctx), q, rows) })
		if err != nil {
			return err
		}
		order = made.(codeOrder)
		c.kept.Add(key, order)
	}
	slices.SortStableFunc(rows, func(a, b Row) int {
		first, second := cmp.Or(a.Group, &Group{}), cmp.Or(b.Group, &Group{})
		return cmp.Or(second.Size-first.Size, cmp.Compare(first.key, second.key), order.placeOf(a)-order.placeOf(b))
	})
	return nil
}

// orderByCode needs no starter code, since what all the programs have cannot bring any two of them closer than the rest.
func orderByCode(ctx context.Context, q store.CourseQueries, rows []Row) (codeOrder, error) {
	codes := make([]winnow.Code, len(rows))
	for i, row := range rows {
		source, err := q.Source(row.toMark.SourceID)
		if err != nil {
			return nil, err
		}
		codes[i] = winnow.TokeniseSource(source)
	}
	sorted, err := winnow.Order(ctx, codes)
	order := make(codeOrder, len(rows))
	for place, i := range sorted {
		order[rows[i].userID] = codePlace{place, rows[i].toMark.ID}
	}
	return order, err
}
