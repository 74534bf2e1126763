package capacityconf

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"yarnsim/model"
)

// The expected values in these tests come from Hadoop 3.4.1. Each test names the class that has the rule.

const (
	twoLeaves = "root.queues=a,b | root.a.capacity=75 | root.b.capacity=25 | "
	// nested has the parent root.p with the leaves x and y, beside the leaf root.b.
	nested = "root.queues=p,b | root.p.capacity=50 | root.b.capacity=50 | root.p.queues=x,y | root.p.x.capacity=75 | root.p.y.capacity=25 | "
	// onDemand has a parent of each kind that creates queues.
	onDemand = `root.queues=users,teams | root.users.capacity=50 | root.teams.capacity=50
		root.users.auto-queue-creation-v2.enabled=true
		root.teams.auto-create-child-queue.enabled=true | root.teams.leaf-queue-template.capacity=50 | `
)

// cluster has 80 GiB and 80 vcores without a label, and 16 of each with the label gpu.
var cluster = Sizes{
	Cluster: resource{Memory: 98304, VCores: 96},
	Partition: func(label string) resource {
		return map[string]resource{"": {Memory: 81920, VCores: 80}, "gpu": {Memory: 16384, VCores: 16}}[label]
	},
}

// fullKey adds Prefix to the name of one of the scheduler's own settings.
func fullKey(key string) string {
	if strings.HasPrefix(key, "yarn.") || strings.HasPrefix(key, "hadoop.") {
		return key
	}
	return Prefix + key
}

// properties reads KEY=VALUE pairs, parted by bars or line ends. A later one wins, and an empty value unsets its key.
func properties(settings string) model.Properties {
	p := model.Properties{}
	for pair := range strings.FieldsFuncSeq(settings, func(r rune) bool { return r == '|' || r == '\n' }) {
		key, value, _ := strings.Cut(strings.TrimSpace(pair), "=")
		p[fullKey(key)] = model.Property{Value: value}
		if value == "" {
			delete(p, fullKey(key))
		}
	}
	return p
}

// load uses Hadoop's default minimum and maximum allocation.
func load(settings string, release model.Release) (*Config, error) {
	hadoop := &model.Config{Capacity: properties(settings), Release: release}
	return Load(hadoop, resource{Memory: 1024, VCores: 1}, resource{Memory: 8192, VCores: 4})
}

// sized loads settings that must be valid, and shares the cluster out.
func sized(t *testing.T, settings string) *Config {
	t.Helper()
	c, err := load(settings, model.Release{})
	if err != nil {
		t.Fatal(err)
	}
	c.Resize(c.Root, cluster)
	return c
}

// create makes a leaf on demand, as a submission does.
func create(c *Config, path string) (*Queue, error) {
	draft, err := c.Draft(path)
	if err != nil {
		return nil, err
	}
	parent, err := c.Create(draft, cluster)
	if err != nil {
		return nil, err
	}
	c.Resize(parent, cluster)
	return draft, nil
}

func mustCreate(t *testing.T, c *Config, path string) *Queue {
	t.Helper()
	q, err := create(c, path)
	if err != nil {
		t.Fatal(err)
	}
	return q
}

// bounds writes a share as "GUARANTEE..MAXIMUM", each as MB/vcores.
func bounds(s *Share) string {
	return fmt.Sprintf("%d/%d..%d/%d", s.Guarantee.Memory, s.Guarantee.VCores, s.Maximum.Memory, s.Maximum.VCores)
}

// expect compares a value with how it should print.
func expect(t *testing.T, what string, got any, want string) {
	t.Helper()
	if fmt.Sprint(got) != want {
		t.Errorf("%s: got %v, want %s", what, got, want)
	}
}

// expectRefusal requires an error that blames a key and holds some words, or none if the key is "".
func expectRefusal(t *testing.T, what string, err error, key, words string) {
	t.Helper()
	finding, _ := errors.AsType[model.Finding](err)
	switch {
	case key == "" && err != nil:
		t.Errorf("%s: refused with %v", what, err)
	case key != "" && (finding.Setting != fullKey(key) || !strings.Contains(finding.Message, words)):
		t.Errorf("%s: got %v, want a refusal of %s with %q", what, err, key, words)
	}
}
