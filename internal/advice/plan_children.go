package advice

import (
	"regexp"

	"yarnsim/internal/hadoopconf/queuepath"
	"yarnsim/schedulers"
)

var bookingQueue = regexp.MustCompile(`^reservation_\d+$`)

// isPlanChild reports whether the plan follower makes a queue, so that no file can give it settings.
func isPlanChild(path string) bool {
	name := queuepath.Name(path)
	return bookingQueue.MatchString(name) || name == schedulers.DefaultChild(queuepath.Name(queuepath.Parent(path)))
}

// configurable returns what a clue's queue fills a hole with. For a child of a reservable queue that is its parent,
// but not where the child stands against its siblings: bookings decide between those.
func configurable(hole, path string) string {
	switch {
	case !isPlanChild(path):
		return path
	case hole == "<queue>":
		return queuepath.Parent(path)
	}
	return ""
}
