//go:build amd64 || arm64

package prefetch

import "unsafe"

// load starts to bring some bytes into the cache, and does not wait for them. Go has no word for that, so it is assembly.
//
//go:noescape
func load(start unsafe.Pointer, size uintptr)
