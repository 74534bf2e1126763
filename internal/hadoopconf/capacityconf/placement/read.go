package placement

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"yarnsim/model"
)

const (
	prefix     = "yarn.scheduler.capacity."
	mappingKey = prefix + "queue-mappings"
	formatKey  = prefix + "mapping-rule-format"
	jsonKey    = prefix + "mapping-rule-json"
	enginesKey = "yarn.scheduler.queue-placement-rules"
	byNameKey  = enginesKey + ".app-name"
)

// Read reads the rules, and checks their targets against the tree. Refusals go to s.
func Read(s *model.Settings, tree Tree) Rules {
	rules := Rules{override: s.Bool(mappingKey+"-override.enable", false)}
	for _, engine := range s.List(enginesKey) {
		if engine != "user-group" && engine != "app-name" {
			s.Warn(enginesKey, "the rule class %s is not modelled", engine)
		}
	}
	add := func(key, name string, r rule, err error) {
		if err == nil && r.action == place {
			err = checkTarget(tree, r.target)
		}
		if err != nil {
			s.Refuse(key, "%s: %v", name, err)
		}
		rules.list = append(rules.list, r)
	}
	switch format := s.String(formatKey, "legacy"); format {
	case "legacy":
		for _, text := range s.List(mappingKey) {
			r, err := parseMapping(text, "ug")
			add(mappingKey, fmt.Sprintf("in %q", text), r, err)
		}
		for _, text := range s.List(byNameKey) {
			r, err := parseMapping("a:"+text, "a")
			add(byNameKey, fmt.Sprintf("in %q", text), r, err)
		}
		if s.String(jsonKey, "") != "" {
			s.Warn(jsonKey, "it is ignored unless %s is json", formatKey)
		}
	case "json":
		for i, described := range readJSON(s) {
			r, err := described.rule()
			add(jsonKey, fmt.Sprintf("in rule %d", i+1), r, err)
		}
		if s.String(mappingKey, "") != "" {
			s.Warn(mappingKey, "it is ignored, because %s is json", formatKey)
		}
	default:
		s.Refuse(formatKey, "%q is neither legacy nor json", format)
	}
	return rules
}

// parseMapping reads "u:alice:etl", whose first letter must be one of kinds.
func parseMapping(text, kinds string) (rule, error) {
	parts := strings.Split(text, ":")
	for i := range parts {
		parts[i] = strings.TrimSpace(parts[i])
	}
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	if len(parts) != 3 || len(parts[0]) != 1 || !strings.Contains(kinds, parts[0]) {
		if kinds == "a" {
			return rule{}, errors.New("a mapping has the form NAME:QUEUE")
		}
		return rule{}, errors.New("a mapping has the form u:USER:QUEUE or g:GROUP:QUEUE")
	}
	r := rule{matches: parts[1], action: place, fallback: placeDefault, target: parts[2], create: true}
	if parts[0] != "u" || parts[1] != "%user" {
		r.subject = map[string]string{"u": "user", "g": "group", "a": "application"}[parts[0]]
	}
	return r, nil
}

type jsonRule struct {
	Type            string  `json:"type"`
	Matches         string  `json:"matches"`
	Policy          string  `json:"policy"`
	ParentQueue     *string `json:"parentQueue"`
	FallbackResult  string  `json:"fallbackResult"`
	Create          *bool   `json:"create"`
	Value           string  `json:"value"`
	CustomPlacement string  `json:"customPlacement"`
}

func readJSON(s *model.Settings) []jsonRule {
	text := s.String(jsonKey, "")
	if text == "" {
		if s.String(jsonKey+"-file", "") != "" {
			s.Refuse(jsonKey+"-file", "yarnsim does not open this file: put its text in %s", jsonKey)
		}
		return nil
	}
	var described struct {
		Rules []jsonRule `json:"rules"`
	}
	if err := json.Unmarshal([]byte(text), &described); err != nil {
		s.Refuse(jsonKey, "it is not a JSON object with a list of rules: %v", err)
		return nil
	}
	return described.Rules
}

// targets gives the queue that each of the plain policies places in, below its parentQueue.
var targets = map[string]string{
	"user": "%user", "primaryGroup": "%primary_group", "secondaryGroup": "%secondary_group", "applicationName": "%application",
	"primaryGroupUser": "%primary_group.%user", "secondaryGroupUser": "%secondary_group.%user",
}

func (j jsonRule) rule() (rule, error) {
	fallback, known := map[string]action{"": skip, "skip": skip, "reject": reject, "placeDefault": placeDefault}[j.FallbackResult]
	r := rule{subject: j.Type, matches: j.Matches, action: place, fallback: fallback, create: j.Create == nil || *j.Create}
	switch {
	case !known:
		return r, fmt.Errorf("fallbackResult must be skip, reject or placeDefault, not %q", j.FallbackResult)
	case j.Type != "user" && j.Type != "group" && j.Type != "application":
		return r, fmt.Errorf("type must be user, group or application, not %q", j.Type)
	case j.Matches == "", j.Matches == "*" && j.Type == "group":
		return r, fmt.Errorf("matches must name a %s", j.Type)
	case j.Matches == "*" && j.Type == "user":
		r.subject = ""
	}
	switch j.Policy {
	case "specified":
		r.target = "%specified"
	case "defaultQueue":
		r.target, r.create = "%default", false
	case "custom":
		r.target = j.CustomPlacement
	case "reject":
		r.action = reject
	case "setDefaultQueue":
		r.action = setDefault
		r.target = j.Value
		if j.Value == "" {
			return r, errors.New("setDefaultQueue needs a value")
		}
	default:
		r.target = targets[j.Policy]
		if r.target == "" {
			return r, fmt.Errorf("%q is not a policy", j.Policy)
		}
		if j.ParentQueue != nil {
			r.target = *j.ParentQueue + "." + r.target
		}
	}
	return r, nil
}

// checkTarget checks a path as far as its first variable.
func checkTarget(tree Tree, target string) error {
	parts := strings.Split(target, ".")
	variable := slices.IndexFunc(parts, func(part string) bool { return slices.Contains(variableNames, part) })
	if variable < 0 {
		_, err := resolve(tree, target, true)
		return err
	}
	if variable == 0 {
		return nil
	}
	path, err := anchor(tree, strings.Join(parts[:variable], "."))
	if err != nil {
		return err
	}
	_, kind := tree.Lookup(path)
	_, parent := tree.Lookup(parentOf(path))
	switch {
	case kind == Leaf:
		return fmt.Errorf("%s is a leaf, so it can have no queues under it", path)
	case kind == Missing && !parent.creates():
		return fmt.Errorf("there is no queue %q, and none can be created there", path)
	}
	return nil
}
