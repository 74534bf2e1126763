package capacity

import (
	"math/rand/v2"
	"slices"
	"testing"

	"yarnsim/schedulers"
)

func TestTheChildIndexIsTheChildrenThatAskInSortedOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	var x childIndex
	var children []*queuePartition
	for i := range 20 {
		order := queueOrder{accessible: i%7 > 0, guaranteed: i%5 > 0, priority: random.IntN(3), bySize: i}
		children = append(children, &queuePartition{order: order, accessible: order.accessible})
	}
	for step := range 5000 {
		child := children[random.IntN(len(children))]
		if random.IntN(3) > 0 {
			x.setUsedCapacity(child, float32(random.IntN(8))/4)
		} else if child.accessible {
			child.requests = 1 - child.requests
			x.update(child)
		}
		want := slices.DeleteFunc(slices.Clone(children), func(p *queuePartition) bool { return !p.asks() })
		slices.SortFunc(want, compareQueues)
		if !slices.Equal(x.queues, want) {
			t.Fatalf("the index differs from the sorted children at step %d", step)
		}
	}
}

func TestTheAppIndexIsTheApplicationsThatAskInSortedOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 0))
	x := appIndex{compare: compareFifo}
	var apps []*app
	for step := range 5000 {
		switch i := random.IntN(len(apps) + 3); {
		case i >= len(apps):
			a := &app{Attempt: &schedulers.Attempt{Requests: make([]*schedulers.Request, random.IntN(2))}, priority: random.Int32N(3), sequence: step}
			apps = append(apps, a)
			x.add(a)
		case random.IntN(4) == 0:
			x.remove(apps[i])
			apps = slices.Delete(apps, i, i+1)
		default:
			apps[i].Requests = make([]*schedulers.Request, random.IntN(2))
			x.setAsking(apps[i], len(apps[i].Requests) > 0)
		}
		all := slices.SortedFunc(slices.Values(apps), compareFifo)
		asking := slices.DeleteFunc(slices.Clone(all), func(a *app) bool { return len(a.Requests) == 0 })
		if !slices.Equal(x.all, all) || !slices.Equal(x.asking, asking) {
			t.Fatalf("the index differs from the sorted applications at step %d", step)
		}
	}
}

// amLimits stands for a leaf's two limits on AMs.
type amLimits struct {
	queue, perUser int64
	used           map[*user]int64
	activated      []*app
	tried          int
}

func (l *amLimits) try(a *app) activation {
	l.tried++
	switch size := a.am.Size.Memory; {
	case size > l.queue:
		return overQueueAMLimit
	case l.used[a.user]+size > l.perUser:
		return overUserAMLimit
	default:
		l.queue -= size
		l.used[a.user] += size
		l.activated = append(l.activated, a)
		return activated
	}
}

func TestThePendingIndexActivatesWhatTryingEveryApplicationWould(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 0))
	users := []*user{{}, {}, {}}
	var x pendingIndex
	for step := range 2000 {
		for i := range random.IntN(5) {
			am := schedulers.Demand{Size: resource{Memory: 1 + random.Int64N(3)}}
			x.add(&app{Attempt: &schedulers.Attempt{}, user: users[random.IntN(3)], am: am, priority: random.Int32N(2), sequence: 5*step + i})
		}
		if len(x.apps) > 0 && random.IntN(2) == 0 {
			x.remove(x.apps[random.IntN(len(x.apps))])
		}
		indexed := amLimits{queue: random.Int64N(10), perUser: random.Int64N(6), used: map[*user]int64{}}
		plain := amLimits{queue: indexed.queue, perUser: indexed.perUser, used: map[*user]int64{}}
		left := slices.DeleteFunc(slices.Clone(x.apps), func(a *app) bool { return plain.try(a) == activated })
		x.search(indexed.try)
		if !slices.Equal(indexed.activated, plain.activated) || !slices.Equal(x.apps, left) {
			t.Fatalf("the index activates other applications at step %d", step)
		}
		if refused := indexed.tried - len(indexed.activated); refused > 3*len(users) {
			t.Fatalf("%d applications were tried in vain at step %d, which is more than one of each kind", refused, step)
		}
	}
}
