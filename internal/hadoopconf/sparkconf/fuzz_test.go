package sparkconf

import (
	"math"
	"strings"
	"testing"
)

func FuzzProperty(f *testing.F) {
	for i, value := range []string{"4g", "512", "0.25", "60s", "true"} {
		f.Add(uint8(i), value)
	}
	f.Fuzz(func(t *testing.T, pick uint8, value string) {
		key := Keys[int(pick)%len(Keys)]
		c := FromMap(map[string]string{key: value})
		for _, mib := range []int64{c.ExecutorMiB(), c.MasterMiB(), c.mebibytes(key, 0, "b")} {
			if mib < 0 || mib > math.MaxInt32 {
				t.Errorf("%s gives %d MiB", key, mib)
			}
		}
		if ms := c.Millis(key, 0, "s"); ms < 0 || ms > Forever {
			t.Errorf("%s gives %d ms", key, ms)
		}
		if err := c.Err(); err != nil && !strings.HasPrefix(err.Error(), key) {
			t.Errorf("%s is not named in: %v", key, err)
		}
	})
}
