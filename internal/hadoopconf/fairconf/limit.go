package fairconf

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"yarnsim/model"
)

const typeCount = 2 + model.MaxCustomTypes

// A Limit is a fixed amount of resources, or a fraction of the cluster in each type.
type Limit struct {
	Fixed     model.Resource
	Relative  bool
	Fractions [typeCount]float64
}

// Of returns the limit on a cluster of the given size.
func (l Limit) Of(cluster model.Resource) model.Resource {
	if !l.Relative {
		return l.Fixed
	}
	var amount model.Resource
	for i, fraction := range l.Fractions {
		amount = amount.With(i, int64(min(float64(cluster.Amount(i))*fraction, 1<<62)))
	}
	return amount
}

// IsUnbounded reports whether the limit holds nothing back on any cluster.
func (l Limit) IsUnbounded() bool { return !l.Relative && l.Fixed == model.Unbounded() }

var (
	percentage   = regexp.MustCompile(`^(-?\d+(?:\.\d*)?)\s*%\s*([a-z]*)$`)
	amountInUnit = regexp.MustCompile(`^(-?\d+)(?:\.\d*)?\s*([a-z]+)`)
	spacedAmount = regexp.MustCompile(`-?\d+(?:\.\d*)?\s*[a-z]+\s*`)

	errSpelling = errors.New(`write "4096 mb, 2 vcores", "memory-mb=4096, vcores=2", "50%" or "50% memory, 25% cpu"`)
)

// A limitParser reads the spellings of a resource.
type limitParser struct {
	customTypes []string
	// searches is true for releases before 3.3, which look for each number anywhere in the text.
	searches bool
}

// parse reads a limit. Types that a list of names leaves out get their amount in missing.
func (p limitParser) parse(text string, missing model.Resource) (Limit, error) {
	switch {
	case strings.Contains(text, "="):
		return p.parseNamed(text, missing)
	case strings.Contains(text, "%"):
		return p.parsePercentages(strings.ToLower(text))
	default:
		return p.parseAmounts(strings.ToLower(text))
	}
}

// parseNamed reads "memory-mb=4096, vcores=2" and "memory-mb=50%, vcores=25%".
func (p limitParser) parseNamed(text string, missing model.Resource) (Limit, error) {
	limit := Limit{Fixed: missing}
	if strings.Contains(text, "%") {
		limit = everyType(1)
	}
	names := append([]string{"memory-mb", "vcores"}, p.customTypes...)
	for _, item := range splitList(text) {
		name, value, _ := strings.Cut(item, "=")
		name, value = strings.TrimSpace(name), strings.TrimSpace(value)
		i := slices.Index(names, name)
		if i < 0 {
			return limit, fmt.Errorf("%q is none of the resource types (%s)", name, strings.Join(names, ", "))
		}
		if limit.Relative {
			fraction, ok := parseFraction(value, "")
			if !ok {
				return limit, fmt.Errorf("if one value is a percentage all must be, and %q is not", value)
			}
			limit.Fractions[i] = fraction
			continue
		}
		amount, err := strconv.ParseInt(value, 10, 64)
		if err != nil || amount < 0 {
			return limit, fmt.Errorf("%s must be a whole number of 0 or more, without a unit", name)
		}
		limit.Fixed = limit.Fixed.With(i, amount)
	}
	return limit, nil
}

// parsePercentages reads "50%" and "50% memory, 25% cpu". The second leaves custom types at 0.
func (p limitParser) parsePercentages(text string) (Limit, error) {
	items := splitList(text)
	if len(items) == 1 {
		fraction, ok := parseFraction(p.find(items, "%", ""), "")
		if !ok {
			return Limit{}, errSpelling
		}
		return everyType(fraction), nil
	}
	limit := Limit{Relative: true}
	for i, unit := range []string{"memory", "cpu"} {
		fraction, ok := parseFraction(p.find(items, "%", unit), unit)
		if !ok {
			return Limit{}, errSpelling
		}
		limit.Fractions[i] = fraction
	}
	return limit, nil
}

// parseAmounts reads "4096 mb, 2 vcores", in either order, with or without the comma.
func (p limitParser) parseAmounts(text string) (Limit, error) {
	items := splitList(text)
	if len(items) != 2 && !p.searches {
		items = spacedAmount.FindAllString(text, 3)
		if len(items) != 2 {
			return Limit{}, errSpelling
		}
	}
	var limit Limit
	for i, unit := range []string{"mb", "vcores"} {
		match := amountInUnit.FindStringSubmatch(p.find(items, "", unit))
		if match == nil || !strings.HasPrefix(match[2], unit) {
			return Limit{}, errSpelling
		}
		amount, err := strconv.ParseInt(match[1], 10, 32)
		if err != nil || amount < 0 {
			return Limit{}, fmt.Errorf("%s must be from 0 to 2147483647", unit)
		}
		limit.Fixed = limit.Fixed.With(i, amount)
	}
	return limit, nil
}

// find returns the first item that is in the given unit, or "".
func (p limitParser) find(items []string, sign, unit string) string {
	if p.searches {
		return regexp.MustCompile(`\d+(\.\d*)?\s*` + sign + `\s*` + unit).FindString(strings.Join(items, ","))
	}
	for _, item := range items {
		if strings.Contains(item, unit) {
			return strings.TrimSpace(item)
		}
	}
	return ""
}

func parseFraction(text, unit string) (float64, bool) {
	match := percentage.FindStringSubmatch(text)
	if match == nil || match[2] != unit {
		return 0, false
	}
	percent, err := strconv.ParseFloat(match[1], 64)
	return percent / 100, err == nil && percent >= 0
}

func everyType(fraction float64) Limit {
	limit := Limit{Relative: true}
	for i := range limit.Fractions {
		limit.Fractions[i] = fraction
	}
	return limit
}

// splitList splits at commas and, as Java does, drops empty items at the end.
func splitList(text string) []string { return strings.Split(strings.TrimRight(text, ","), ",") }
