package capacityconf

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"yarnsim/internal/hadoopconf/calc"
	"yarnsim/model"
)

// A mode is a way to write a capacity. Where siblings mix them, they are served in this order.
type mode uint8

const (
	fixed mode = iota
	percentage
	weighted
)

// A vector is a capacity with a mode for each resource type. The zero value is nothing.
type vector [2 + model.MaxCustomTypes]struct {
	mode  mode
	value float64
}

func uniform(m mode, value float64) (v vector) {
	for i := range v {
		v[i].mode, v[i].value = m, value
	}
	return v
}

func (v *vector) amounts() (r resource) {
	for i, entry := range v {
		r = r.With(i, calc.Truncate(entry.value))
	}
	return r
}

func (v *vector) has(m mode) bool {
	for _, entry := range v {
		if entry.mode == m {
			return true
		}
	}
	return false
}

var (
	bracketed = regexp.MustCompile(`^\[[\w.,\-=% /]+\]$`)
	quantity  = regexp.MustCompile(`^([0-9.]+) ?([A-Za-z%]*)$`)
	// mebibytes gives the size of each of Hadoop's units that is of use for memory.
	mebibytes = map[string]float64{"": 1, "Ki": 1.0 / 1024, "Mi": 1, "Gi": 1 << 10, "Ti": 1 << 20, "Pi": 1 << 30,
		"k": 1e3 / (1 << 20), "M": 1e6 / (1 << 20), "G": 1e9 / (1 << 20), "T": 1e12 / (1 << 20), "P": 1e15 / (1 << 20)}
)

// IsWeight reports whether a capacity is written as a weight, as 4w is.
func IsWeight(capacity string) bool { return strings.HasSuffix(capacity, "w") }

// IsVector reports whether a capacity is written type by type, as [memory=4096,vcores=4] is.
func IsVector(capacity string) bool { return bracketed.MatchString(capacity) }

// Weight writes a number as a capacity that is a weight.
func Weight(number string) string { return number + "w" }

// Amounts writes megabytes and vcores as a capacity.
func Amounts(memory, vcores int64) string {
	return fmt.Sprintf("[memory=%d,vcores=%d]", memory, vcores)
}

func (c *Config) typeIndex(name string) int {
	if name == "memory" {
		return 0
	}
	return slices.Index(c.types, name)
}

// readVector reads "[memory=100Gi,vcores=20%]". Without memory, the whole of it counts for nothing.
func (c *Config) readVector(key, text string) (v vector) {
	for pair := range strings.SplitSeq(text[1:len(text)-1], ",") {
		name, amount, _ := strings.Cut(pair, "=")
		name = strings.TrimSpace(name)
		i, parts := c.typeIndex(name), quantity.FindStringSubmatch(strings.TrimSpace(amount))
		if i < 0 {
			c.settings.Warn(key, "%q is not a resource type, so its amount is ignored; the types are %s", name, strings.Join(c.types, ", "))
			continue
		}
		if parts == nil {
			c.settings.Refuse(key, "%q is not an amount of %s", amount, name)
			continue
		}
		value, err := strconv.ParseFloat(parts[1], 64)
		switch unit, known := mebibytes[parts[2]]; {
		case err != nil, known && strings.Contains(parts[1], ".") && !strings.Contains(text, "%"):
			c.settings.Refuse(key, "%q is not a whole amount of %s", amount, name)
		case known:
			v[i].value = float64(calc.Truncate(value * unit))
		case parts[2] == "%" && c.vectors:
			v[i].mode, v[i].value = percentage, float64(float32(value))
		case parts[2] == "w" && c.vectors:
			v[i].mode, v[i].value = weighted, float64(float32(value))
		case parts[2] == "%" || parts[2] == "w":
			c.settings.Warn(key, "%s is ignored unless %slegacy-queue-mode.enabled is false", pair, Prefix)
		default:
			c.settings.Warn(key, "%q is not a unit, so %s is ignored; write Mi, Gi or Ti", parts[2], pair)
		}
	}
	if v[0].value == 0 {
		return vector{}
	}
	return v
}

// parseAllocation reads "memory=8G,vcores=4,gpu=1". Types that it does not name are 0.
func (c *Config) parseAllocation(text string) (size resource, _ error) {
	for pair := range strings.SplitSeq(text, ",") {
		name, amount, _ := strings.Cut(strings.TrimSpace(pair), "=")
		if name == "gpu" || name == "fpga" {
			name = "yarn.io/" + name
		}
		i, digits := c.typeIndex(name), strings.TrimRight(amount, "MmGgi ")
		n, err := strconv.ParseUint(digits, 10, 31)
		if i < 0 || err != nil {
			return size, fmt.Errorf("%q is not a resource type with an amount, such as memory=8G; the types are %s", pair, strings.Join(c.types, ", "))
		}
		if i == 0 && strings.ContainsAny(amount, "Gg") {
			n *= 1024
		}
		size = size.With(i, int64(n))
	}
	return size, nil
}
