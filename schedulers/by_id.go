package schedulers

// ByID holds what a policy keeps for each application, node, queue, user or request, by the
// record's ID or Index. It is a slice that grows as needed. The zero value is ready.
type ByID[ID ~int | ~int32, T any] []*T

// Get returns nil if nothing has been set.
func (b ByID[ID, T]) Get(id ID) *T {
	if int(id) < len(b) {
		return b[id]
	}
	return nil
}

// Set keeps a value. With nil it lets go of one, as a policy should when an application is removed.
func (b *ByID[ID, T]) Set(id ID, value *T) {
	for len(*b) <= int(id) {
		*b = append(*b, nil)
	}
	(*b)[id] = value
}
