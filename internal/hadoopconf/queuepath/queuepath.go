// Package queuepath takes apart and builds the paths of queues, such as root.etl.daily, which both schedulers write alike.
package queuepath

import "strings"

// Parent returns the path without its last name, or "" for the root.
func Parent(path string) string { return path[:max(strings.LastIndexByte(path, '.'), 0)] }

// Name returns the last name of a path.
func Name(path string) string { return path[strings.LastIndexByte(path, '.')+1:] }

// Within reports whether a queue is another one, or lies below it.
func Within(path, ancestor string) bool {
	rest, ok := strings.CutPrefix(path, ancestor)
	return ok && (rest == "" || rest[0] == '.')
}

// Full puts "root." before a path that lacks it.
func Full(path string) string {
	if path == "root" || strings.HasPrefix(path, "root.") {
		return path
	}
	return "root." + path
}

// Escape turns the name of a user or a group into that of a queue, in which Hadoop spells a dot _dot_.
func Escape(name string) string { return strings.ReplaceAll(name, ".", "_dot_") }

// Unescape undoes Escape.
func Unescape(name string) string { return strings.ReplaceAll(name, "_dot_", ".") }
