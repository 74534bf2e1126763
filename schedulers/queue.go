package schedulers

import "yarnsim/model"

// A Queue is a node of the policy's queue tree.
type Queue struct {
	ID     model.QueueID
	Parent *Queue
	// Usage is summed over partitions and over the queues below.
	model.Usage
	Path string

	// These say in which lists of the changeSet it is.
	reconsidered, used, redefined bool
	absent                        model.Resource // of its containers that run on, and that a restart has made the scheduler forget
	unplaced                      model.Resource // what its applications wait for from the placement processor
	guarantee, maximum            model.Resource

	gates           []*gate
	someWantRefused bool         // one of the gates may refuse
	someUserRefused bool         // one of the limitedUsers may be refused
	limitedUsers    []*userGates // those who hold containers here and wait for more, and some who just did
	users           map[string]*User
}

// A User is one user within one leaf queue.
type User struct {
	Name  string
	Queue *Queue
	Index int // among the queue's users, from 0 in the order in which they came

	containers int // reservations too
	waits      []*userGates
}

// NewQueue adds a queue under parent, or the root if that is nil. Paths are whole, such as "root.etl".
func (c *Cluster) NewQueue(parent *Queue, path string) *Queue {
	q := &Queue{ID: model.QueueID(len(c.Queues)), Path: path, Parent: parent, maximum: model.Unbounded()}
	c.Queues = append(c.Queues, q)
	c.queueRedefined(q)
	return q
}

// SetBounds tells reports a queue's guarantee and maximum, summed over partitions. It limits nothing.
func (c *Cluster) SetBounds(q *Queue, guarantee, maximum model.Resource) {
	if q.guarantee != guarantee || q.maximum != maximum {
		q.guarantee, q.maximum = guarantee, maximum
		c.queueRedefined(q)
	}
}

// User returns the record of a user in this leaf, which is made if need be.
func (q *Queue) User(name string) *User {
	if user := q.users[name]; user != nil {
		return user
	}
	if q.users == nil {
		q.users = map[string]*User{}
	}
	user := &User{Name: name, Queue: q, Index: len(q.users)}
	q.users[name] = user
	return user
}
