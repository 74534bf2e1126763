package config

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"yarnsim/internal/text/human"
	"yarnsim/model"
	"yarnsim/sim"
)

// Autoscaling is a policy that grows and shrinks node groups, as it is written down. What it leaves
// out comes from the vendor's file, else from the preset.
type Autoscaling struct {
	Preset string `json:"preset,omitempty" yaml:"preset,omitempty"` // "dataproc", the default, or "emr"
	// Dataproc is an autoscaling policy file. Its primary and secondary workers are the Groups of those names, or else the first and the second.
	Dataproc string `json:"dataproc,omitempty" yaml:"dataproc,omitempty"`
	// EMR is a file with a managed scaling policy, whose limits span Groups.
	EMR    string        `json:"emr,omitempty" yaml:"emr,omitempty"`
	Groups []ScaledGroup `json:"groups" yaml:"groups,omitempty"`

	Cooldown        *Span    `json:"cooldown_ms,omitempty" yaml:"cooldown,omitempty"`
	Boot            *Span    `json:"boot_ms,omitempty" yaml:"boot,omitempty"`
	GracefulTimeout *Span    `json:"graceful_timeout_ms,omitempty" yaml:"graceful_timeout,omitempty"`
	UpFactor        *float64 `json:"up_factor,omitempty" yaml:"up_factor,omitempty"`
	DownFactor      *float64 `json:"down_factor,omitempty" yaml:"down_factor,omitempty"`
	UpThreshold     *float64 `json:"up_threshold,omitempty" yaml:"up_threshold,omitempty"`
	DownThreshold   *float64 `json:"down_threshold,omitempty" yaml:"down_threshold,omitempty"`
	WaitForDrain    *bool    `json:"wait_for_drain,omitempty" yaml:"wait_for_drain,omitempty"`
	CancelDrain     *bool    `json:"cancel_drain,omitempty" yaml:"cancel_drain,omitempty"`
	source          model.Source
	isExported      bool // it is the export's own, and no scenario's
}

func (a *Autoscaling) paths() []*string { return []*string{&a.Dataproc, &a.EMR} }

// A ScaledGroup names a NodeGroup, and bounds its size.
type ScaledGroup struct {
	Name   string `json:"name" yaml:"name,omitempty"`
	Min    *Count `json:"min,omitempty" yaml:"min,omitempty"`
	Max    *Count `json:"max,omitempty" yaml:"max,omitempty"`
	Weight *Count `json:"weight,omitempty" yaml:"weight,omitempty"`
	// These are for EMR: "core" or "task", "on-demand" or "spot", and how much of a limit one node takes.
	Role   string `json:"role,omitempty" yaml:"role,omitempty"`
	Market string `json:"market,omitempty" yaml:"market,omitempty"`
	Units  *Count `json:"units,omitempty" yaml:"units,omitempty"`
}

// A ScalingVendor says whose rules an autoscaler follows. It is the name of a preset.
type ScalingVendor string

// The vendors.
const (
	DataprocScaling ScalingVendor = "dataproc"
	EMRScaling      ScalingVendor = "emr"
)

// A ScalingPolicy is Autoscaling with nothing left out.
type ScalingPolicy struct {
	Vendor ScalingVendor
	Pools  []Pool
	// Compute is EMR's policy, or nil. Limits says the same of Pools.
	Compute *ComputeLimits
	Limits  []Limit
	// AMLabel, if set, is the label of the pools that follow the ApplicationMasters' demand. The others follow the rest.
	AMLabel string
	// FixedNodes counts the nodes that are in no pool.
	FixedNodes                      int
	Cooldown, Boot, GracefulTimeout sim.Time
	// The factors are the share of the shortfall or surplus that one step makes good. A step that is
	// less than the threshold's share of the nodes is not made.
	UpFactor, DownFactor, UpThreshold, DownThreshold float64
	// WaitForDrain holds the next cooldown back until the nodes that are leaving have gone.
	WaitForDrain bool
	// CancelDrain lets those nodes be taken back when the load returns.
	CancelDrain bool
	// SparesStages keeps the nodes on which Spark's running stages rest.
	SparesStages bool
}

