//go:build !linux

package collector

func preferHugePages() {}
