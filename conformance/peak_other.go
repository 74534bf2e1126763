//go:build !unix

package main

import "os"

// peakMB returns 0: this system does not report the memory of an ended process.
func peakMB(*os.ProcessState) int64 { return 0 }
