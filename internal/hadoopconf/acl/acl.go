// Package acl reads Hadoop's access control lists and its static table of users' groups.
package acl

import (
	"slices"
	"strings"

	"yarnsim/model"
)

// GroupsKey is the only source of groups that a simulation has: it cannot ask the cluster's directory.
const GroupsKey = "hadoop.user.group.static.mapping.overrides"

// A List says who is allowed. The zero value allows nobody.
type List struct {
	Everyone      bool
	Users, Groups []string
}

// Parse reads "user1,user2 group1,group2". The first blank divides users from groups,
// so the text must not be trimmed; a "*" on either side allows everyone.
func Parse(text string) List {
	users, groups, _ := strings.Cut(text, " ")
	if strings.TrimSpace(users) == "*" || strings.TrimSpace(groups) == "*" {
		return List{Everyone: true}
	}
	return List{Users: names(users), Groups: names(groups)}
}

// Allows reports whether the list names the user or one of the user's groups.
func (l List) Allows(user string, groups []string) bool {
	return l.Everyone || slices.Contains(l.Users, user) ||
		slices.ContainsFunc(groups, func(group string) bool { return slices.Contains(l.Groups, group) })
}

// Groups maps a user to the user's groups, the primary one first.
type Groups map[string][]string

// ReadGroups reads GroupsKey, which has the form "alice=eng,etl;bob=eng".
func ReadGroups(s *model.Settings) Groups {
	groups := Groups{}
	for entry := range strings.SplitSeq(s.String(GroupsKey, ""), ";") {
		user, list, _ := strings.Cut(entry, "=")
		if strings.Contains(list, "=") {
			s.Refuse(GroupsKey, "%q must have the form user=group1,group2", entry)
		}
		user = strings.TrimSpace(user)
		if user != "" {
			groups[user] = names(list)
		}
	}
	return groups
}

func names(text string) []string {
	var list []string
	for name := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r == '\n' }) {
		name = strings.TrimSpace(name)
		if name != "" && !slices.Contains(list, name) {
			list = append(list, name)
		}
	}
	return list
}
