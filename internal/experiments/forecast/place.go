package forecast

import (
	"cmp"
	"fmt"
	"net"
	"slices"

	"yarnsim/internal/text/human"
	"yarnsim/model"
	"yarnsim/traces"
	"yarnsim/traces/rmreport"
)

// This file puts the running containers on nodes. The ResourceManager says where each AM is and how full each node is,
// and not where the other containers are. They are dealt out so that the nodes come out about that full.

// A spot is a node, with the room that it has left for the containers that are running.
type spot struct {
	index int32
	label string
	// used is what the ResourceManager says is in use, less what has been put there. free is the same of all its memory.
	used   nodeUse
	freeMB int64
}

// A fit says whether a container of some label and size may go on a spot.
type fit func(s *spot, label string, size rmreport.Size) bool

// fits go from the best place to the last resort.
var fits = []fit{
	func(s *spot, label string, size rmreport.Size) bool {
		return s.label == label && s.used.memoryMB >= int64(size.Memory) && s.used.vcores >= int64(size.VCores)
	},
	func(s *spot, label string, _ rmreport.Size) bool { return s.label == label },
	func(*spot, string, rmreport.Size) bool { return true },
}

type placer struct {
	spots  []*spot
	byName map[string]*spot
	// rounds are the spots that may still take a kind of container, the next first.
	rounds map[kind][]*spot
}

type kind struct {
	fit   int
	label string
	size  rmreport.Size
}

// place gives each subject that runs the nodes of its containers, in the grain.
func (s *study) place(nodes []model.NodeSpec) {
	p := newPlacer(nodes, s.Present.used, s.grain)
	var running []*subject
	var homelessMB int64
	for _, subject := range s.subjects {
		if !subject.hasStarted() {
			continue
		}
		if home := p.placeMaster(subject); home != nil {
			subject.place, running = &traces.InPlace{AMNode: home.index, AgeMs: subject.containerAgeMs()}, append(running, subject)
		} else {
			homelessMB += subject.now.HeldMB
		}
	}
	sizeOf := func(subject *subject) rmreport.Size { return bundled(subject.task, subject.bundle(s.grain)) }
	slices.SortStableFunc(running, func(a, b *subject) int { return cmp.Compare(sizeOf(b).Memory, sizeOf(a).Memory) })
	for _, subject := range running {
		size := sizeOf(subject)
		for range count(subject.holdsMB(), size.Memory) {
			if home := p.take(subject.label, size); home != nil {
				subject.place.Nodes = append(subject.place.Nodes, home.index)
			} else {
				homelessMB += int64(size.Memory)
			}
		}
	}
	// Rounding to one size of container leaves a little over.
	if heldMB := s.Present.heldMB(); 10*homelessMB > heldMB {
		s.Warnings = append(s.Warnings, fmt.Sprintf("%s of the %s in running containers does not fit on these nodes, and has to be asked for again",
			human.Memory(homelessMB), human.Memory(heldMB)))
	}
}

func newPlacer(nodes []model.NodeSpec, used map[string]nodeUse, g grain) *placer {
	p := &placer{byName: map[string]*spot{}, rounds: map[kind][]*spot{}}
	joined, positions := g.join(nodes)
	for i, node := range joined {
		p.spots = append(p.spots, &spot{index: int32(i), label: node.Label, freeMB: node.Capacity.Memory})
	}
	for _, node := range nodes {
		s, use := p.spots[positions[node.Name]], used[node.Name]
		s.used, p.byName[node.Name] = nodeUse{s.used.memoryMB + use.memoryMB, s.used.vcores + use.vcores}, s
	}
	return p
}

func (p *placer) placeMaster(s *subject) *spot {
	host, _, _ := net.SplitHostPort(s.MasterNode) // without a port it is the whole
	if home := cmp.Or(p.byName[s.MasterNode], p.byName[host]); home != nil && home.freeMB >= int64(s.master.Memory) {
		return home.add(s.master)
	}
	return p.take(s.app.AMLabel, s.master)
}

// take returns the next spot in turn that suits a container, or nil.
func (p *placer) take(label string, size rmreport.Size) *spot {
	for i, suits := range fits {
		key := kind{i, label, size}
		round, begun := p.rounds[key]
		if !begun {
			round = slices.Clone(p.spots)
		}
		for ; len(round) > 0; round = round[1:] {
			if s := round[0]; s.freeMB >= int64(size.Memory) && suits(s, label, size) {
				p.rounds[key] = append(round[1:], s)
				return s.add(size)
			}
		}
		p.rounds[key] = nil
	}
	return nil
}

func (s *spot) add(size rmreport.Size) *spot {
	s.used = nodeUse{s.used.memoryMB - int64(size.Memory), s.used.vcores - int64(size.VCores)}
	s.freeMB -= int64(size.Memory)
	return s
}
