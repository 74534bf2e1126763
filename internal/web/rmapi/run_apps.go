package rmapi

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strconv"

	"yarnsim/model"
	"yarnsim/results"
	"yarnsim/sim"
)

// An app is the whole life of an application.
type app struct {
	*results.App
	id         string      // in Hadoop's form, unlike the trace's
	queue      *queue      // its last; nil if none took it
	moves      []move      // in order of time
	containers []container // in order of allocation
	masters    []container // those of them that ran an AM
	demands    [][]demand  // by partition, in order of time
	// quietFrom is when it has ended and holds nothing. From then on its work is final, and needs no counting.
	quietFrom sim.Time
	final     work
}

// A move is the end of an application's stay in a queue.
type move struct {
	time sim.Time
	from *queue
}

type demand struct {
	since sim.Time
	model.Demand
}

type container struct {
	allocated, released sim.Time
	started             sim.Time // after its wait in the node's queue
	size                model.Resource
	node                int32
	attempt, number     int32
	locality            model.Locality
	exit                model.Exit
	isAM, opportunistic bool
}

func (c *container) allocation() sim.Time { return c.allocated }

func (l *loader) addApps() error {
	for _, row := range l.result.Apps {
		a := &app{App: &row, queue: l.queuesByPath[row.Queue], moves: l.movesOf(&row), demands: make([][]demand, len(l.partitions))}
		row.Waits, row.Spans, row.Holdings, row.Asks, row.Episodes, row.Conf = nil, nil, nil, nil, nil, nil // they take most of its memory
		l.traced[row.ID] = a
		if row.Submitted != sim.Never {
			l.apps = append(l.apps, a)
		}
	}
	slices.SortStableFunc(l.apps, func(a, b *app) int { return cmp.Compare(a.Submitted, b.Submitted) })
	l.nameApps()
	return nil
}

// movesOf goes by the holdings, which are cut at each move and name the queue that was left.
func (l *loader) movesOf(row *results.App) (moves []move) {
	for _, h := range row.Holdings {
		if from := l.queuesByPath[h.FormerQueue]; from != nil {
			moves = append(moves, move{h.To, from})
		}
	}
	slices.SortStableFunc(moves, func(a, b move) int { return cmp.Compare(a.time, b.time) })
	return moves
}

// queueAt returns nil for an application that no queue took.
func (a *app) queueAt(now sim.Time) *queue {
	past := upTo(a.moves, now, func(m *move) sim.Time { return m.time })
	if len(past) < len(a.moves) {
		return a.moves[len(past)].from
	}
	return a.queue
}

var appIDForm = regexp.MustCompile(`^application_(\d+)_(\d+)$`)

// normalAppID writes an id as Hadoop does, which reads the two numbers and so takes application_1_7 for application_1_0007.
func normalAppID(id string) (string, bool) {
	parts := appIDForm.FindStringSubmatch(id)
	if parts == nil {
		return "", false
	}
	cluster, clusterErr := strconv.ParseInt(parts[1], 10, 64)
	number, numberErr := strconv.ParseInt(parts[2], 10, 32)
	return appID(cluster, number), clusterErr == nil && numberErr == nil
}

func appID(cluster, number int64) string { return fmt.Sprintf("application_%d_%04d", cluster, number) }

// nameApps keeps the ids that have Hadoop's form, and numbers the other applications in order of submission.
func (l *loader) nameApps() {
	l.appsByID = make(map[string]*app, len(l.apps))
	for _, a := range l.apps {
		if id, ok := normalAppID(a.ID); ok && l.appsByID[id] == nil {
			a.id = a.ID
			l.appsByID[id] = a
		}
	}
	number := int64(0)
	for _, a := range l.apps {
		for a.id == "" {
			number++
			if id := appID(max(0, l.originMs), number); l.appsByID[id] == nil {
				a.id = id
				l.appsByID[id] = a
			}
		}
	}
}

// appOfRow also ends the reading of a long table, once nobody waits for it.
func (l *loader) appOfRow(id string) (*app, error) {
	a := l.traced[id]
	if a == nil {
		return nil, fmt.Errorf("application %q is not in the apps table", id)
	}
	return a, l.ctx.Err()
}

func (l *loader) readContainers() error {
	err := l.result.ReadContainers(l.dir, func(row *results.Container) error {
		a, err := l.appOfRow(row.App)
		if err != nil {
			return err
		}
		a.containers = append(a.containers, container{
			allocated: row.Allocated, released: row.Released, started: row.Allocated + row.Queued,
			size: row.Size, node: l.nodeNumber(row.Node), attempt: int32(row.Attempt), number: int32(row.Number),
			locality: named(row.Locality, model.OffSwitch), exit: named(row.Exit, model.Killed),
			isAM: row.IsAM, opportunistic: row.IsOpportunistic(),
		})
		return nil
	})
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s has no containers table; run it again with --out", l.dir)
	}
	for _, a := range l.apps {
		a.closeContainers(l.summary.End)
	}
	return err
}

// named returns the value up to last that has a name, or else 0.
func named[T interface {
	~uint8
	fmt.Stringer
}](name string, last T) T {
	value := last
	for value > 0 && value.String() != name {
		value--
	}
	return value
}

func (a *app) closeContainers(end sim.Time) {
	a.containers = slices.Clone(a.containers) // without the room to grow
	slices.SortFunc(a.containers, func(x, y container) int {
		return cmp.Or(cmp.Compare(x.allocated, y.allocated), cmp.Compare(x.attempt, y.attempt), cmp.Compare(x.number, y.number))
	})
	a.quietFrom = sim.EndOfTime
	if a.Ended() {
		a.quietFrom = a.Finished
	}
	for i := range a.containers {
		c := &a.containers[i]
		a.final.count(c, end)
		a.quietFrom = max(a.quietFrom, c.released)
		if c.released == sim.Never {
			a.quietFrom = sim.EndOfTime
		}
		if c.isAM {
			a.masters = append(a.masters, *c)
		}
	}
	// The apps table also knows the earlier sizes of a container that was resized.
	a.final.heldMs[0], a.final.heldMs[1] = a.MemoryMBMs, a.VCoreMs
}

func (l *loader) readDemands() error {
	err := l.result.ReadDemands(l.dir, func(row *results.Demand) error {
		a, err := l.appOfRow(row.App)
		if err != nil {
			return err
		}
		p := l.partitionNumber(row.Partition)
		a.demands[p] = append(a.demands[p], demand{row.Time, row.Demand})
		return nil
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	l.hasDemands = true
	return err
}
