package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"yarnsim/internal/files/testfiles"
)

var (
	exampleLine = regexp.MustCompile(`yarnsim ([^|)\n]*)`)
	shellWord   = regexp.MustCompile(`'[^']*'|\S+`)
)

func TestEveryCommandHasExamplesThatParse(t *testing.T) {
	root := newRoot()
	for _, command := range append(root.Commands(), root) {
		if command.Hidden {
			continue
		}
		if !strings.Contains(command.Example, command.CommandPath()+" ") {
			t.Errorf("the help of %q has no example of it", command.CommandPath())
		}
		for _, example := range exampleLine.FindAllStringSubmatch(command.Example, -1) {
			if err := parse(example[1]); err != nil {
				t.Errorf("%s: %v", example[0], err)
			}
		}
	}
}

// parse checks a command line's flags and arguments, and runs nothing.
func parse(line string) error {
	words := shellWord.FindAllString(line, -1)
	for i := range words {
		words[i] = strings.Trim(words[i], "'")
	}
	command, rest, err := newRoot().Find(words)
	if err != nil {
		return err
	}
	if err := command.ParseFlags(rest); err != nil {
		return err
	}
	if err := command.ValidateFlagGroups(); err != nil {
		return err
	}
	return command.ValidateArgs(command.Flags().Args())
}

func TestTheManualsCommandsParse(t *testing.T) {
	// A line of a code block, up to a comment or a redirection.
	documented := regexp.MustCompile(`(?m)^(?:\$ )?yarnsim ([a-z-][^#\n]*?)(?: +#.*| >> .*)?$`)
	pages, _ := filepath.Glob(filepath.Join(testfiles.Root(), "docs", "*.md"))
	found := 0
	for _, page := range append(pages, filepath.Join(testfiles.Root(), "README.md")) {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, block := range regexp.MustCompile("(?s)```.*?```").FindAllString(string(text), -1) {
			for _, line := range documented.FindAllStringSubmatch(strings.ReplaceAll(block, "\\\n", ""), -1) {
				found++
				if err := parse(line[1]); err != nil {
					t.Errorf("%s: %s: %v", filepath.Base(page), line[0], err)
				}
			}
		}
	}
	if found == 0 {
		t.Error("the manual has no commands")
	}
}
