package shape

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"yarnsim/internal/text/human"
	"yarnsim/traces"
	"yarnsim/traces/workflow"
)

// This file adds to some of a workload's applications, or takes from them.

// LoadSeed is the seed of --load and of what-ifs, so that a factor always gives the same workload.
const LoadSeed = 1

// LoadBy is Load with a factor for each application, which it reaches on each day. So a nightly job grows
// every night, and is not run twice on some. A copy is linked only to copies that have its factor.
func LoadBy(w *traces.Workload, factorOf func(*traces.App) float64) (*traces.Workload, error) {
	w = inTurn(w)
	batches, apps := batchesOf(w, factorOf), float64(len(w.Apps))
	for _, b := range batches {
		apps += (b.factor - 1) * float64(len(b.apps))
	}
	if apps > maxApps {
		return nil, fmt.Errorf("that load makes more than %s applications, which is the limit", human.Count(maxApps))
	}
	positions := make(map[string]int, len(w.Apps))
	for i := range w.Apps {
		positions[w.Apps[i].ID] = i
	}
	grown, mark := *w, copyMark(w.Apps)
	grown.Apps = slices.Clone(w.Apps)
	var copies []traces.App
	var dropped []int
	for _, b := range batches {
		scaled, err := load(partOf(w, b.apps), b.factor, LoadSeed+uint64(b.day), mark)
		if err != nil {
			return nil, err
		}
		kept := map[int]bool{}
		for _, app := range scaled.Apps {
			if i, isOriginal := positions[app.ID]; isOriginal {
				grown.Apps[i].Tasks, grown.Apps[i].EstimateMs, kept[i] = app.Tasks, app.EstimateMs, true
			} else {
				copies = append(copies, app)
			}
		}
		dropped = append(dropped, slices.DeleteFunc(b.apps, func(i int) bool { return kept[i] })...)
		if len(grown.LeftOut) == len(w.LeftOut) { // the first factor that is missed speaks for all
			grown.LeftOut = slices.Concat(w.LeftOut, scaled.LeftOut)
		}
	}
	return withCopies(without(&grown, dropped), copies, mark), nil
}

// A batch is the applications that have one factor, of the workflows that begin on one day of the trace.
type batch struct {
	factor float64
	day    int64
	apps   []int // positions, rising
}

func batchesOf(w *traces.Workload, factorOf func(*traces.App) float64) (batches []*batch) {
	days := make([]int64, len(w.Apps))
	for _, members := range workflow.Of(w.Apps).Workflows(len(w.Apps)) {
		for _, i := range members {
			days[i] = w.Apps[members[0]].SubmitMs / dayMs
		}
	}
	type key struct {
		factor float64
		day    int64
	}
	byKey := map[key]*batch{}
	for i := range w.Apps {
		k := key{factorOf(&w.Apps[i]), days[i]}
		if k.factor == 1 {
			continue
		}
		if byKey[k] == nil {
			byKey[k] = &batch{factor: k.factor, day: k.day}
			batches = append(batches, byKey[k])
		}
		byKey[k].apps = append(byKey[k].apps, i)
	}
	return batches
}

// partOf returns some applications as a workload of their own, without their links to the others.
func partOf(w *traces.Workload, positions []int) *traces.Workload {
	part := *w
	part.Apps, part.LeftOut = make([]traces.App, len(positions)), nil
	for at, i := range positions {
		part.Apps[at] = w.Apps[i]
	}
	traces.DropMissingLinks(part.Apps)
	return &part
}

// withCopies adds copies whose ids are their originals', the mark and more. Each is counted if its original is.
func withCopies(w *traces.Workload, copies []traces.App, mark string) *traces.Workload {
	if len(copies) == 0 {
		return w
	}
	counted := make(map[string]bool, len(w.Apps))
	for i := range w.Apps {
		counted[w.Apps[i].ID] = w.Counts(&w.Apps[i])
	}
	apps := slices.Concat(w.Apps, copies)
	grown := withApps(w, apps, func(i int) bool {
		original, _, _ := strings.Cut(apps[i].ID, mark)
		return counted[original]
	})
	grown.CopyMark = cmp.Or(w.CopyMark, mark)
	return grown
}

func parseLoad(text string) (change, error) {
	factor, err := strconv.ParseFloat(strings.TrimRight(text, "x×"), 64)
	if err != nil || !(factor > 0 && factor <= maxLoad) {
		return change{}, fmt.Errorf("load is %.80q; write a factor above 0 and up to %d, such as 1.3 for 30%% more", text, maxLoad)
	}
	return change{adds: max(0, factor-1), make: func(s selection) (selection, error) {
		scaled, err := LoadBy(s.Workload, func(app *traces.App) float64 {
			if s.has(app) {
				return factor
			}
			return 1
		})
		if err != nil {
			return s, err
		}
		return s.within(scaled), nil
	}}, nil
}

// within returns what is left of the selection in a changed workload, and all that is new there.
func (s selection) within(changed *traces.Workload) selection {
	others, ids := map[string]bool{}, map[string]bool{}
	for i := range s.Apps {
		others[s.Apps[i].ID] = !s.has(&s.Apps[i])
	}
	for i := range changed.Apps {
		if id := changed.Apps[i].ID; !others[id] {
			ids[id] = true
		}
	}
	return selection{changed, ids}
}

func parseCopy(team string) (change, error) {
	if !plainName.MatchString(team) {
		return change{}, fmt.Errorf("copy is %.80q; write one word that names the new team, such as copy=risk", team)
	}
	return change{adds: 1, make: func(s selection) (selection, error) { return copyAs(s, team), nil }}, nil
}

// copyAs adds the selection once more, as the work of other users, and selects those copies.
func copyAs(s selection, team string) selection {
	w := inTurn(s.Workload)
	part, mark := keep(w, func(i int) bool { return s.has(&w.Apps[i]) }), copyMark(w.Apps)
	moves := rand.New(rand.NewPCG(LoadSeed, uint64(len(w.Apps))))
	var copies []traces.App
	for _, f := range workflows(part.Apps) {
		copies = f.appendCopy(copies, part.Apps, mark+team, f.move(part, moves), 1)
	}
	ids := map[string]bool{}
	for i := range copies {
		copies[i].User = team + "_" + copies[i].User
		ids[copies[i].ID] = true
	}
	return selection{withCopies(w, copies, mark), ids}
}
