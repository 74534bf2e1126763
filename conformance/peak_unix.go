//go:build unix

package main

import (
	"os"
	"runtime"
	"syscall"
)

// peakMB returns the most memory that an ended process, or one of its children, had resident.
func peakMB(state *os.ProcessState) int64 {
	peak := state.SysUsage().(*syscall.Rusage).Maxrss >> 10
	if runtime.GOOS == "darwin" { // it counts bytes, where others count KiB
		peak >>= 10
	}
	return int64(peak) //nolint:unconvert // it is narrower on 32-bit systems
}
