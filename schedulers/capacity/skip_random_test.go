package capacity

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"yarnsim/model"
	"yarnsim/schedulers/internal/rig"
	"yarnsim/sim"
)

func TestSkippingChangesNothingInRandomStories(t *testing.T) {
	for seed := range uint64(150) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			sameAsWithEveryHeartbeat(t, 2+random.IntN(3), randomSettings(random), func(r *liveRig) {
				story := randomStory{liveRig: r, random: rand.New(rand.NewPCG(seed, 1))}
				story.play()
			})
		})
	}
}

func randomSettings(random *rand.Rand) string {
	settings := halves + "maximum-am-resource-percent=0.4 node-locality-delay=2 "
	for _, option := range []string{
		"user-limit-factor=4 ",
		"minimum-user-limit-percent=30 ",
		"root.a.maximum-capacity=70 ",
		"root.b.ordering-policy=fair ",
		"reservations-continue-look-all-nodes=false ",
		"rack-locality-additional-delay=3 ",
		labels + nonExclusive,
		atOnce + "preemption.max_wait_before_kill=3000 ",
		sorted,
		everyOffer,
		"skip-allocate-on-nodes-with-reserved-containers=true ",
	} {
		if random.IntN(5) < 2 {
			settings += option
		}
	}
	return settings
}

type randomStory struct {
	*liveRig
	random *rand.Rand
	apps   []*rig.App
}

func (s *randomStory) play() {
	s.join(4, "")
	if s.Rules.Partitions {
		s.join(8, "gpu")
	}
	for range 50 {
		switch i := s.random.IntN(len(s.apps) + 1); {
		case i == len(s.apps):
			s.apps = append(s.apps, s.Submit([]string{"ann", "bob", "eve"}[s.random.IntN(3)], []string{"a", "b"}[s.random.IntN(2)]))
		case s.random.IntN(10) == 0:
			s.apps[i].Finish()
			s.apps = slices.Delete(s.apps, i, i+1)
		case s.apps[i].AM != nil && !s.apps[i].AM.Ended:
			s.act(s.apps[i])
		}
		s.pass(sim.Time(s.random.IntN(4000)))
	}
}

// act has an application finish a task or change a request. Those at priority 1 name a node.
func (s *randomStory) act(app *rig.App) {
	if app.Beat == nil {
		s.beat(app)
	}
	priority := 1 + s.random.Int32N(3)
	count, size := s.random.Int32N(4), gib(1+int64(app.App.ID+3*model.AppID(priority))%7)
	switch tasks := app.Tasks(); {
	case len(tasks) > 0 && s.random.IntN(2) == 0:
		s.exit(tasks[s.random.IntN(len(tasks))])
	case priority == 1:
		s.askOn(app, s.Nodes[s.random.IntN(len(s.Nodes))], count, size)
	default:
		s.send(app, model.Ask{Priority: priority, Count: count, Size: size})
	}
	s.note(s.Headroom(app.Attempt))
}
