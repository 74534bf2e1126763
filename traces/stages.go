package traces

import (
	"fmt"
	"slices"
	"strings"
)

// TaskCount returns how many tasks the application has.
func (a *App) TaskCount() (n int64) {
	for i := range a.Tasks {
		n += int64(a.Tasks[i].Count)
	}
	return n
}

// MemoryTime returns the megabyte-milliseconds that the application needs if nothing waits or idles:
// its tasks', and its AM's along the critical path.
func (a *App) MemoryTime() float64 {
	sum := float64(float64(a.AMMemoryMB) * float64(a.CriticalPathMs()))
	for i := range a.Tasks {
		t := &a.Tasks[i]
		sum += float64(a.TaskMemoryMB(t) * float64(t.Count) * float64(t.DurationMs))
	}
	return sum
}

// TaskMemoryMB returns the memory that one task of a row holds. A Spark task counts as one core of its executor.
func (a *App) TaskMemoryMB(t *Tasks) float64 {
	if a.Type == Spark {
		return float64(t.MemoryMB) / float64(max(1, t.VCores))
	}
	return float64(t.MemoryMB)
}

// CriticalPathMs returns how long the application's own work takes on a cluster without limits:
// the slowest chain of stages, each as long as its slowest task. Launches are not counted.
func (a *App) CriticalPathMs() (longest int64) {
	if !a.hasOrder() {
		var slowest [2]int64 // reduces, which follow the maps, are apart from all else
		for i := range a.Tasks {
			t, phase := &a.Tasks[i], 0
			if a.Type == MapReduce && t.Stage == "reduce" {
				phase = 1
			}
			slowest[phase] = max(slowest[phase], t.DelayMs+t.DurationMs)
		}
		return slowest[0] + slowest[1]
	}
	s, _, _ := a.stages()
	end := make([]int64, len(s.names))
	for i := range a.Tasks {
		stage := s.index[a.Tasks[i].Stage]
		end[stage] = max(end[stage], a.Tasks[i].DelayMs+a.Tasks[i].DurationMs)
	}
	order, _ := s.after.order()
	for _, stage := range order {
		var start int64
		for _, earlier := range s.after[stage] {
			start = max(start, end[earlier])
		}
		end[stage] += start
		longest = max(longest, end[stage])
	}
	return longest
}

func (a *App) hasOrder() bool {
	for i := range a.Tasks {
		if len(a.Tasks[i].After) > 0 {
			return true
		}
	}
	return false
}

// A stageGraph is an application's stages, numbered in order of first appearance.
type stageGraph struct {
	names    []string
	index    map[string]int
	firstRow []int
	after    graph
}

// stages gathers what each stage waits for, from all its rows. It fails at a row that names no stage.
func (a *App) stages() (s stageGraph, row int, err error) {
	s.index = map[string]int{}
	for i := range a.Tasks {
		name := a.Tasks[i].Stage
		if _, known := s.index[name]; !known {
			s.index[name] = len(s.names)
			s.names = append(s.names, name)
			s.firstRow = append(s.firstRow, i)
		}
	}
	s.after = make(graph, len(s.names))
	linked := map[[2]int]bool{}
	lastRead := make([][]string, len(s.names))
	for i := range a.Tasks {
		stage := s.index[a.Tasks[i].Stage]
		if isSameList(a.Tasks[i].After, lastRead[stage]) {
			continue
		}
		lastRead[stage] = a.Tasks[i].After
		for _, name := range a.Tasks[i].After {
			earlier, known := s.index[name]
			if !known {
				return s, i, fmt.Errorf("after names %.80q, which is not one of its stages (%.200s); separate names with spaces", name, strings.Join(s.names, ", "))
			}
			if link := [2]int{stage, earlier}; !linked[link] {
				linked[link] = true
				s.after[stage] = append(s.after[stage], earlier)
			}
		}
	}
	return s, 0, nil
}

// isSameList reports whether two lists share their memory, as those of a stage's rows do once they are linked.
func isSameList(a, b []string) bool { return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0]) }

// linkStages checks the order of the stages, gives all rows of a stage the same After, and drops the
// rows without tasks. Whatever waited for a stage without tasks waits for what that stage waited for.
func (a *App) linkStages() (row int, err error) {
	if a.hasOrder() {
		s, row, err := a.stages()
		if err != nil {
			return row, err
		}
		order, cycle := s.after.order()
		if cycle != nil {
			return s.firstRow[cycle[0]], fmt.Errorf("its stages wait for each other in a cycle (%s); take one of them out of after",
				describeCycle(cycle, func(stage int) string { return s.names[stage] }))
		}
		a.spreadAfter(s, order)
	}
	a.Tasks = slices.DeleteFunc(a.Tasks, func(t Tasks) bool { return t.Count == 0 })
	if len(a.Tasks) == 0 {
		a.Tasks = nil
	}
	return 0, nil
}

func (a *App) spreadAfter(s stageGraph, order []int) {
	hasTasks := make([]bool, len(s.names))
	for i := range a.Tasks {
		if a.Tasks[i].Count > 0 {
			hasTasks[s.index[a.Tasks[i].Stage]] = true
		}
	}
	after := s.bridge(order, hasTasks)
	shared := make([]bool, len(s.names))
	for i := range a.Tasks {
		t := &a.Tasks[i]
		stage := s.index[t.Stage]
		// A list that is right already may be shared with many other applications.
		if !shared[stage] && slices.Equal(t.After, after[stage]) {
			after[stage] = t.After
		}
		shared[stage] = true
		if !isSameList(t.After, after[stage]) {
			t.After = after[stage]
		}
	}
}

// bridge returns, for each stage with tasks, the stages with tasks that it waits for, directly or through
// stages without. Of the latter only those next to a stage with tasks get a list: one for each link of a
// long chain would take memory by the square of its length.
func (s stageGraph) bridge(order []int, hasTasks []bool) [][]string {
	listed := slices.Clone(hasTasks)
	for stage := range s.after {
		for _, earlier := range s.after[stage] {
			listed[earlier] = listed[earlier] || hasTasks[stage]
		}
	}
	after := make([][]string, len(s.names))
	for _, stage := range order {
		if !listed[stage] {
			continue
		}
		bridged := false
		seen := map[int]bool{}
		for queue := slices.Clone(s.after[stage]); len(queue) > 0; queue = queue[1:] {
			earlier := queue[0]
			switch {
			case seen[earlier]:
			case hasTasks[earlier]:
				after[stage] = append(after[stage], s.names[earlier])
			case listed[earlier]:
				after[stage] = append(after[stage], after[earlier]...)
			default:
				queue = append(queue, s.after[earlier]...)
			}
			seen[earlier] = true
			bridged = bridged || !hasTasks[earlier]
		}
		if bridged {
			slices.Sort(after[stage])
			after[stage] = slices.Compact(after[stage])
		}
	}
	return after
}
