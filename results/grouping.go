package results

import (
	"cmp"
	"fmt"
	"strings"
)

// A Grouping says whom a bill is made out to. It is one of these, or what ParseGrouping makes of a tag's key.
type Grouping string

// The groupings that need no key.
const (
	ByQueue Grouping = "queue"
	ByUser  Grouping = "user"
	ByName  Grouping = "name"
)

const byTag = "tag="

// ParseGrouping reads queue, user, name, tag=KEY or tag:KEY.
func ParseGrouping(text string) (Grouping, error) {
	g := Grouping(strings.ToLower(strings.TrimSpace(text)))
	if g == ByQueue || g == ByUser || g == ByName {
		return g, nil
	}
	for _, prefix := range []string{byTag, "tag:"} {
		key, isTag := strings.CutPrefix(string(g), prefix)
		key = strings.TrimSpace(key)
		if isTag && key != "" && !strings.ContainsAny(key, "=,") {
			return Grouping(byTag + key), nil
		}
	}
	return "", fmt.Errorf("cannot group by %.80q; use queue, user, name, or tag=KEY such as tag=userid", text)
}

// TagKey returns "" unless it goes by a tag.
func (g Grouping) TagKey() string {
	if key, isTag := strings.CutPrefix(string(g), byTag); isTag {
		return key
	}
	return ""
}

// of names the group that pays for what an application held in a queue.
func (g Grouping) of(a *App, queue string) string {
	switch g {
	case ByQueue:
		return queue
	case ByUser:
		return a.User
	case ByName:
		return cmp.Or(a.Name, a.ID)
	default:
		return cmp.Or(a.tagValue(g.TagKey()), a.User)
	}
}

// tagValue returns what follows "key=" or "key:" in the first such tag, in lower case as YARN keeps it, or "".
func (a *App) tagValue(key string) string {
	for tag := range strings.SplitSeq(strings.ToLower(a.Tags), ",") {
		rest, hasKey := strings.CutPrefix(strings.TrimSpace(tag), key)
		if hasKey && len(rest) > 1 && (rest[0] == '=' || rest[0] == ':') {
			return strings.TrimSpace(rest[1:])
		}
	}
	return ""
}
