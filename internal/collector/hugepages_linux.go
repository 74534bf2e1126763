package collector

import (
	"runtime"
	"syscall"
)

// preferHugePages has the first part of the heap use pages of 2 MiB, which many systems give only on request.
// A run touches its memory all over, and with small pages much of its time goes on faults and address translation.
// The block takes no real memory, and the heap reuses its addresses once it is collected.
func preferHugePages() {
	_ = syscall.Madvise(make([]byte, 256*megabyte), syscall.MADV_HUGEPAGE) // only a hint
	runtime.GC()
}
