package capacity

import "slices"

// An appIndex holds a leaf's active applications in order, and lists again those that ask for something,
// so that an offer need not visit the others. An application's order may change only while it is not held.
type appIndex struct {
	all, asking []*app
	compare     func(a, b *app) int
	// joined counts the times that an application has entered the list of those that ask.
	joined uint64
}

func (x *appIndex) sortBy(compare func(a, b *app) int) {
	x.compare = compare
	slices.SortFunc(x.all, compare)
	slices.SortFunc(x.asking, compare)
}

func (x *appIndex) add(a *app) {
	x.all = insertSorted(x.all, a, x.compare)
	x.setAsking(a, len(a.Requests) > 0)
}

func (x *appIndex) remove(a *app) {
	x.setAsking(a, false)
	x.all = removeSorted(x.all, a, x.compare)
}

func (x *appIndex) setAsking(a *app, asking bool) {
	if asking == a.listedAsAsking {
		return
	}
	a.listedAsAsking = asking
	if asking {
		x.asking = insertSorted(x.asking, a, x.compare)
		x.joined++
	} else {
		x.asking = removeSorted(x.asking, a, x.compare)
	}
}

func insertSorted(list []*app, a *app, compare func(a, b *app) int) []*app {
	i, _ := slices.BinarySearchFunc(list, a, compare)
	return slices.Insert(list, i, a)
}

func removeSorted(list []*app, a *app, compare func(a, b *app) int) []*app {
	i, _ := slices.BinarySearchFunc(list, a, compare)
	for list[i] != a { // what an attempt has left behind can tie with it
		i++
	}
	return slices.Delete(list, i, i+1)
}
