package collector

import (
	"runtime"
	"runtime/debug"
	"syscall"
	"unsafe"
)

// This file puts the heap on pages of 2 MiB, which many systems give only on request. A run touches its memory
// all over, and with small pages much of its time goes on faults and on translating addresses. Each request is only a hint.

const (
	hugePage = 2 * megabyte
	// madviseCollapse has Linux 6.1 and later move a range to huge pages at once.
	madviseCollapse = 25
)

// heapStart is near enough: the heap grows upwards from its first objects.
var heapStart = make([]byte, 64<<10)

// startOnHugePages marks a block, and frees it untouched. The heap's next objects take its place.
func startOnHugePages(size uint64) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // or the block would set off a collection of its own
	_ = syscall.Madvise(make([]byte, size), syscall.MADV_HUGEPAGE)
	runtime.GC()
}

// moveToHugePages is for a heap that has outgrown that block.
func moveToHugePages(size uint64) {
	start := uintptr(unsafe.Pointer(unsafe.SliceData(heapStart))) &^ (hugePage - 1)
	_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, start, uintptr(size)&^(hugePage-1), madviseCollapse)
}
