package work

import (
	"testing"

	"yarnsim/model"
)

// links gives node 9 a tenth of the others' bandwidth.
type links struct{ model.ContainerManager }

func (links) Bandwidth(node model.NodeID) float64 {
	if node == 9 {
		return 10
	}
	return 100
}

func sourcesOn(tasks int, nodes ...model.NodeID) *Sources {
	s := NewSources(links{}, tasks)
	for _, node := range nodes {
		s.Add(node)
	}
	return s
}

func wantFetch(t *testing.T, got, want model.Fetch) {
	t.Helper()
	if got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestWhatLiesOnATasksOwnNodeDoesNotCrossTheNetwork(t *testing.T) {
	s := sourcesOn(4, 1, 1, 1, 2)
	wantFetch(t, s.Next(&Copied{}, 400, 1), model.Fetch{MB: 400, RemoteMB: 100, SentMB: 100, Sender: 2})
	wantFetch(t, s.Next(&Copied{}, 400, 3), model.Fetch{MB: 400, RemoteMB: 400, SentMB: 300, Sender: 1})
	wantFetch(t, sourcesOn(1, 0).Next(&Copied{}, 400, 0), model.Fetch{MB: 400})
}

func TestTheSenderIsTheNodeThatTakesLongestAndNotTheOneThatHoldsMost(t *testing.T) {
	s := sourcesOn(4, 1, 9, 1, 1)
	wantFetch(t, s.Next(&Copied{}, 400, 3), model.Fetch{MB: 400, RemoteMB: 400, SentMB: 100, Sender: 9})
	s.Remove(9)
	s.Add(2)
	wantFetch(t, s.Next(&Copied{}, 400, 3), model.Fetch{MB: 400, RemoteMB: 400, SentMB: 300, Sender: 1})
}

func TestATaskFetchesAsFarAsItsSourcesHaveGotAndNothingTwice(t *testing.T) {
	s, copied := sourcesOn(2), &Copied{}
	wantFetch(t, s.Next(copied, 400, 1), model.Fetch{})
	s.Add(1)
	wantFetch(t, s.Next(copied, 400, 1), model.Fetch{MB: 200})
	wantFetch(t, s.Next(copied, 400, 1), model.Fetch{})
	s.Add(2)
	wantFetch(t, s.Next(copied, 400, 1), model.Fetch{MB: 200, RemoteMB: 200, SentMB: 200, Sender: 2})
}

func TestManySourcesMakeFewRoundsAndASmallInputFewerStill(t *testing.T) {
	for mb, want := range map[float64]int{1000: mostRounds, 40: 4, 1: 1} {
		s, copied := sourcesOn(5000), &Copied{}
		rounds, fetched := 0, 0.0
		for range 5000 {
			s.Add(2)
			if !s.News() {
				continue
			}
			if fetch := s.Next(copied, mb, 1); fetch.MB > 0 {
				rounds, fetched = rounds+1, fetched+fetch.RemoteMB
			}
		}
		if rounds != want || fetched != mb {
			t.Errorf("%g MB of %g are fetched in %d rounds, want all in %d", fetched, mb, rounds, want)
		}
	}
}

func TestInputWithoutSourcesComesFromNoNodeInParticular(t *testing.T) {
	wantFetch(t, sourcesOn(0).Next(&Copied{}, 400, 0), model.Fetch{MB: 400, RemoteMB: 400})
}