// A Pool is a group of equal nodes whose number may change. Its share of them follows its weight.
type Pool struct {
	Node             model.NodeSpec
	Min, Max, Weight int
	// Turn orders the pools: one grows only when those of earlier turns cannot, and shrinks before them.
	Turn       int
	Core, Spot bool
}

// A Limit bounds several pools together.
type Limit struct {
	Units    []int // that one node of each pool takes; 0 for a pool that it does not cover
	Min, Max int
}

// Resizes reports whether there is a policy, and it decides the size of this group.
func (p *ScalingPolicy) Resizes(group string) bool {
	return p != nil && slices.ContainsFunc(p.Pools, func(pool Pool) bool { return pool.Node.Group == group })
}

var scalingPresets = map[ScalingVendor]ScalingPolicy{
	DataprocScaling: {Cooldown: 2 * sim.Minute, Boot: 90 * sim.Second, GracefulTimeout: sim.Hour, UpFactor: 1, DownFactor: 1, WaitForDrain: true},
	EMRScaling:      {Cooldown: sim.Minute, Boot: 5 * sim.Minute, GracefulTimeout: sim.Hour, UpFactor: 1, DownFactor: 0.5},
}

const leastCooldown = 10 * sim.Second

func (a *Autoscaling) scales(group string) bool {
	return a != nil && slices.ContainsFunc(a.Groups, func(g ScaledGroup) bool { return g.Name == group })
}

func (r *resolver) readAutoscaling() error {
	properties := model.NewSettings(r.site)
	if r.in.Autoscaling == nil {
		return r.refuseScalingKeys(properties)
	}
	a := *r.in.Autoscaling
	policy, err := a.preset()
	if err != nil {
		return refusal(a.source, "%v", err)
	}
	if err := r.checkScaledGroups(&a); err != nil {
		return refusal(a.source, "%v", err)
	}
	r.fitImage(&policy)
	if policy.Vendor == DataprocScaling {
		a.putPrimaryFirst()
	}
	if a.Dataproc != "" {
		if err := a.fillFromDataproc(); err != nil {
			return err
		}
	}
	if err := a.override(properties); err != nil {
		return err
	}
	if policy.Vendor == EMRScaling && a.GracefulTimeout == nil {
		policy.GracefulTimeout = r.emrGracefulTimeout(properties)
	}
	if err := a.fill(&policy); err != nil {
		return refusal(a.source, "autoscaling: %v", err)
	}
	weighted := slices.ContainsFunc(a.Groups, func(g ScaledGroup) bool { return g.Weight != nil })
	for i, group := range a.Groups {
		if a.EMR != "" {
			group.Max = cmp.Or(group.Max, new(Count(maxNodes)))
		}
		pool, err := r.pool(group, weighted)
		if err == nil && slices.ContainsFunc(a.Groups[:i], func(g ScaledGroup) bool { return g.Name == group.Name }) {
			err = fmt.Errorf("the group %q is listed twice", group.Name)
		}
		if err != nil {
			return refusal(a.source, "autoscaling: %v", err)
		}
		policy.Pools = append(policy.Pools, pool)
	}
	for _, node := range r.Nodes {
		if !policy.Resizes(node.Group) {
			policy.FixedNodes++
		}
	}
	if err := r.applyEMR(&a, &policy, properties); err != nil {
		return err
	}
	if a.isExported {
		r.exportedPolicy = r.in.Autoscaling
		r.assumeScaling(policy.Compute)
	}
	if a.Boot == nil {
		r.assume("a new node takes %s to boot", human.Duration(policy.Boot))
	}
	r.Scaling = &policy
	return nil
}

func (a *Autoscaling) preset() (ScalingPolicy, error) {
	vendor := DataprocScaling
	if a.EMR != "" {
		vendor = EMRScaling
	}
	vendor = cmp.Or(ScalingVendor(strings.ToLower(a.Preset)), vendor)
	policy, known := scalingPresets[vendor]
	policy.Vendor = vendor
	switch {
	case !known:
		return policy, fmt.Errorf("there is no autoscaling preset %q; use dataproc or emr", a.Preset)
	case a.EMR != "" && (a.Dataproc != "" || vendor != EMRScaling):
		return policy, errors.New("autoscaling follows either EMR or Dataproc; remove emr, or the key that names dataproc")
	}
	return policy, nil
}

