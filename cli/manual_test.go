package cli_test

import (
	"errors"
	"flag"
	"os"
	"os/exec"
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
	checkLinks(t, slices.Concat([]string{"README.md", "CHANGELOG.md"}, docs, others))
	for _, page := range docs {
		if !strings.Contains(read(t, "README.md"), "("+filepath.ToSlash(page)+")") {
			t.Errorf("the README does not link to %s", page)
		}
	}
}

func TestTheLinksInAReleaseArchiveLeadSomewhere(t *testing.T) {
	root, archive := testfiles.Root(), t.TempDir()
	testfiles.Tool(t, "git")
	if _, err := os.Stat(filepath.Join(root, ".git")); err != nil {
		t.Skip("needs a clone, since a release holds only files that git tracks")
	}
	script := filepath.Join(root, ".ci", "release-files")
	read(t, script) // so that go test does not use its cache once the script has changed
	list := exec.CommandContext(t.Context(), testfiles.Tool(t, "bash"), script)
	list.Stderr = t.Output()
	names, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(archive)
	var pages []string
	for name := range strings.SplitSeq(strings.TrimSpace(string(names)), "\n") {
		text := []byte(read(t, filepath.Join(root, name)))
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, text, 0o666)); err != nil {
			t.Fatal(err)
		}
		if filepath.Ext(name) == ".md" {
			pages = append(pages, name)
		}
	}
	if !slices.Contains(pages, "README.md") {
		t.Errorf("the README is not among %q", pages)
	}
	if checkLinks(t, pages); t.Failed() {
		t.Log("an archive holds what .ci/release-files prints, so a new file needs 'git add'")
	}
}

// checkLinks requires the file and the heading of each link that has no host.
func checkLinks(t *testing.T, pages []string) {
	link := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	for _, page := range pages {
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
}

// anchors names a page's headings as GitHub does.
func anchors(text string) (names []string) {
	punctuation := regexp.MustCompile(`[^\w -]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)$`).FindAllStringSubmatch(text, -1) {
		names = append(names, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return names
}
