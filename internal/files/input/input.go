// Package input opens the files that a command reads and remembers them, so that no output takes their place.
// A path on the command line does not tell which those are: a folder holds links, and a file names other files.
package input

import (
	"io/fs"
	"os"
	"sync"
)

var (
	mutex sync.Mutex
	// opened is nil outside a command. A Go program may well read a result and later replace it.
	opened map[string]fs.FileInfo
)

// Track remembers every file that is opened until stop is called.
func Track() (stop func()) {
	reset := func(to map[string]fs.FileInfo) {
		mutex.Lock()
		defer mutex.Unlock()
		opened = to
	}
	reset(map[string]fs.FileInfo{})
	return func() { reset(nil) }
}

// Open is os.Open for an input.
func Open(path string) (*os.File, error) {
	Note(path)
	return os.Open(path)
}

// ReadFile is os.ReadFile for an input.
func ReadFile(path string) ([]byte, error) {
	Note(path)
	return os.ReadFile(path)
}

// Note remembers an input that a library or another program opens.
func Note(path string) {
	info, err := os.Stat(path)
	mutex.Lock()
	defer mutex.Unlock()
	if err == nil && opened != nil {
		opened[path] = info
	}
}

// Is reports whether the command has read the file, under any name.
func Is(file fs.FileInfo) bool {
	mutex.Lock()
	defer mutex.Unlock()
	for _, info := range opened {
		if os.SameFile(info, file) {
			return true
		}
	}
	return false
}
