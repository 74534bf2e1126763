package forecast

import (
	"cmp"
	"maps"
	"slices"

	"yarnsim/model"
	"yarnsim/sim"
	"yarnsim/traces/rmreport"
)

// sightings keep the lives of a replay's applications, and the sizes in which they were granted containers.
type sightings struct {
	model.NopObserver
	reports []model.AppReport
	masters []model.Resource
	uses    []map[model.Resource]sizeUse
}

// A sizeUse is how long an application held containers of one size in all, and when it gave up the last.
type sizeUse struct{ held, until sim.Time }

func (s *sightings) AppEnded(report *model.AppReport) { s.reports[report.ID] = *report }

func (s *sightings) ContainerEnded(c *model.ContainerReport) {
	if c.IsAM {
		s.masters[c.App] = c.Size
		return
	}
	if s.uses[c.App] == nil {
		s.uses[c.App] = map[model.Resource]sizeUse{}
	}
	use := s.uses[c.App][c.Size]
	s.uses[c.App][c.Size] = sizeUse{use.held + max(0, c.Released-c.Allocated), max(use.until, c.Released)}
}

// sizesBy returns an application's sizes in the order of a figure of their use.
func (s *sightings) sizesBy(app int, figure func(sizeUse) sim.Time) []model.Resource {
	uses := s.uses[app]
	return slices.SortedFunc(maps.Keys(uses), func(a, b model.Resource) int {
		return cmp.Or(cmp.Compare(figure(uses[a]), figure(uses[b])), cmp.Compare(a.Memory, b.Memory), cmp.Compare(a.VCores, b.VCores))
	})
}

// usualTask returns the size that it held longest, or zero.
func (s *sightings) usualTask(app int) rmreport.Size {
	if s.uses[app] == nil {
		return rmreport.Size{}
	}
	return sizeOf(s.sizesBy(app, func(use sizeUse) sim.Time { return -use.held })[0])
}

// A sizeUntil is the size of an application's containers up to a moment.
type sizeUntil struct {
	size  rmreport.Size
	until sim.Time
}

// sizesInTurn takes each size to follow the one that ended before it, as reduces follow maps. It returns nil for only one.
func (s *sightings) sizesInTurn(app int) (turns []sizeUntil) {
	if len(s.uses[app]) < 2 {
		return nil
	}
	for _, size := range s.sizesBy(app, func(use sizeUse) sim.Time { return use.until }) {
		turns = append(turns, sizeUntil{sizeOf(size), s.uses[app][size].until})
	}
	return turns
}
