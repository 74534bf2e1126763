package collector

import (
	"math"
	"runtime/debug"
	"syscall"
)

// The first 512 MiB of the heap may lie on huge pages. They take no memory until the heap grows into them, and
// are asked for in blocks because Linux refuses a single request for more than the machine has.
const (
	hugeBlocks    = 4
	hugeBlockSize = 128 * megabyte
)

// startOnHugePages asks for pages of 2 MiB, which many systems give only on request. A run touches its memory all over,
// and with small pages much of its time goes on page faults and on translating addresses.
//
// Go has no such setting, so this marks some blocks and frees them untouched. The heap's next objects take their place.
func startOnHugePages() {
	if isLimited(syscall.RLIMIT_AS) || isLimited(syscall.RLIMIT_DATA) {
		return // the blocks would count towards the limit, though they take no memory
	}
	percent := debug.SetGCPercent(-1) // or each block would be collected, and the next one take its place
	for range hugeBlocks {
		_ = syscall.Madvise(make([]byte, hugeBlockSize), syscall.MADV_HUGEPAGE) // it is only a hint
	}
	debug.FreeOSMemory()
	debug.SetGCPercent(percent)
}

func isLimited(resource int) bool {
	var limit syscall.Rlimit
	return syscall.Getrlimit(resource, &limit) != nil || limit.Cur != math.MaxUint64
}
