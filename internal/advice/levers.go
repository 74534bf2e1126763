package advice

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"yarnsim/internal/hadoopconf/knob"
	"yarnsim/internal/text/human"
	"yarnsim/results"
	"yarnsim/traces"
	"yarnsim/traces/scope"
)

// A Lever is a setting that the evidence calls for, with the values that are worth trying.
type Lever struct {
	Setting string
	// Values run from the smallest change to the boldest.
	Values []string
	// Weight is the share of the time that it might win back. Sure is the part of that for which the evidence is plain.
	Weight, Sure float64
	// Restores says that it moves the setting back towards its default.
	Restores bool
	// Queue is the one in or below which it may let too many AMs start, if any.
	Queue string

	of     *Case
	remedy *remedy
	clue   clue
	wider  string   // the setting that it inherits its value from, if any
	scopes []string // as --what-if takes them; none for the whole cluster
}

const (
	hintShare   = 0.3 // how much a hint counts, beside a call
	unusualGain = 2   // how much more a lever counts that restores
	mostScopes  = 4   // names, for a change that is made for some applications alone
)

// Levers returns the changes that the evidence calls for, the most promising first.
func (c *Case) Levers() []*Lever {
	levers := c.leversOfClues()
	levers = append(levers, c.returnsToDefault()...)
	slices.SortStableFunc(levers, func(a, b *Lever) int { return cmp.Compare(b.Weight, a.Weight) })
	return levers
}

// readSettings finds the values in force, for the cluster and for each application.
func (c *Case) readSettings() {
	c.values = knob.Of(c.Result)
	c.setters = map[string][]*results.App{}
	for i := range c.Result.Apps {
		a := &c.Result.Apps[i]
		for setting := range a.Conf {
			if frameworkOf(setting) == a.Type {
				c.setters[setting] = append(c.setters[setting], a)
			}
		}
	}
	c.traced = map[string]*traces.App{}
	if c.Workload != nil {
		for i := range c.Workload.Apps {
			c.traced[c.Workload.Apps[i].ID] = &c.Workload.Apps[i]
		}
	}
}

func (c *Case) leversOfClues() (levers []*Lever) {
	c.readSettings()
	c.gatherClues()
	calls := &calls{index: map[callKey]*call{}}
	for i := range c.clues {
		c.answer(&c.clues[i], calls)
	}
	for _, call := range calls.all {
		if call.weight >= leastWeight && call.isWorthIt() {
			levers = append(levers, c.leversFor(call)...)
		}
	}
	return levers
}

// knobOf returns a setting with the value that the first of some applications has.
func (c *Case) knobOf(setting string, apps []*results.App) knob.Knob {
	k, _ := c.values.Find(setting)
	if len(apps) > 0 && !c.overridesApps(setting) {
		k.Value = cmp.Or(apps[0].Conf[setting], k.Value)
	}
	return k
}

// overridesApps reports whether the run has a value that wins over the applications' own. MapReduce's never does.
func (c *Case) overridesApps(setting string) bool {
	return c.Result.Settings()[setting] != "" && frameworkOf(setting) != traces.MapReduce
}

// leversFor returns one for the whole cluster, and one for the applications in the evidence if that is another change.
func (c *Case) leversFor(call *call) (levers []*Lever) {
	r := call.remedy
	if !c.meetsConditions(call) {
		return nil
	}
	k := c.knobOf(call.setting, call.apps)
	lever := &Lever{Setting: k.Setting, Values: r.valuesFor(k), Weight: call.weight, Sure: call.sure, of: c, remedy: r, clue: call.clue}
	lever.wider = c.values.Inherited(k.Setting)
	lever.clue.setting, lever.clue.apps = k.Setting, call.apps
	if r.admits {
		lever.Queue = cmp.Or(knob.QueueOf(k.Setting), "root")
	}
	if r.leadsBack(k, c.values.Default(k.Setting)) { // somebody has moved it the wrong way, so even a hint is plain evidence
		lever.Restores = true
		lever.Sure = unusualGain * (call.sure + call.hinted)
		lever.Weight = max(unusualGain*call.weight, lever.Sure)
	}
	for _, scoped := range lever.inEachScope() {
		scoped.Values = slices.DeleteFunc(slices.Clone(scoped.Values), func(value string) bool { return len(scoped.At(value)) == 0 })
		if len(scoped.Values) > 0 {
			levers = append(levers, scoped)
		}
	}
	return levers
}

func (c *Case) meetsConditions(call *call) bool {
	if c.values.Lacks(call.setting) {
		return false
	}
	r := call.remedy
	setting, value, _ := strings.Cut(settingFor(r.onlyIf, &call.clue), "=")
	if setting != "" && !isSame(c.knobOf(setting, call.apps).Value, value) {
		return false
	}
	return r.applies == nil || r.applies(c, call.setting)
}

