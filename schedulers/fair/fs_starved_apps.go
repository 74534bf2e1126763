package fair

import "yarnsim/schedulers/internal/ties"

// fsStarvedApps are the applications that are about to preempt, each once.
type fsStarvedApps struct{ appsToProcess ties.Heap[*fsAppAttempt] }

func (s *fsStarvedApps) init() { s.appsToProcess.Compare = compareStarvation }

// compareStarvation puts a starvation first that fits in the other. It is no order: see package ties.
func compareStarvation(a, b *fsAppAttempt) int {
	if a.totalStarvation().FitsIn(b.totalStarvation()) {
		return -1
	}
	return 1
}

func (s *fsStarvedApps) addStarvedApp(a *fsAppAttempt) {
	if !a.isInStarvedApps {
		a.isInStarvedApps = true
		s.appsToProcess.Push(a)
	}
}

func (s *fsStarvedApps) isEmpty() bool { return s.appsToProcess.Len() == 0 }

func (s *fsStarvedApps) take() *fsAppAttempt {
	a := s.appsToProcess.Pop()
	a.isInStarvedApps = false
	return a
}
