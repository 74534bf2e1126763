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
	hinted       float64 // the weight of the clues that only hint at it, and are not doubtful
	// heirs are the settings that take their value from this one, and isOwn says that a clue is about this one itself.
	heirs map[string]bool
	isOwn bool
}

// isWorthIt is false of a wider setting with one heir, since that one's own does the same.
func (c *call) isWorthIt() bool { return c.isOwn || len(c.heirs) > 1 }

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
		for _, r := range remediesFor(found) {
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

// ownLimit is the remedy for the limit of a policy of the user's own, which no catalogue can know.
var ownLimit = &remedy{calledBy: named, values: up}

func remediesFor(found *clue) []*remedy {
	pattern := patternOf(found.setting)
	if pattern == "" && found.sign&anyLimit != 0 {
		return []*remedy{ownLimit}
	} else if pattern == "" {
		return nil
	}
	return remediesByPattern()[pattern]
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
	if key.setting != found.setting && !c.isInForce(key.setting) {
		return
	}
	calls.add(key, found, apps, isCalled).isOwn = true
	if wider := c.values.Inherited(key.setting); wider != "" && found.rival == "" && key.remedy.changes == nil {
		calls.add(callKey{key.remedy, wider}, found, apps, isCalled).heirs[key.setting] = true
	}
}

func (calls *calls) add(key callKey, found *clue, apps []*results.App, isCalled bool) *call {
	to := calls.index[key]
	if to == nil {
		to = &call{callKey: key, heirs: map[string]bool{}}
		calls.index[key] = to
		calls.all = append(calls.all, to)
	}
	added := len(to.apps)
	to.apps = append(to.apps, apps...)
	if found.weight > to.clue.weight {
		to.clue = *found
		if len(apps) > 0 { // the most telling comes first
			to.apps[0], to.apps[added] = to.apps[added], to.apps[0]
		}
	}
	if isCalled && !found.doubtful {
		to.sure += found.weight
		to.weight += found.weight
	} else {
		to.weight += hintShare * found.weight
	}
	if !isCalled && !found.doubtful {
		to.hinted += found.weight
	}
	return to
}