// inEachScope returns the ways to make a change: for the applications in the evidence, and for all.
func (l *Lever) inEachScope() (levers []*Lever) {
	c, framework := l.of, frameworkOf(l.Setting)
	if framework == "" || l.clue.sign&tooLarge != 0 && l.remedy.changes != nil || strings.HasPrefix(l.Setting, "hive.server2.") {
		return []*Lever{l}
	}
	scopes, isAll := c.scopesOf(l.clue.apps, l.Setting)
	isForHolder := l.clue.sign&holder != 0
	if !c.overridesApps(l.Setting) && !isAll {
		narrow := *l
		narrow.scopes = scopes
		levers = append(levers, &narrow)
	}
	if isForHolder && len(levers) > 0 {
		return levers
	}
	// A property for all neither wins over a MapReduce job's own, nor takes any application's away.
	if (framework == traces.MapReduce || slices.Contains(l.Values, "")) && c.setters[l.Setting] != nil {
		l.scopes = []string{"type=" + framework}
	}
	return append(levers, l)
}

// scopesOf names the first few applications that share the first one's value, with all of the same names.
// It also reports whether those are all of their type.
func (c *Case) scopesOf(apps []*results.App, setting string) (scopes []string, isAll bool) {
	value := c.knobOf(setting, apps).Value
	for i, a := range apps {
		if own := ScopeOf(a); !slices.Contains(scopes, own) && c.knobOf(setting, apps[i:]).Value == value {
			scopes = append(scopes, own)
		}
		if len(scopes) == mostScopes {
			break
		}
	}
	return scopes, !slices.ContainsFunc(c.Result.Apps, func(a results.App) bool { return a.Type == apps[0].Type && !slices.Contains(scopes, ScopeOf(&a)) })
}

// ScopeOf names every run of an application, as --what-if takes it.
func ScopeOf(a *results.App) string {
	if a.Name == "" || a.Name == a.ID {
		return "id=" + scope.Literal(a.ID)
	}
	return "name=" + scope.Literal(a.Name)
}

// At returns the changes that give the lever a value. Those that are in force already are left out.
func (l *Lever) At(value string) []results.Change {
	c, r := l.of, l.remedy
	changes := c.set(&l.clue, value)
	if r.changes != nil {
		changes = r.changes(c, &l.clue, value)
	}
	if len(changes) == 0 || c.values.LeaveLowMaximum(changes) {
		return nil
	}
	for _, pair := range r.with {
		key, value, _ := strings.Cut(pair, "=")
		changes = append(changes, c.knobOf(key, l.clue.apps).Change(value))
	}
	changes = slices.DeleteFunc(changes, isNoChange)
	if len(l.scopes) > 0 {
		var scoped []results.Change
		for _, scope := range l.scopes {
			for _, change := range changes {
				scoped = append(scoped, within(scope, change))
			}
		}
		changes = scoped
	}
	for i := range changes {
		c.sayHow(&changes[i])
	}
	return changes
}

// within returns a change for some applications alone.
func within(scope string, change results.Change) results.Change {
	change.Scope, change.File, change.XML = scope, "", ""
	change.Flags = human.Command([]string{"--what-if", WhatIf(change)})
	return change
}

func isNoChange(change results.Change) bool { return isSame(change.From, change.To) }

// WhatIf returns the value of --what-if that makes a change with a scope.
func WhatIf(change results.Change) string {
	return fmt.Sprintf("%s: %s=%s", change.Scope, change.Setting, change.To)
}

// Probe returns the value to try first: bold enough to show an effect, and short of the extreme.
func (l *Lever) Probe() int { return 2 * len(l.Values) / 3 }

// SmallAndBold returns one or two values, for a search that goes on from round to round.
func (l *Lever) SmallAndBold() []string {
	return slices.Compact([]string{l.Values[l.Probe()/2], l.Values[l.Probe()]})
}

// Boldness orders the lever's values, and those between them, from the smallest change.
func (l *Lever) Boldness(value string) float64 {
	for i, listed := range l.Values {
		if listed == value {
			return float64(i)
		}
		if i == 0 {
			continue
		}
		if low, high := sizeOf(l.Values[i-1]), sizeOf(listed); (sizeOf(value)-low)*(high-sizeOf(value)) > 0 {
			return float64(i-1) + (sizeOf(value)-low)/(high-low)
		}
	}
	return 0
}

// IsNamed reports whether a wait, a failure or a framework names the setting itself.
func (l *Lever) IsNamed() bool { return l.clue.sign&named != 0 }

// IsCalledFor reports whether a reader of the evidence would think of it. The others are only hinted at.
func (l *Lever) IsCalledFor() bool {
	const leastRestored = 0.05 // of the weight, for a return to a default
	return l.Sure > 0 || l.IsNamed() || l.Restores && l.Weight >= leastRestored
}

// Overlaps reports whether two levers are one piece of advice: the same setting, or one and the default that it inherits.
func (l *Lever) Overlaps(other *Lever) bool {
	return l.Setting == other.Setting || l.wider == other.Setting || other.wider == l.Setting
}

// IsAMLimit reports whether it is the setting whose job is to leave room for tasks.
func (l *Lever) IsAMLimit() bool {
	return strings.HasSuffix(l.Setting, "maximum-am-resource-percent") || strings.Contains(l.Setting, "AMShare") || l.Setting == policyAMShare
}
