package cli_test

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"yarnsim/cli"
	"yarnsim/internal/files/testfiles"
)

var rewrite = flag.Bool("rewrite", false, "write the commands' output into the manual")

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestTheManualShowsRealOutput(t *testing.T) {
	for _, name := range []string{"walkthrough.md", "planning.md", "tasks.md"} {
		t.Run(name, func(t *testing.T) { checkConsoles(t, filepath.Join(testfiles.Root(), "docs", name)) })
	}
}

func checkConsoles(t *testing.T, path string) {
	text := read(t, path)
	inCopyOfExamples(t)
	console := regexp.MustCompile("(?s)```console\n\\$ yarnsim ([^\n]*)\n.*?```")
	if !console.MatchString(text) {
		t.Fatal("it has no commands")
	}
	updated := console.ReplaceAllStringFunc(text, func(block string) string {
		command := console.FindStringSubmatch(block)[1]
		want := "```console\n$ yarnsim " + command + "\n" + output(t, strings.Fields(command)...) + "```"
		if block != want && !*rewrite {
			t.Errorf("the output has changed; run 'go test ./cli -run RealOutput -rewrite' and read the page again. It is now:\n%s", want)
		}
		return want
	})
	if *rewrite {
		if err := os.WriteFile(path, []byte(updated), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func TestTheReadmeQuotesRealOutput(t *testing.T) {
	text := read(t, filepath.Join(testfiles.Root(), "README.md"))
	inCopyOfExamples(t)
	checkQuotes(t, text, output)
}

func TestTheRecipesQuoteRealOutput(t *testing.T) {
	text, dir := read(t, filepath.Join(testfiles.Root(), "docs", "recipes.md")), t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(testfiles.Shared(t, "faults/day"))); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	checkQuotes(t, text, func(_ *testing.T, args ...string) string {
		var printed strings.Builder
		cli.Main(args, &printed, &printed)
		return printed.String()
	})
}

// checkQuotes runs each block of commands that a text follows, whose lines must be in the last command's output.
func checkQuotes(t *testing.T, page string, run func(*testing.T, ...string) string) {
	text := strings.ReplaceAll(page, "\\\n", "")
	steps := regexp.MustCompile("```sh\n([^`]*)```\n\n```text\n([^`]*)```").FindAllStringSubmatch(text, -1)
	if len(steps) == 0 {
		t.Fatal("it quotes no output")
	}
	for _, step := range steps {
		var got string
		for command := range strings.Lines(step[1]) {
			got = run(t, wordsOf(command)[1:]...)
		}
		for quote := range strings.Lines(step[2]) {
			if !strings.Contains(got, strings.TrimSpace(quote)) {
				t.Errorf("%q is not in the output of\n%s%s", quote, step[1], got)
			}
		}
	}
}

// wordsOf splits a command as a shell does, if its only quotes are single ones around whole words.
func wordsOf(command string) (words []string) {
	for _, word := range regexp.MustCompile(`'[^']*'|\S+`).FindAllString(command, -1) {
		words = append(words, strings.Trim(word, "'"))
	}
	return words
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	t.Chdir(testfiles.Root())
	docs, _ := filepath.Glob("docs/*.md")
	others, _ := filepath.Glob("*/README.md")
	link := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	for _, page := range slices.Concat([]string{"README.md"}, docs, others) {
		for _, match := range link.FindAllStringSubmatch(read(t, page), -1) {
			target := page
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(page), match[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if match[2] != "" && !slices.Contains(anchors(read(t, target)), match[2]) {
				t.Errorf("%s: %s has no heading #%s", page, target, match[2])
			}
		}
	}
	for _, page := range docs {
		if !strings.Contains(read(t, "README.md"), "("+filepath.ToSlash(page)+")") {
			t.Errorf("the README does not link to %s", page)
		}
	}
}

// anchors names a page's headings as GitHub does.
func anchors(text string) (names []string) {
	punctuation := regexp.MustCompile(`[^\w -]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)$`).FindAllStringSubmatch(text, -1) {
		names = append(names, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return names
}
