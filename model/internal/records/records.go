// Package records holds the prefetch records that more than one actor needs.
package records

import (
	"yarnsim/internal/prefetch"
	"yarnsim/model"
)

// A Token leads to the ResourceManager's record of a container.
type Token model.Container

// Fetch implements prefetch.Record.
func (t *Token) Fetch() { prefetch.Whole(t) }

// Follow implements prefetch.Record.
func (t *Token) Follow(q *prefetch.Queue) { q.Offer(t.RM) }
