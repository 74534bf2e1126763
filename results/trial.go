package results

import (
	"cmp"
	"slices"

	"yarnsim/sim"
)

// Advice is what came of running a workload again with the changes that its evidence calls for.
type Advice struct {
	Basis
	// Focus names the applications that the changes were meant to help, or is empty for all of them.
	Focus  string  `json:"focus,omitempty"`
	Before Runs    `json:"before"`
	Trials []Trial `json:"trials"` // the best first
	// Tried counts the changes that were run. Of those, Dropped were stopped once they could not win, and Unsafe deadlock under a burst.
	Tried   int      `json:"tried"`
	Dropped int      `json:"dropped"`
	Unsafe  []Change `json:"unsafe,omitempty"`
	Without *Without `json:"without,omitempty"`
	// Drifted says that the unchanged run no longer gives the stored result.
	Drifted bool `json:"drifted,omitempty"`
}

// A Trial is some changes that were made together, and their effect. Its own Change sums them up.
type Trial struct {
	Change
	Changes []Change `json:"changes"`
	After   Runs     `json:"after"`
	Effect  Shift    `json:"effect,omitzero"` // on the applications in focus
	Helps   bool     `json:"helps"`
}

// Without is how one application fares if the one that held most of its room does not run.
type Without struct {
	Holder Holder `json:"holder"`
	App    *App   `json:"-"`
	ID     string `json:"app_id"`
	// Finish is when it then finishes.
	Finish sim.Time `json:"finish_ms"`
	Flags  string   `json:"flags"`
}

// NodesSetting is the Setting of a change to the number of nodes.
const NodesSetting = "nodes"

// A Change is a new value for one setting.
type Change struct {
	Setting string `json:"setting"`
	// Key is what -D takes, where that is not the setting's name.
	Key string `json:"-"`
	// Scope, as --what-if takes it, says for which applications. It is empty for a change to the whole cluster.
	Scope string `json:"scope,omitempty"`
	From  string `json:"from"`
	To    string `json:"to"`
	// Flags makes the change on yarnsim's command line.
	Flags string `json:"flags"`
	// XML makes it on the cluster, when pasted into File, and has that file's format. Both are empty if no file has a place for it.
	File string `json:"file,omitempty"`
	XML  string `json:"xml,omitempty"`
	// How says in words what pasting does not do.
	How string `json:"how,omitempty"`
}

// Property returns the name under which -D takes the change.
func (c Change) Property() string { return cmp.Or(c.Key, c.Setting) }

// LayOver returns what some changes and later ones come to together.
func LayOver(earlier, later []Change) []Change {
	changes := slices.Clone(earlier)
	for _, change := range later {
		if at := slices.IndexFunc(changes, func(c Change) bool { return c.Setting == change.Setting && c.Scope == change.Scope }); at >= 0 {
			change.From = changes[at].From
			changes = slices.Delete(changes, at, at+1)
		}
		if change.From != change.To {
			changes = append(changes, change)
		}
	}
	return changes
}
