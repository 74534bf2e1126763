// Package model holds the words that the simulator's actors share: resources, ids, settings,
// protocol messages, and the observer that results are built from.
package model

import (
	"encoding/json"
	"fmt"
	"math"
)

// MaxCustomTypes is how many resource types a run may have besides memory and vcores.
const MaxCustomTypes = 3

// A Resource is an amount of memory (MB), vcores and custom types. Amounts may be negative.
// Type 0 is memory, 1 is vcores, and the rest follow Config.ResourceTypes.
type Resource struct {
	Memory int64
	VCores int64
	custom customAmounts
}

// customAmounts is a struct, not an array, so that a Resource can live in registers.
type customAmounts struct{ a, b, c int32 }

// Unbounded is larger than any real amount of every type.
func Unbounded() Resource {
	return Resource{math.MaxInt64, math.MaxInt32, customAmounts{math.MaxInt32, math.MaxInt32, math.MaxInt32}}
}

// Amount returns the amount of type i.
func (r Resource) Amount(i int) int64 {
	switch i {
	case 0:
		return r.Memory
	case 1:
		return r.VCores
	case 2:
		return int64(r.custom.a)
	case 3:
		return int64(r.custom.b)
	default:
		return int64(r.custom.c)
	}
}

// With returns r with the amount of type i replaced. Custom amounts saturate at 32 bits.
func (r Resource) With(i int, amount int64) Resource {
	narrow := int32(max(math.MinInt32, min(amount, math.MaxInt32)))
	switch i {
	case 0:
		r.Memory = amount
	case 1:
		r.VCores = amount
	case 2:
		r.custom.a = narrow
	case 3:
		r.custom.b = narrow
	default:
		r.custom.c = narrow
	}
	return r
}

// Plus returns r + o.
func (r Resource) Plus(o Resource) Resource {
	return Resource{r.Memory + o.Memory, r.VCores + o.VCores,
		customAmounts{r.custom.a + o.custom.a, r.custom.b + o.custom.b, r.custom.c + o.custom.c}}
}

// Minus returns r - o.
func (r Resource) Minus(o Resource) Resource {
	return Resource{r.Memory - o.Memory, r.VCores - o.VCores,
		customAmounts{r.custom.a - o.custom.a, r.custom.b - o.custom.b, r.custom.c - o.custom.c}}
}

// Times returns n times r.
func (r Resource) Times(n int) Resource {
	m := int32(n)
	return Resource{r.Memory * int64(n), r.VCores * int64(n), customAmounts{r.custom.a * m, r.custom.b * m, r.custom.c * m}}
}

// Min returns the smaller amount of each type.
func (r Resource) Min(o Resource) Resource {
	return Resource{min(r.Memory, o.Memory), min(r.VCores, o.VCores),
		customAmounts{min(r.custom.a, o.custom.a), min(r.custom.b, o.custom.b), min(r.custom.c, o.custom.c)}}
}

// Max returns the larger amount of each type.
func (r Resource) Max(o Resource) Resource {
	return Resource{max(r.Memory, o.Memory), max(r.VCores, o.VCores),
		customAmounts{max(r.custom.a, o.custom.a), max(r.custom.b, o.custom.b), max(r.custom.c, o.custom.c)}}
}

// FitsIn reports whether r is at most room in every type.
func (r Resource) FitsIn(room Resource) bool {
	return r.Memory <= room.Memory && r.VCores <= room.VCores &&
		r.custom.a <= room.custom.a && r.custom.b <= room.custom.b && r.custom.c <= room.custom.c
}

// IsZero reports whether every amount is 0.
func (r Resource) IsZero() bool { return r == Resource{} }

func (r Resource) String() string {
	text := fmt.Sprintf("%d MB, %d vcores", r.Memory, r.VCores)
	if r.custom != (customAmounts{}) {
		text += fmt.Sprintf(", custom %v", r.custom)
	}
	return text
}

// MarshalJSON writes the amounts of all types, in order.
func (r Resource) MarshalJSON() ([]byte, error) {
	return json.Marshal([]int64{r.Memory, r.VCores, int64(r.custom.a), int64(r.custom.b), int64(r.custom.c)})
}

// UnmarshalJSON reads what MarshalJSON writes.
func (r *Resource) UnmarshalJSON(text []byte) error {
	var amounts [2 + MaxCustomTypes]int64
	err := json.Unmarshal(text, &amounts)
	for i, amount := range amounts {
		*r = r.With(i, amount)
	}
	return err
}
