package capacityconf

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"yarnsim/internal/hadoopconf/acl"
)

// Admits reports whether a user may submit to the queue.
func (q *Queue) Admits(user string) bool {
	return !q.config.EnforceACLs || q.LetsSubmit(user) || q.LetsAdminister(user)
}

// LetsSubmit reports whether acl_submit_applications of the queue or an ancestor names a user, be it enforced or not.
func (q *Queue) LetsSubmit(user string) bool {
	return q != nil && (q.submit.Allows(user, q.config.Groups[user]) || q.Parent.LetsSubmit(user))
}

// LetsAdminister is the same for acl_administer_queue.
func (q *Queue) LetsAdminister(user string) bool {
	return q != nil && (q.admin.Allows(user, q.config.Groups[user]) || q.Parent.LetsAdminister(user))
}

// A priorityGrant lets some users submit at priorities up to most.
type priorityGrant struct {
	who            acl.List
	most, standard int
}

var grantText = regexp.MustCompile(`\[([^\]]+)`)

// readPriorityGrants reads "[user=alice group=eng max_priority=5 default_priority=2][user=...]".
func (c *Config) readPriorityGrants(q *Queue) {
	key := q.Key("acl_application_max_priority")
	for _, match := range grantText.FindAllStringSubmatch(c.settings.String(key, ""), -1) {
		var grant priorityGrant
		var names []string
		for pair := range strings.FieldsSeq(match[1]) {
			name, value, _ := strings.Cut(pair, "=")
			n, err := strconv.Atoi(value)
			name = strings.ToLower(name)
			switch {
			case value == "":
			case name == "user" || name == "group":
				names = append(names, value)
			case name == "max_priority" && err == nil:
				grant.most = min(n, c.MaxPriority)
			case name == "default_priority" && err == nil:
				grant.standard = max(n, 0)
			default:
				c.settings.Refuse(key, "%q is not one of user=NAMES, group=NAMES, max_priority=N and default_priority=N", pair)
			}
		}
		grant.who = acl.Parse(strings.Join(names, " "))
		q.priorityGrants = append(q.priorityGrants, grant)
	}
}

// DefaultPriority returns the priority of a user's application that names none.
func (q *Queue) DefaultPriority(user string) int {
	priority := q.defaultPriority
	for _, grant := range q.priorityGrants {
		if q.config.EnforceACLs && grant.who.Allows(user, q.config.Groups[user]) {
			priority = grant.standard
		}
	}
	return priority
}

// GrantPriority caps a priority at the cluster's highest, and refuses one that the user may not have.
func (q *Queue) GrantPriority(user string, priority int) (int, error) {
	c := q.config
	priority = min(priority, c.MaxPriority)
	if !c.EnforceACLs || len(q.priorityGrants) == 0 {
		return priority, nil
	}
	for _, grant := range q.priorityGrants {
		if priority <= grant.most && grant.who.Allows(user, c.Groups[user]) {
			return priority, nil
		}
	}
	return 0, fmt.Errorf("user %s may not submit at priority %d: see %s", user, priority, q.Key("acl_application_max_priority"))
}

// workflows gives the applications of named workflows a priority of their own.
type workflows struct {
	tagPrefix  string
	priorities map[[2]string]int // by queue path and workflow
}

func (c *Config) readWorkflows() {
	const key = Prefix + "workflow-priority-mappings"
	s := c.settings
	c.workflows = workflows{s.String("yarn.workflow-id.tag-prefix", "workflowid:"), map[[2]string]int{}}
	enabled := s.Bool(key+"-override.enable", false)
	for _, mapping := range s.List(key) {
		parts := strings.FieldsFunc(mapping, func(r rune) bool { return r == ':' || r == ' ' })
		if len(parts) != 3 {
			s.Refuse(key, "%q must have the form workflow:queue:priority", mapping)
			continue
		}
		switch priority, err := strconv.Atoi(parts[2]); {
		case err != nil:
			s.Refuse(key, "%q must end in a whole number", mapping)
		case enabled:
			c.workflows.priorities[[2]string{parts[1], strings.ToLower(parts[0])}] = priority
		default:
			s.Warn(key, "it has no effect unless %s-override.enable is true", key)
		}
	}
}

// WorkflowPriority returns the priority that an application's tags give it in this queue, if any.
func (q *Queue) WorkflowPriority(tags string) (int, bool) {
	w := &q.config.workflows
	if len(w.priorities) == 0 {
		return 0, false
	}
	workflow := ""
	for tag := range strings.FieldsFuncSeq(strings.ToLower(tags), func(r rune) bool { return r == ',' || r == ' ' }) {
		if id, ok := strings.CutPrefix(tag, w.tagPrefix); ok {
			workflow = id
		}
	}
	for ; q.Parent != nil; q = q.Parent {
		if priority, ok := w.priorities[[2]string{q.Path, workflow}]; ok {
			return priority, true
		}
	}
	return 0, false
}

// GrantLifetime returns the seconds after which an application is killed that asks for some, or for none with 0. It is 0 for never.
func (q *Queue) GrantLifetime(asked int64) int64 {
	switch {
	case asked <= 0:
		return max(q.Lifetime, 0)
	case q.maxLifetime > 0:
		return min(asked, q.maxLifetime)
	}
	return asked
}

// MaxLifetime returns the most seconds that an application may be given, or 0 for any.
func (q *Queue) MaxLifetime() int64 { return max(q.maxLifetime, 0) }

// KeysOfLifetime names the settings behind an application's lifetime. There are none if that is just what it has asked for.
func (q *Queue) KeysOfLifetime(seconds int64) []string {
	switch seconds {
	case q.Lifetime:
		return q.LifetimeKeys()
	case q.maxLifetime:
		return []string{q.inheritedKey("maximum-application-lifetime")}
	}
	return nil
}
