package schedulers

import (
	"slices"
	"strings"

	"yarnsim/internal/hadoopconf/placementspec"
	"yarnsim/model"
)

// An allocationTagsManager counts the containers with each allocation tag, on every host and rack.
type allocationTagsManager struct {
	counts map[placedTag]*tagCount
	// apps holds the applications that have a tag on some host. Only those are in the namespaces not-self and app-tag.
	apps    map[model.AppID]*taggedApp
	changes uint64
}

type placedTag struct {
	place model.ResourceName
	tag   string
}

type tagCount struct {
	all   int
	byApp map[model.AppID]int
}

type taggedApp struct {
	containers      int
	applicationTags []string
}

func (m *allocationTagsManager) reset() {
	m.counts = map[placedTag]*tagCount{}
	m.apps = map[model.AppID]*taggedApp{}
	m.changes++
}

// change counts a container's tags in or out, on its host and its rack.
func (m *allocationTagsManager) change(app *App, node *Node, tags []string, by int) {
	m.changeOnHost(app, node, tags, by)
	m.changeAt(node.Rack, app.ID, tags, by)
}

func (m *allocationTagsManager) changeOnHost(app *App, node *Node, tags []string, by int) {
	tagged := m.apps[app.ID]
	if tagged == nil {
		isSeparator := func(r rune) bool { return r == ',' || r == ' ' }
		tagged = &taggedApp{applicationTags: strings.FieldsFunc(strings.ToLower(app.Tags), isSeparator)}
		m.apps[app.ID] = tagged
	}
	tagged.containers += by
	if tagged.containers == 0 {
		delete(m.apps, app.ID)
	}
	m.changeAt(node.Host, app.ID, tags, by)
}

func (m *allocationTagsManager) changeAt(place model.ResourceName, app model.AppID, tags []string, by int) {
	m.changes++
	for _, tag := range tags {
		key := placedTag{place, tag}
		count := m.counts[key]
		if count == nil {
			count = &tagCount{byApp: map[model.AppID]int{}}
			m.counts[key] = count
		}
		count.all += by
		count.byApp[app] += by
		if count.byApp[app] == 0 {
			delete(count.byApp, app)
		}
		if count.all == 0 {
			delete(m.counts, key)
		}
	}
}

// cardinality counts the containers of a target in one place, for a request of an application.
func (m *allocationTagsManager) cardinality(place model.ResourceName, target *placementspec.Target, self model.AppID, request *model.SchedulingRequest) int {
	count := m.counts[placedTag{place, target.Tag}]
	if count == nil {
		return 0
	}
	switch target.Namespace {
	case placementspec.Self:
		return count.byApp[self]
	case placementspec.All:
		return count.all
	case placementspec.AppID:
		if id, known := request.Apps[target.Of]; known {
			return count.byApp[id]
		}
		return 0
	}
	sum := 0
	for id, containers := range count.byApp {
		switch app := m.apps[id]; {
		case app == nil:
		case target.Namespace == placementspec.NotSelf && id != self,
			target.Namespace == placementspec.AppTag && slices.Contains(app.applicationTags, target.Of):
			sum += containers
		}
	}
	return sum
}

// canSatisfy reports whether a node meets the constraint of an application's request: Hadoop's PlacementConstraintsUtil.
func (m *allocationTagsManager) canSatisfy(app model.AppID, request *model.SchedulingRequest, node *Node) bool {
	return request.Constraint == nil || m.holds(request.Constraint, app, request, node)
}

func (m *allocationTagsManager) holds(c *placementspec.Constraint, app model.AppID, request *model.SchedulingRequest, node *Node) bool {
	childHolds := func(child *placementspec.Constraint) bool { return m.holds(child, app, request, node) }
	switch c.Operator {
	case placementspec.Equal:
		return node.Attributes.Value(c.Attribute) == c.Value
	case placementspec.NotEqual:
		return node.Attributes.Value(c.Attribute) != c.Value
	case placementspec.And:
		return !slices.ContainsFunc(c.Children, func(child *placementspec.Constraint) bool { return !childHolds(child) })
	case placementspec.Or:
		return slices.ContainsFunc(c.Children, childHolds)
	}
	place := node.Host
	if c.ByRack {
		place = node.Rack
	}
	for i := range c.Targets {
		if count := m.cardinality(place, &c.Targets[i], app, request); count < c.Min || count > c.Max {
			return false
		}
	}
	return true
}
