package ties

// A Tree is a red-black tree, like Java's TreeSet.
type Tree[T any] struct {
	// Compare is given the new item first. It need not be an order, and must not return 0.
	Compare func(a, b T) int
	root    *branch[T]
}

const (
	left = iota
	right
)

type branch[T any] struct {
	item  T
	below [2]*branch[T]
	red   bool
}

func (b *branch[T]) isRed() bool { return b != nil && b.red }

// Add adds an item.
func (t *Tree[T]) Add(item T) {
	t.root = t.add(t.root, item)
	t.root.red = false
}

// add returns what takes a branch's place once the item is below it.
func (t *Tree[T]) add(b *branch[T], item T) *branch[T] {
	if b == nil {
		return &branch[T]{item: item, red: true}
	}
	side := right
	if t.Compare(item, b.item) < 0 {
		side = left
	}
	other := 1 - side
	child := t.add(b.below[side], item)
	b.below[side] = child
	if !child.red || !child.below[left].isRed() && !child.below[right].isRed() {
		return b
	}
	// Two red branches lie in a row. If the other side is red too, colours alone mend that; otherwise the tree turns.
	b.red = true
	if b.below[other].isRed() {
		child.red = false
		b.below[other].red = false
		return b
	}
	if child.below[other].isRed() {
		b.below[side] = child.lift(other)
	}
	top := b.lift(side)
	top.red = false
	return top
}

// lift puts the branch on one side above this one, and returns it.
func (b *branch[T]) lift(side int) *branch[T] {
	top := b.below[side]
	b.below[side] = top.below[1-side]
	top.below[1-side] = b
	return top
}

// Items lists the items from left to right.
func (t *Tree[T]) Items() []T { return t.root.appendTo(nil) }

func (b *branch[T]) appendTo(items []T) []T {
	if b == nil {
		return items
	}
	return b.below[right].appendTo(append(b.below[left].appendTo(items), b.item))
}
