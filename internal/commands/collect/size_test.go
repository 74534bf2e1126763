package collect

import (
	"fmt"
	"math/rand/v2"
	"os"
	"testing"
	"time"
)

// busyCluster has 400 nodes and about 100 live applications, of which 10,000 a day end. Each changes at every poll.
func busyCluster(t *testing.T, lasts time.Duration) *cluster {
	random := rand.New(rand.NewPCG(1, 1))
	c := newCluster(t)
	for start := time.Duration(0); start < lasts; start += 8640 * time.Millisecond {
		j := job{name: fmt.Sprintf("HIVE-%016x%016x", random.Uint64(), random.Uint64()), queue: "a", start: start + time.Duration(random.IntN(8000))*time.Millisecond}
		for range 1 + random.IntN(57) {
			j.phases = append(j.phases, phase{30 * time.Second, random.Int64N(400), random.Int64N(2) * random.Int64N(400)})
		}
		c.jobs = append(c.jobs, j)
	}
	c.nodes = nil
	for i := range 400 {
		c.nodes = append(c.nodes, node(fmt.Sprintf("ip-10-0-%d-%d.internal.example", i, random.IntN(256)), "RUNNING", 131072))
	}
	return c
}

func TestAnHourOfABusyClusterIsSmall(t *testing.T) {
	c := busyCluster(t, 130*minute)
	c.advance(70 * minute) // on the hour
	c.collectUntil(130*minute - time.Second)
	info, err := os.Stat(c.segments()[0].Path)
	must(t, err)
	t.Logf("%d polls take %d bytes, which is %d MiB a day", len(c.polls()), info.Size(), 24*info.Size()>>20)
	if 24*info.Size() > 32<<20 {
		t.Error("docs/collecting.md promises less")
	}
}
