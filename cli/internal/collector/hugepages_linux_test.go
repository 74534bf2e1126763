package collector

import (
	"fmt"
	"os"
	"reflect"
	"runtime"
	"strings"
	"testing"
)

func TestNewObjectsLieWhereHugePagesAreAskedFor(t *testing.T) {
	if _, err := os.Stat("/sys/kernel/mm/transparent_hugepage"); err != nil {
		t.Skip("this kernel has no huge pages")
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
