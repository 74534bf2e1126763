package fair

import "yarnsim/model"

// A fairSharePolicy goes by memory alone.
type fairSharePolicy struct{ defaultResourceCalculator }

// One that is below its minimum share has the fraction that it holds of that, which is below 1, as its first figure. The others have these.
const (
	notNeedy      = 1
	withoutDemand = 2
)

// setFigures puts first those furthest below their minimum share, and then goes by usage per weight.
// Those without weight come after all that have some.
func (fairSharePolicy) setFigures(figures *policyFigures, s schedulable) {
	usage := float64(s.usage.Memory)
	minShare := min(s.minShare.Memory, s.demandMemory)
	switch {
	case s.usage.Memory < minShare:
		figures[0] = usage / float64(minShare)
	case s.demandMemory == 0:
		figures[0] = withoutDemand
	default:
		figures[0] = notNeedy
	}
	if s.weight > 0 {
		figures[2] = usage / float64(s.weight)
	} else {
		figures[1] = 1 - float64(s.weight)
		figures[2] = usage
	}
}

func (fairSharePolicy) dividedTypes() int { return 1 }

func (fairSharePolicy) computeAppShares(leaf *fsLeafQueue) { leaf.computeAppSharesByWeight() }

func (fairSharePolicy) headroom(shareLeft, maxAvailable model.Resource) model.Resource {
	return model.Resource{Memory: min(shareLeft.Memory, maxAvailable.Memory), VCores: maxAvailable.VCores}
}