// checkScaledGroups requires groups that the cluster has. Its examples name such groups where they can.
func (r *resolver) checkScaledGroups(a *Autoscaling) error {
	var names []string
	for _, group := range r.groups {
		names = append(names, group.Name)
	}
	switch {
	case len(a.Groups) > 0:
	case a.EMR != "":
		return errors.New("autoscaling needs the node groups that EMR resizes, such as groups: [{name: core}, {name: task, market: spot}]")
	case a.Dataproc != "":
		return errors.New("autoscaling needs the node groups of the primary and the secondary workers, such as groups: [{name: primary}, {name: secondary}]")
	default:
		example := "worker"
		if len(names) > 0 {
			example = names[len(names)-1]
		}
		return fmt.Errorf("autoscaling needs the node groups that it may resize, such as groups: [{name: %s, min: 2, max: 50}]", example)
	}
	remedy := "list it under node_groups or in the cluster file, with a count of 0 if it starts empty"
	if len(names) > 0 && r.in.Cluster == "" && len(r.in.NodeGroups) == 0 {
		remedy = "the export has " + human.List(names)
	}
	for _, scaled := range a.Groups {
		if !slices.Contains(names, scaled.Name) {
			return fmt.Errorf("autoscaling: there is no node group %q; %s", scaled.Name, remedy)
		}
	}
	return nil
}

// fitImage gives the policy the rules that the export's image has. Without an export those are today's.
func (r *resolver) fitImage(policy *ScalingPolicy) {
	image := r.folder.image
	policy.CancelDrain = policy.Vendor == EMRScaling || image.CancelsScaleDown()
	policy.SparesStages = policy.Vendor == EMRScaling && image.SparesActiveStages()
}

func valueOr[T any](given *T, otherwise T) T {
	if given == nil {
		return otherwise
	}
	return *given
}

func (a *Autoscaling) fill(p *ScalingPolicy) error {
	p.Cooldown = sim.Time(valueOr(a.Cooldown, Span(p.Cooldown)))
	p.Boot = sim.Time(valueOr(a.Boot, Span(p.Boot)))
	p.GracefulTimeout = sim.Time(valueOr(a.GracefulTimeout, Span(p.GracefulTimeout)))
	p.UpFactor, p.DownFactor = valueOr(a.UpFactor, p.UpFactor), valueOr(a.DownFactor, p.DownFactor)
	p.UpThreshold, p.DownThreshold = valueOr(a.UpThreshold, 0), valueOr(a.DownThreshold, 0)
	p.WaitForDrain = valueOr(a.WaitForDrain, p.WaitForDrain)
	p.CancelDrain = valueOr(a.CancelDrain, p.CancelDrain)
	for _, share := range []float64{p.UpFactor, p.DownFactor, p.UpThreshold, p.DownThreshold} {
		if err := checkShare(share); err != nil {
			return err
		}
	}
	if p.Cooldown < leastCooldown {
		return fmt.Errorf("the cooldown must be at least %s", human.Duration(leastCooldown))
	}
	return nil
}

func checkShare(share float64) error {
	if !(share >= 0 && share <= 1) {
		return fmt.Errorf("factors and thresholds lie between 0 and 1, and %v does not", share)
	}
	return nil
}

// pool follows Dataproc: with no weights the groups are equal, and with some the others have none.
func (r *resolver) pool(scaled ScaledGroup, weighted bool) (pool Pool, err error) {
	at := slices.IndexFunc(r.groups, func(g NodeGroup) bool { return g.Name == scaled.Name })
	pool.Node, err = r.groups[at].spec(r.types, r.hardware)
	if err != nil {
		return pool, err
	}
	pool.Node.Group, pool.Weight = scaled.Name, 1
	if weighted {
		pool.Weight = int(min(valueOr(scaled.Weight, 0), maxNodes))
	}
	switch least, most := valueOr(scaled.Min, 0), valueOr(scaled.Max, -1); {
	case scaled.Max == nil:
		return pool, fmt.Errorf("the group %q needs a max", scaled.Name)
	case most > maxNodes:
		return pool, errTooManyNodes
	case least > most:
		return pool, fmt.Errorf("the group %q has a min of %d, above its max of %d", scaled.Name, least, most)
	default:
		pool.Min, pool.Max = int(least), int(most)
		return pool, nil
	}
}
