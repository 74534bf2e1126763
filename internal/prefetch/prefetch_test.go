package prefetch

import (
	"strings"
	"testing"
)

type tree struct {
	name     string
	log      *strings.Builder
	children []*tree
}

func (t *tree) Fetch() {
	Whole(t)
	t.log.WriteString(" fetch " + t.name)
}

func (t *tree) Follow(q *Queue) {
	List(t.children)
	Whole[tree](nil)
	t.log.WriteString(" follow " + t.name)
	for _, child := range t.children {
		if IsNew(q, child) {
			q.Add(child)
		}
	}
}

// All records of one depth must be asked for before any is read, or their waits for memory do not overlap.
func TestRecordsAreFollowedByDepthAndSharedOnesOnce(t *testing.T) {
	var log strings.Builder
	shared := []*tree{{name: "shared", log: &log}}
	var q Queue
	for range 2 { // a queue starts afresh after Drain
		log.Reset()
		q.Add(&tree{"a", &log, shared})
		q.Offer("no record")
		q.Offer(&tree{"b", &log, shared})
		q.Drain()
		if want := " fetch a fetch b follow a fetch shared follow b follow shared"; log.String() != want {
			t.Fatalf("got%s, want%s", log.String(), want)
		}
	}
}
