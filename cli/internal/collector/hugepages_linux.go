package collector

import (
	"runtime/debug"
	"syscall"
)

// hugeHeap is how much of the heap may lie on huge pages. It takes no memory until the heap grows into it.
const hugeHeap = 512 * megabyte

// startOnHugePages asks for pages of 2 MiB, which many systems give only on request. A run touches its memory all over,
// and with small pages much of its time goes on page faults and on translating addresses.
//
// Go has no such setting, so this marks a large block and frees it untouched. The heap's next objects take its place.
func startOnHugePages() {
	percent := debug.SetGCPercent(-1)                                  // or the block would set off a collection of its own
	_ = syscall.Madvise(make([]byte, hugeHeap), syscall.MADV_HUGEPAGE) // only a hint
	debug.FreeOSMemory()
	debug.SetGCPercent(percent)
}
