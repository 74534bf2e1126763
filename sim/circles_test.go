package sim

import "testing"

func TestOnlySetbacksAloneMakeCircles(t *testing.T) {
	for name, c := range map[string]struct {
		prepare func(*Clock)
		want    Time
	}{
		"nothing else":         {func(*Clock) {}, 6 * Hour},
		"an achievement":       {func(c *Clock) { c.At(Minute, 0, 0, c.Achieve) }, 6*Hour + 10*Minute},
		"a promise that holds": {func(c *Clock) { c.At(10*Hour+Minute, 0, 0, func() {}) }, 16 * Hour},
	} {
		clock := NewClock()
		c.prepare(clock)
		var setBack func()
		setBack = func() {
			clock.SetBack()
			clock.At(clock.Now()+10*Minute, 0, 0, setBack)
		}
		for setBack(); !clock.InCircles() && clock.Step(24*Hour); {
		}
		if clock.Now() != c.want {
			t.Errorf("with %s: in circles at %d ms, want %d", name, clock.Now(), c.want)
		}
	}
}
