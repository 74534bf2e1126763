package capacityconf

import (
	"fmt"
	"slices"
	"strings"

	"yarnsim/internal/hadoopconf/capacityconf/placement"
)

// slack is the rounding error allowed when guarantees are added up.
const slack = 0.001

// Draft reads the leaf that could be created on demand at a path, with any parents that it lacks,
// and leaves the tree as it is.
func (c *Config) Draft(path string) (*Queue, error) {
	var names []string
	var parent *Queue
	for prefix := path; parent == nil; parent = c.Find(prefix) {
		dot := strings.LastIndex(prefix, ".")
		if dot < 0 || dot == len(prefix)-1 {
			return nil, fmt.Errorf("there is no queue %s", path)
		}
		names = append(names, prefix[dot+1:])
		prefix = prefix[:dot]
	}
	static, depth := parent, len(names)
	for ; static.Dynamic; static = static.Parent {
		depth++
	}
	switch {
	case parent.Kind == placement.Managed && len(names) == 1:
	case parent.Kind != placement.Flexible:
		return nil, fmt.Errorf("there is no queue %s, and %s does not create queues on demand: see %s", path, parent.Path, parent.Key(flexible+"enabled"))
	case depth > c.maxDepth(static):
		return nil, fmt.Errorf("%s cannot be created %d levels below %s: see %s", path, depth, static.Path, static.Key(flexible+"maximum-queue-depth"))
	}
	for i, name := range slices.Backward(names) {
		parent = c.draftChild(parent, name, i == 0)
	}
	return parent, c.settings.Err()
}

func (c *Config) draftChild(parent *Queue, name string, leaf bool) *Queue {
	q := c.newQueue(parent, name)
	q.Dynamic = true
	template := "leaf-template."
	if !leaf {
		q.Kind = placement.Flexible
		template = "parent-template."
	}
	if parent.Kind == placement.Managed {
		q.prefixes = []string{Prefix + parent.Path + ".leaf-queue-template.", q.prefixes[0]}
	} else {
		q.prefixes = slices.Concat(q.prefixes, c.templates(parent, template), c.templates(parent, "template."))
	}
	c.read(q)
	return q
}

// templates lists where a parent's template may be set: at its path, then with ever more of the path's end as *.
func (c *Config) templates(parent *Queue, template string) (prefixes []string) {
	parts := strings.Split(parent.Path, ".")
	for wild := range min(len(parts)-1, max(c.maxDepth(parent), 0)) + 1 {
		prefixes = append(prefixes, Prefix+strings.Join(parts, ".")+"."+flexible+template)
		parts[len(parts)-1-wild] = "*"
	}
	return prefixes
}

func (c *Config) maxDepth(q *Queue) int {
	const setting = flexible + "maximum-queue-depth"
	return int(c.settings.Int(q.Key(setting), c.settings.Int(Prefix+setting, 2)))
}

// Create puts a draft into the tree, and returns the queue that was there before and now has a new child.
func (c *Config) Create(draft *Queue, sizes Sizes) (*Queue, error) {
	top := draft
	for c.byPath[top.Parent.Path] == nil {
		top = top.Parent
	}
	parent, limit := top.Parent, flexible+"max-queues"
	if parent.Kind == placement.Managed {
		limit = managed + "max-queues"
	}
	if most := c.settings.Int(parent.Key(limit), 1000); int64(len(parent.Children)) >= most {
		return nil, fmt.Errorf("%s cannot be created, because %s has %d queues already: see %s", draft.Path, parent.Path, most, parent.Key(limit))
	}
	if parent.Kind == placement.Managed {
		for _, share := range draft.Shares {
			share.deactivated = !c.hasRoom(draft, share, sizes)
		}
		if key := parent.Key(managed + "fail-on-exceeding-parent-capacity"); draft.Shares[0].deactivated && c.settings.Bool(key, false) {
			return nil, fmt.Errorf("%s cannot be created, because the capacity of %s is all given out: see %s", draft.Path, parent.Path, key)
		}
	} else if !c.vectors && !parent.allWeightedWith(top) {
		return nil, fmt.Errorf("%s cannot be created, because not all the children of %s have weights as their capacities", draft.Path, parent.Path)
	}
	for q := draft; q != parent; q = q.Parent {
		c.attach(q)
	}
	return parent, nil
}

// allWeightedWith reports whether a parent's children and one more all have weights as their capacities.
func (q *Queue) allWeightedWith(child *Queue) bool {
	allWeighted := func(queues ...*Queue) bool {
		m, mixed := modeOf(q, queues...)
		return m == weighted && !mixed
	}
	// Thousands of children need not be looked at again for each new one.
	if q.childrenWeighted && allWeighted(child) {
		return true
	}
	if !allWeighted(append(slices.Clone(q.Children), child)...) {
		return false
	}
	q.childrenWeighted = true
	return true
}

// hasRoom reports whether a managed parent has enough of its guarantee left for one more child.
func (c *Config) hasRoom(q *Queue, share *Share, sizes Sizes) bool {
	above := q.Parent.Share(share.Label)
	each := share.fraction * above.AbsoluteCapacity
	if q.absolute {
		each = c.Divide(sizes.Cluster, share.ConfiguredMinimum, above.ConfiguredMinimum) * above.AbsoluteCapacity
	}
	var given float32
	for _, sibling := range q.Parent.Children {
		if !sibling.Share(share.Label).deactivated {
			given += each
		}
	}
	return above.AbsoluteCapacity-given+slack >= each
}

// MoveGuarantees moves a managed parent's guarantees from its idle children to the busy ones, which are
// listed in the order in which they are served. It reports whether any moved.
func (c *Config) MoveGuarantees(parent *Queue, busy []*Queue, sizes Sizes) (moved bool) {
	for _, q := range parent.Children {
		for _, share := range q.Shares {
			if !share.deactivated && !slices.Contains(busy, q) {
				share.deactivated = true
				moved = true
			}
		}
	}
	for _, q := range busy {
		for _, share := range q.Shares {
			if share.deactivated && c.hasRoom(q, share, sizes) {
				share.deactivated = false
				moved = true
			}
		}
	}
	return moved
}

// Expires reports whether the queue is one that goes away when it has been idle.
func (q *Queue) Expires() bool {
	return q.isFlexibleChild() && len(q.Children) == 0 && q.config.settings.Bool(q.Key(flexible+"queue-auto-removal.enable"), true)
}

// Remove takes a queue without children out of the tree.
func (c *Config) Remove(q *Queue) {
	same := func(other *Queue) bool { return other == q }
	delete(c.byPath, q.Path)
	c.byName[q.Name] = slices.DeleteFunc(c.byName[q.Name], same)
	q.Parent.Children = slices.DeleteFunc(q.Parent.Children, same)
}
