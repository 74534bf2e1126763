package foreign

import (
	"errors"
	"flag"
	"strings"

	"yarnsim/internal/text/human"
)

// An option is a number that is written with a unit.
type option struct {
	text  string
	value int64
	parse func(string) (int64, error)
}

func (o *option) String() string { return o.text }

func (o *option) Set(text string) (err error) {
	o.text = text
	o.value, err = o.parse(text)
	return err
}

func declare(options *flag.FlagSet, name, initial, usage string, parse func(string) (int64, error)) *int64 {
	o := &option{parse: parse}
	if err := o.Set(initial); err != nil {
		panic(err)
	}
	options.Var(o, name, usage)
	return &o.value
}

// Megabytes declares an option such as 128MiB.
func Megabytes(options *flag.FlagSet, name, initial, usage string) *int64 {
	return declare(options, name, initial, usage, human.ParseMemory)
}

// Millis declares an option such as 90s.
func Millis(options *flag.FlagSet, name, initial, usage string) *int64 {
	return declare(options, name, initial, usage, human.ParseDuration)
}

// Unit declares an option that names a unit of memory. Its value is in bytes, and 0 for "auto".
func Unit(options *flag.FlagSet, name, usage string) *int64 {
	return declare(options, name, "auto", usage, func(text string) (int64, error) {
		units := map[string]int64{"auto": 0, "b": 1, "kb": 1 << 10, "mb": 1 << 20, "gb": 1 << 30}
		bytes, known := units[strings.Replace(strings.ToLower(text), "ib", "b", 1)]
		if !known {
			return 0, errors.New("write B, KiB, MiB or GiB")
		}
		return bytes, nil
	})
}
