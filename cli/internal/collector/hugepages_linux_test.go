package collector

import (
	"fmt"
	"os"
	"reflect"
	"runtime"
	"strings"
	"syscall"
	"testing"
)

func TestNewObjectsLieWhereHugePagesAreAskedFor(t *testing.T) {
	if _, err := os.Stat("/sys/kernel/mm/transparent_hugepage"); err != nil {
		t.Skip("this kernel has no huge pages")
	}
	if isLimited(syscall.RLIMIT_AS) || isLimited(syscall.RLIMIT_DATA) {
		t.Skip("virtual memory is limited")
	}
	startOnHugePages()
	object := make([]byte, 16*megabyte)
	defer runtime.KeepAlive(object)
	address := reflect.ValueOf(&object[len(object)-1]).Pointer()
	mappings, err := os.ReadFile("/proc/self/smaps")
	if err != nil {
		t.Fatal(err)
	}
	holdsIt := false
	for line := range strings.Lines(string(mappings)) {
		var from, to uintptr
		if _, err := fmt.Sscanf(line, "%x-%x", &from, &to); err == nil {
			holdsIt = from <= address && address < to
		} else if holdsIt && strings.HasPrefix(line, "VmFlags:") && strings.Contains(line, " hg") {
			return
		}
	}
	t.Errorf("no mapping with the flag hg holds %#x", address)
}

func TestNoBlocksAreTakenUnderALimitOnVirtualMemory(t *testing.T) {
	var before syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_AS, &before); err != nil {
		t.Fatal(err)
	}
	if err := syscall.Setrlimit(syscall.RLIMIT_AS, &syscall.Rlimit{Cur: min(before.Cur, 1<<46), Max: before.Max}); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = syscall.Setrlimit(syscall.RLIMIT_AS, &before) }()
	var start, end runtime.MemStats
	runtime.ReadMemStats(&start)
	startOnHugePages()
	runtime.ReadMemStats(&end)
	if taken := end.TotalAlloc - start.TotalAlloc; taken >= hugeBlockSize {
		t.Errorf("it took %d bytes", taken)
	}
}
