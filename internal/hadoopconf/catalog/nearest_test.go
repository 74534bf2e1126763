package catalog

import "testing"

func TestASwapIsOneSlipAndAnotherChineseCharacterIsMore(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want int
	}{{"queue", "queue", 0}, {"queue", "qeuue", 1}, {"queue", "queues", 1}, {"", "etl", 3}, {"数据甲", "数据乙", 3}} {
		if got := Distance(c.a, c.b); got != c.want {
			t.Errorf("%q to %q is %d, want %d", c.a, c.b, got, c.want)
		}
	}
}
