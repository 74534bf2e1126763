//go:build !linux

package collector

func startOnHugePages() {}
