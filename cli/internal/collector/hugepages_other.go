//go:build !linux

package collector

func startOnHugePages(uint64) {}
func moveToHugePages(uint64)  {}
