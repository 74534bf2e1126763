package collector

import (
	"syscall"
	"unsafe"
)

const (
	hugePage = 2 * megabyte
	// madviseCollapse has Linux 6.1 and later move a range to huge pages at once.
	madviseCollapse = 25
)

// heapStart is near enough: the heap grows upwards from its first objects.
var heapStart = make([]byte, 64<<10)

// useHugePages moves the heap to pages of 2 MiB, which many systems give only on request. A large run touches
// its memory all over, and with small pages much of its time goes on translating addresses.
func useHugePages(size uint64) {
	start := uintptr(unsafe.Pointer(unsafe.SliceData(heapStart))) &^ (hugePage - 1)
	_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, start, uintptr(size)&^(hugePage-1), madviseCollapse) // only a hint
}
