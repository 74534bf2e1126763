package migrate

import (
	"encoding/json"
	"strings"

	"yarnsim/internal/hadoopconf/capacityconf/placement"
	"yarnsim/internal/hadoopconf/fairconf"
)

var ruleVariables = map[fairconf.RuleKind]string{
	fairconf.User: "%user", fairconf.PrimaryGroup: "%primary_group", fairconf.SecondaryGroupExisting: "%secondary_group",
}

// convertRules returns the placement rules as JSON, and declares the queues that they name.
func (c *conversion) convertRules() string {
	var lines []string
	add := func(policy, custom string, create bool) {
		rule := placement.JSONRule{Type: "user", Matches: "*", Policy: policy, CustomPlacement: custom, Create: &create, FallbackResult: "skip"}
		line, _ := json.Marshal(rule) // it holds only text
		lines = append(lines, string(line))
		c.creates = c.creates || create
	}
	for _, rule := range c.file.Rules {
		switch rule.Kind {
		case fairconf.Reject:
		case fairconf.Specified:
			// To Fair a name such as "etl" is root.etl. Capacity would take any queue of that name.
			add("custom", "root.%specified", false)
			add("specified", "", rule.Create)
			if rule.Create {
				add("custom", "root.%specified", true)
			}
		case fairconf.Default:
			q := c.declare(rule, false)
			if q != nil && !q.IsParent {
				add("custom", rule.Queue, false)
			}
		default:
			parent := c.parentOf(rule)
			if parent != "" {
				existing := rule.Kind == fairconf.SecondaryGroupExisting
				if existing { // Fair's rule tries the primary group too
					add("custom", parent+".%primary_group", false)
				}
				add("custom", parent+"."+ruleVariables[rule.Kind], rule.Create && !existing)
			}
		}
	}
	add("reject", "", false)
	return "{\"rules\": [\n      " + strings.Join(lines, ",\n      ") + "\n    ]}"
}

// parentOf returns the path under which a rule looks, or "" if it can never place anything.
func (c *conversion) parentOf(rule fairconf.Rule) string {
	switch parent := rule.Parent; {
	case parent == nil:
		return "root"
	case parent.Kind == fairconf.Specified:
		return "%specified"
	case parent.Kind != fairconf.Default:
		return "root." + ruleVariables[parent.Kind]
	default:
		q := c.declare(*parent, true)
		if q != nil && q.IsParent {
			return q.Path
		}
		return ""
	}
}

// declare returns the queue of a default rule. It adds one that the rule would create, since Capacity checks such names when it starts.
func (c *conversion) declare(rule fairconf.Rule, asParent bool) *fairconf.Queue {
	at, names := c.file.Root, strings.Split(rule.Queue, ".")[1:]
	for i, name := range names {
		var next *fairconf.Queue
		for _, child := range at.Children {
			if child.Name == name {
				next = child
			}
		}
		if next == nil && (!rule.Create || !at.IsParent) {
			return nil
		} else if next == nil {
			next = &fairconf.Queue{Name: name, Path: at.Path + "." + name, IsParent: asParent || i < len(names)-1, Settings: c.file.Undeclared(&at.Settings)}
			at.Children = append(at.Children, next)
		}
		at = next
	}
	return at
}
