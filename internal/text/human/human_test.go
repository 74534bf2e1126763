package human

import "testing"

func TestAmounts(t *testing.T) {
	for _, c := range [][2]string{
		{Duration(int64(0)), "0s"}, {Duration(250.4), "250ms"}, {Duration(int64(1500)), "1.5s"},
		{Duration(int64(59_990)), "1m"}, {Duration(int64(-252_000)), "-4m12s"}, {Duration(int64(3_599_900)), "1h"},
		{Duration(int64(90_000_000)), "25h"}, {Duration(int64(180_000_000)), "2d2h"},
		{Memory(int64(512)), "512 MiB"}, {Memory(int64(2560)), "2.5 GiB"}, {Memory(int64(10 << 20)), "10 TiB"},
		{Count(-123456), "-123,456"}, {Plural(1, "node"), "1 node"}, {Plural(3000, "node"), "3,000 nodes"},
		{Number(1.256), "1.26"}, {Number(12345.6), "12,346"},
		{Percent(0), "0%"}, {Percent(0.0001), "<0.1%"}, {Percent(0.5), "50%"}, {Percent(0.996), "99.6%"}, {Percent(1), "100%"},
		{Command([]string{"run", "a.csv", "it's $x", ""}), `run a.csv 'it'\''s $x' ''`},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
