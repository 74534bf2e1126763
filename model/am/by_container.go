package am

import "yarnsim/model"

// ByContainer remembers what a framework runs in each container of one application. The zero value is ready.
type ByContainer[T any] struct {
	byAttempt [][]*T // and then by the container's number
}

// Set notes what runs in a container. With nil it forgets that.
func (b *ByContainer[T]) Set(c *model.Container, task *T) {
	for len(b.byAttempt) <= int(c.ID.Attempt) {
		b.byAttempt = append(b.byAttempt, nil)
	}
	tasks := &b.byAttempt[c.ID.Attempt]
	for len(*tasks) <= int(c.ID.Number) {
		*tasks = append(*tasks, nil)
	}
	(*tasks)[c.ID.Number] = task
}

// Get returns what runs in a container, or nil.
func (b *ByContainer[T]) Get(c *model.Container) *T {
	if int(c.ID.Attempt) >= len(b.byAttempt) || int(c.ID.Number) >= len(b.byAttempt[c.ID.Attempt]) {
		return nil
	}
	return b.byAttempt[c.ID.Attempt][c.ID.Number]
}

// Take is Get for a container that has ended, and forgets it.
func (b *ByContainer[T]) Take(c *model.Container) *T {
	task := b.Get(c)
	if task != nil {
		b.Set(c, nil)
	}
	return task
}
