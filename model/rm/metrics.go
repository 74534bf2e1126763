package rm

import "yarnsim/model"

// Memory returns the cluster's metrics in MB, unless the ResourceManager is down.
func (m *Manager) Memory() (pending, used, total int64, ok bool) {
	return m.books.Queues[0].Pending.Memory, m.books.Held.Memory, m.books.Total.Memory, !m.down
}

// Held returns the memory that containers take of a node, or -1 if the scheduler does not count the node.
func (m *Manager) Held(id model.NodeID) int64 {
	n := m.node(id)
	if n == nil || n.books == nil {
		return -1
	}
	return n.books.Total.Memory - n.books.Free.Memory
}
