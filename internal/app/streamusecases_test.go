package app_test

import (
	"judge/internal/base/message"
	"judge/internal/service/gradebook"
)

func init() { moreUseCases = append(moreUseCases, (*twoCourses).streamUseCases) }

func (c *twoCourses) streamUseCases() []useCase {
	return []useCase{
		{name: "Gradebook.Stream", allowed: staff, about: ownCourse, call: func(r request) (any, error) {
			book, err := r.Gradebook.Stream(r.ctx, r.actor, gradebook.Everything)
			if err != nil {
				return nil, err
			}
			table, err := book.Table(message.English)
			check(r.t, err)
			page, err := book.Layout(gradebook.OpenAll).Page(gradebook.Query{Sort: gradebook.ByTotal, Size: 50})
			return []any{table, page}, err
		}},
	}
}
