package advice

import (
	"slices"

	"yarnsim/results"
)

// This file matches the clues with the catalogue.

// A call is all the evidence for one remedy on one setting.
type call struct {
	callKey
	clue         clue // the weightiest
	apps         []*results.App
	weight, sure float64
}

type callKey struct {
	remedy  *remedy
	setting string
}

type calls struct {
	all   []*call
	index map[callKey]*call
}

// answer finds the remedies for a clue.
func (c *Case) answer(found *clue, calls *calls) {
	if found.sign&named != 0 {
		for _, r := range remediesByPattern()[patternOf(found.setting)] {
			if r.calledBy&named != 0 {
				c.call(calls, callKey{r, found.setting}, found, true)
			}
		}
	}
	signs := found.sign &^ named
	for i := range catalogue {
		r := &catalogue[i]
		if (r.calledBy|r.hintedAt)&signs == 0 || r.values == "" {
			continue
		}
		if setting := settingFor(r.setting, found); setting != "" && setting != found.setting {
			c.call(calls, callKey{r, setting}, found, r.calledBy&signs != 0)
		}
	}
}

// call counts a clue for a setting, and for the wider one from which that takes its value.
func (c *Case) call(calls *calls, key callKey, found *clue, isCalled bool) {
	apps := found.apps
	if framework := frameworkOf(key.setting); framework != "" {
		apps = slices.DeleteFunc(slices.Clone(apps), func(a *results.App) bool { return a.Type != framework })
		if len(apps) == 0 {
			return
		}
	}
	if !c.isInForce(key.setting) {
		return
	}
	calls.add(key, found, apps, found.weight, isCalled)
	if wider := c.values.Inherited(key.setting); wider != "" && key.remedy.changes == nil {
		const widerShare = 0.7 // so that it comes first only if it has several heirs
		calls.add(callKey{key.remedy, wider}, found, apps, widerShare*found.weight, isCalled)
	}
}

func (calls *calls) add(key callKey, found *clue, apps []*results.App, weight float64, isCalled bool) {
	to := calls.index[key]
	if to == nil {
		to = &call{callKey: key}
		calls.index[key] = to
		calls.all = append(calls.all, to)
	}
	if found.weight > to.clue.weight {
		to.clue = *found
		to.apps = slices.Concat(apps, to.apps)
	} else {
		to.apps = append(to.apps, apps...)
	}
	if isCalled && !found.doubtful {
		to.sure += weight
	} else {
		weight *= hintShare
	}
	to.weight += weight
}
