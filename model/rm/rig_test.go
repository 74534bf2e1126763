package rm_test

import (
	"fmt"
	"testing"

	"yarnsim/model"
	"yarnsim/model/nm"
	"yarnsim/model/rm"
	"yarnsim/schedulers"
	"yarnsim/schedulers/fifo"
	"yarnsim/sim"
)

// A site is a clock and some NodeManagers, on which a test starts one ResourceManager or several.
type site struct {
	t        *testing.T
	clock    *sim.Clock
	config   *model.Config
	nodes    *nm.NodeManagers
	clusters []*cluster
	apps     model.AppID
}

// A cluster is a ResourceManager under FIFO, and what it has told its observer.
type cluster struct {
	*site
	*rm.ResourceManager
	model.NopObserver
	nodeIDs []model.NodeID
	left    map[model.NodeID]sim.Time // when each node last left the scheduler
	exits   []model.ContainerReport
	reports map[model.AppID]model.AppReport
}

// newSite takes keys and values of yarn-site.xml in turns.
func newSite(t *testing.T, keysAndValues ...string) *site {
	s := &site{t: t, clock: sim.NewClock(), config: &model.Config{Site: model.Properties{}}}
	for i := 0; i < len(keysAndValues); i += 2 {
		s.config.Site[keysAndValues[i]] = model.Property{Value: keysAndValues[i+1]}
	}
	s.nodes = nm.New(s.clock, model.NewSettings(s.config.Site), false)
	return s
}

// start returns one ResourceManager with nodes of 8 GiB, which heartbeat at each whole second.
func start(t *testing.T, nodes int, keysAndValues ...string) *cluster {
	return newSite(t, keysAndValues...).addCluster(nodes)
}

func (s *site) addCluster(nodes int) *cluster {
	c := &cluster{site: s, left: map[model.NodeID]sim.Time{}, reports: map[model.AppID]model.AppReport{}}
	settings := model.NewSettings(s.config.Site)
	var err error
	c.ResourceManager, err = rm.New(&schedulers.Cluster{Clock: s.clock, Config: s.config, Settings: settings, Topology: model.NewTopology(nil)}, fifo.New, s.nodes, c)
	if err != nil {
		s.t.Fatal(err)
	}
	for range nodes {
		id := s.nodes.Add(model.NodeSpec{Name: fmt.Sprint("n", s.nodes.Len()+1), Capacity: model.Resource{Memory: 8 << 10, VCores: 8}}, c.Tracker)
		s.nodes.Start(id, 0)
		c.nodeIDs = append(c.nodeIDs, id)
	}
	s.clusters = append(s.clusters, c)
	return c
}

func (s *site) runUntil(end sim.Time) {
	s.t.Helper()
	for s.clock.Step(end) {
		for _, c := range s.clusters {
			c.Settle()
			if err := c.CheckInvariants(); err != nil {
				s.t.Fatal(err)
			}
		}
	}
	s.clock.SkipTo(end)
}

func (s *site) runFor(span sim.Time) { s.t.Helper(); s.runUntil(s.clock.Now() + span) }

func (c *cluster) NodeChanged(now sim.Time, node *model.NodeReport) {
	if !node.Active {
		c.left[node.ID] = now
	}
}

func (c *cluster) ContainerEnded(report *model.ContainerReport) { c.exits = append(c.exits, *report) }
func (c *cluster) AppEnded(report *model.AppReport)             { c.reports[report.ID] = *report }

// A master is an application whose ApplicationMaster registers at its launch, and then does what the test says.
type master struct {
	cluster  *cluster
	id       model.AppID
	own      *model.Container // of its latest attempt
	beat     *sim.Pulse
	request  model.AllocateRequest
	granted  []*model.Container
	finished []model.ContainerStatus
}

// submit returns once the ApplicationMaster runs.
func (c *cluster) submit() *master {
	c.t.Helper()
	m := &master{cluster: c, id: c.apps}
	c.apps++
	c.Clients.Submit(&model.Submission{App: m.id, AMSize: gib(1), NewMaster: func(*model.Container) model.Process { return m }})
	c.runFor(2 * sim.Second)
	if m.own == nil {
		c.t.Fatal("the ApplicationMaster has not been launched")
	}
	return m
}

func gib(memory int64) model.Resource { return model.Resource{Memory: memory << 10, VCores: 1} }

// acquire asks for containers of 1 GiB, and returns them when it has heard of them all.
func (m *master) acquire(count int) []*model.Container {
	m.cluster.t.Helper()
	m.granted = nil
	m.request.Asks = []model.Ask{{Priority: 1, Count: int32(count), Size: gib(1)}}
	m.beat.Wake()
	m.cluster.runFor(3 * sim.Second)
	if len(m.granted) != count {
		m.cluster.t.Fatalf("%d containers are granted, and %d were asked for", len(m.granted), count)
	}
	return m.granted
}

func (m *master) release(c *model.Container) {
	m.request.Release = append(m.request.Release, c)
	m.beat.Wake()
	m.cluster.runFor(2 * sim.Second)
}

func (m *master) Launched(c *model.Container) {
	clock := m.cluster.clock
	m.own = c
	m.beat = &sim.Pulse{}
	m.beat.Init(clock, model.MasterStep, 2*uint64(m.id)+1, sim.Second, false, m)
	clock.At(clock.Now(), model.MasterStep, 2*uint64(m.id), func() { m.cluster.Masters.RegisterMaster(c.ID.AttemptID, m.beat, m) })
}

// Fire is a heartbeat.
func (m *master) Fire() {
	request := m.request
	request.Attempt = m.own.ID.AttemptID
	m.request = model.AllocateRequest{}
	m.cluster.Masters.Allocate(&request, m)
}

func (m *master) Allocated(response *model.AllocateResponse) {
	m.granted = append(m.granted, response.Allocated...)
	m.finished = append(m.finished, response.Completed...)
}

func (m *master) Registered(*model.RegisterResponse) {
	m.beat.Start(m.cluster.clock.Now() + sim.Second)
}
func (m *master) Exited(*model.Container) { m.beat.Stop() }
func (m *master) Halted(*model.Container) { m.beat.Stop() }
func (m *master) Unregistered()           {}
func (m *master) Dismissed()              {}
func (m *master) Waiting() bool           { return true }

// A task runs for a time and succeeds.
type task sim.Time

func (t task) Launched(c *model.Container) {
	c.Shell.Run(model.Work{Length: sim.Time(t)}, model.ExitSuccess)
}
func (task) Exited(*model.Container) {}
func (task) Halted(*model.Container) {}

func want[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}
