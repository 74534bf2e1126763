package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
)

// A choice is a flag that takes one of a few words. The first is its default.
type choice struct {
	words  []string
	chosen int
}

func (c *choice) String() string { return c.words[c.chosen] }
func (c *choice) Type() string   { return strings.Join(c.words, "|") }

func (c *choice) Set(text string) error {
	at := slices.Index(c.words, strings.ToLower(text))
	if at < 0 {
		return fmt.Errorf("use one of %s", strings.Join(c.words, ", "))
	}
	c.chosen = at
	return nil
}

// A factor is a flag that takes 0.8 or 80%.
type factor float64

func (f *factor) String() string { return strconv.FormatFloat(float64(*f), 'g', -1, 64) }
func (f *factor) Type() string   { return "FACTOR" }

func (f *factor) Set(text string) error {
	value, isPercent, err := parseNumber(text)
	if err != nil {
		return errors.New("write a number such as 0.8, or a percentage such as 80%")
	}
	*f = factor(value)
	if isPercent {
		*f /= 100
	}
	return nil
}

// parseNumber reads a number that may end in a percent sign.
func parseNumber(text string) (value float64, isPercent bool, err error) {
	number, isPercent := strings.CutSuffix(text, "%")
	value, err = strconv.ParseFloat(strings.TrimSpace(number), 64)
	return value, isPercent, err
}

// maxSeeds is far above what narrows an interval usefully.
const maxSeeds = 1000

// A seedCount is the value of --seeds.
type seedCount int

func (n *seedCount) String() string { return strconv.Itoa(int(*n)) }
func (n *seedCount) Type() string   { return "N" }

func (n *seedCount) Set(text string) error {
	count, err := strconv.Atoi(text)
	if err != nil || count < 1 || count > maxSeeds {
		return fmt.Errorf("write a whole number from 1 to %d", maxSeeds)
	}
	*n = seedCount(count)
	return nil
}

func addSeedsFlag(cmd *cobra.Command, seeds *seedCount) {
	cmd.Flags().Var(seeds, "seeds", "run each case this often, with heartbeats and arrivals nudged, to tell a difference from chance")
}
