package confedit

import (
	_ "embed"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"yarnsim/internal/hadoopconf/catalog"
	"yarnsim/internal/text/human"
	"yarnsim/internal/web/page"
)

// ScriptFile is the name of the script that makes the changes.
const ScriptFile = "apply.sh"

//go:embed apply.sh
var scriptFunctions string

// A HowTo says how the changes get into the real files.
type HowTo struct {
	// Command changes the Files. There is none without an output folder.
	Command string   `json:"command,omitempty"`
	Files   []string `json:"files"`
	// ByHand are the changes that have no place in those files, such as what only a cluster manager holds.
	ByHand []string `json:"by_hand,omitempty"`
	// Overrides are the settings that a flag or a scenario gave to the runs. The command does not write them.
	Overrides []string `json:"overrides,omitempty"`
}

// WriteScript writes the script at path, if any file changes. It will lie in the folder out, which may be "".
func (f *Files) WriteScript(path, out string, overrides map[string]string) (HowTo, error) {
	h := HowTo{Files: append([]string{}, f.changed()...), ByHand: f.byHand}
	for _, key := range slices.Sorted(maps.Keys(overrides)) {
		if !strings.HasPrefix(key, "yarnsim.") && !catalog.IsSecret(key, "") { // a cluster has no use for the first, and a run none for the second
			h.Overrides = append(h.Overrides, key)
		}
	}
	if len(h.Files) == 0 || out == "" {
		return h, nil
	}
	h.Command = human.Command([]string{"sh", filepath.Join(out, ScriptFile), f.dir})
	return h, os.WriteFile(path, []byte(f.script()), 0o666)
}

// script quotes nothing of a file but the values that it replaces.
func (f *Files) script() string {
	var out strings.Builder
	out.WriteString(scriptFunctions)
	for _, path := range slices.Sorted(maps.Keys(f.edited)) {
		if f.edited[path].reliedOn {
			fmt.Fprintf(&out, "\nrely %s %s\n", quoted(f.name(path)), f.edited[path].digest)
		}
	}
	for _, path := range f.changed() {
		file := f.edited[path]
		fmt.Fprintf(&out, "\nedit %s %s\n", quoted(f.name(path)), file.digest)
		if file.whole {
			fmt.Fprintf(&out, "write %s\n", forPrintf(file.text))
			continue
		}
		text := file.original
		for _, s := range file.splices {
			old := file.onDisk(text[s.from:s.to])
			fmt.Fprintf(&out, "replace %d %d %s %s\n", len(file.onDisk(text[:s.from])), len(old), forPrintf(old), forPrintf(file.onDisk([]byte(s.content))))
			text = s.apply(text)
		}
	}
	return out.String() + "\nfinish\n"
}

func (f file) onDisk(text []byte) []byte {
	encoded, _ := f.encoding.NewEncoder().Bytes(text) // UTF-16 has every character
	return encoded
}

func quoted(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// forPrintf returns the word from which printf %b makes these bytes.
func forPrintf(text []byte) string {
	var out strings.Builder
	for _, b := range text {
		if b == '\\' || b > '~' || b < ' ' && b != '\n' && b != '\t' {
			fmt.Fprintf(&out, `\0%03o`, b)
		} else {
			out.WriteByte(b)
		}
	}
	return quoted(out.String())
}

// AddTo tells the reader what to do.
func (h HowTo) AddTo(p *page.Page) {
	if len(h.Files)+len(h.ByHand) == 0 {
		return
	}
	p.Heading("To apply it")
	if files := strings.Join(h.Files, " and "); h.Command != "" {
		p.Textf("This command makes the changes in %s:", files)
		p.Code(h.Command)
	} else if files != "" {
		p.Textf("Add --out DIR for a script that makes the changes in %s.", files)
	}
	if len(h.ByHand) > 0 {
		p.Textf("The files that were read have no place for these, so set them where the cluster's configuration is kept:")
		p.List(h.ByHand...)
	}
	if len(h.Overrides) > 0 {
		p.Textf("The runs also had %s from -D or the scenario. The changes leave those out.", strings.Join(h.Overrides, ", "))
	}
}
