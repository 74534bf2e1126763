package sweep

import "testing"

func FuzzAxis(f *testing.F) {
	for _, seed := range []string{"nodes=100..500:100,7", "load=0.5..2:0.25", "root.a maxResources=1 mb, 2 vcores;50%", "node-memory=64GiB"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		axis, err := ParseAxis(text)
		if err != nil {
			return
		}
		if points, err := grid([]Axis{axis}, 1); err == nil && (len(points) == 0 || len(points) > maxRuns) {
			t.Errorf("%d runs", len(points))
		}
	})
}
