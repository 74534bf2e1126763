package reports

import (
	"slices"

	"yarnsim/model"
	"yarnsim/results"
)

// A legend numbers the parts, rooms and partitions that the rows of spans and holdings refer to.
type legend struct {
	Parts []packedPart `json:"parts"`
	Rooms []packedRoom `json:"rooms"`

	result     *results.Result
	parts      map[model.Part]int
	rooms      map[results.Room]int
	partitions []string
	bytes      int // that Parts and Rooms take
}

type packedPart struct {
	Name      string `json:"name"`
	Did       string `json:"did"`
	Color     string `json:"color"`
	Setting   string `json:"setting,omitempty"`
	Also      string `json:"also,omitempty"`
	IsWait    bool   `json:"isWait,omitempty"`
	IsLoss    bool   `json:"isLoss,omitempty"`
	LacksRoom bool   `json:"lacksRoom,omitempty"`
}

type packedRoom struct {
	Queue      string `json:"queue"`
	User       string `json:"user"`
	Counts     string `json:"counts"`
	Resource   int    `json:"resource"`
	Partitions []int  `json:"partitions"`
}

// noRoom stands for a wait that no other application can be blamed for.
const noRoom = -1

// newLegend begins with the part Upstream, which has no spans.
func newLegend(r *results.Result) *legend {
	l := &legend{Rooms: []packedRoom{}, result: r, parts: map[model.Part]int{}, rooms: map[results.Room]int{}, partitions: []string{""}}
	for _, partition := range r.Summary.Partitions {
		l.partition(partition.Name)
	}
	l.part(model.PlainPart(model.Upstream))
	return l
}

func (l *legend) partition(name string) int {
	if !slices.Contains(l.partitions, name) {
		l.partitions = append(l.partitions, name)
	}
	return slices.Index(l.partitions, name)
}

func (l *legend) part(part *model.Part) int {
	if at, known := l.parts[*part]; known {
		return at
	}
	total := &results.PartTotal{Part: *part, Worst: &results.App{Fault: "unknown"}} // so that its words suit any application
	packed := packedPart{Name: partName(total), Did: didPart(total, l.result), Color: kindWords[part.Kind].color, Setting: part.Setting, Also: part.AlsoSetting,
		IsWait: part.Kind == model.Waiting, IsLoss: results.IsLoss(part.Kind), LacksRoom: part.Cause.IsLackOfRoom()}
	if packed.IsWait {
		packed.Color = causes[part.Cause.String()].color
	}
	l.parts[*part] = len(l.Parts)
	l.Parts = append(l.Parts, packed)
	l.bytes += len(encode(packed))
	return l.parts[*part]
}

func (l *legend) room(a *results.App, part *model.Part) int {
	room, blames := l.result.RoomOf(a, part)
	if !blames {
		return noRoom
	}
	if at, known := l.rooms[room]; known {
		return at
	}
	packed := packedRoom{Queue: room.Queue, User: room.User, Resource: room.ResourceType, Partitions: []int{},
		Counts: map[model.Cause]string{model.RunningAppsLimit: "apps", model.AMLimit: "ams"}[room.Cause]}
	for i, partition := range l.partitions {
		if l.result.Summary.Serves(partition, &room) {
			packed.Partitions = append(packed.Partitions, i)
		}
	}
	l.rooms[room] = len(l.Rooms)
	l.Rooms = append(l.Rooms, packed)
	l.bytes += len(encode(packed))
	return l.rooms[room]
}
