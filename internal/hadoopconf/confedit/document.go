package confedit

import (
	"bytes"
	"encoding/xml"
	"errors"
	"html"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"yarnsim/internal/hadoopconf/fairconf"
	"yarnsim/internal/hadoopconf/knob"
)

// A splice puts content in the place of text[from:to].
type splice struct {
	from, to int
	content  string
}

func (s splice) apply(text []byte) []byte {
	return slices.Concat(text[:s.from], []byte(s.content), text[s.to:])
}

type span struct{ from, to int }

// A node is an element, and where it lies in its file's bytes.
type node struct {
	name                   string
	attributes             map[string]string
	text                   string
	words                  []span // the pieces of text that are not blank; a comment may part them
	children               []*node
	start, inner, end, out int // <start>inner … end</out>
}

func (n *node) field(name string) string {
	for _, child := range slices.Backward(n.children) {
		if child.name == name {
			return strings.TrimSpace(child.text)
		}
	}
	return strings.TrimSpace(n.attributes[name])
}

func (n *node) last(is func(*node) bool) *node {
	for _, child := range slices.Backward(n.children) {
		if is(child) {
			return child
		}
	}
	return nil
}

// scan returns the root of a document that config has read before. Text in an old encoding is masked, byte for byte.
func scan(text []byte) (*node, error) {
	masked := bytes.Replace(text, []byte(`version="1.1"`), []byte(`version="1.0"`), 1)
	if !utf8.Valid(masked) {
		for i, b := range masked {
			masked[i] = min(b, '~')
		}
	}
	decoder := xml.NewDecoder(bytes.NewReader(masked))
	decoder.Strict, decoder.CharsetReader = false, func(_ string, in io.Reader) (io.Reader, error) { return in, nil }
	open := []*node{{}}
	for {
		from := int(decoder.InputOffset())
		token, err := decoder.Token()
		if err != nil {
			return nil, errors.Join(errors.New("it cannot be edited"), err)
		}
		switch top := open[len(open)-1]; token := token.(type) {
		case xml.StartElement:
			n := &node{name: token.Name.Local, attributes: map[string]string{}, start: from, inner: int(decoder.InputOffset())}
			for _, attribute := range token.Attr {
				n.attributes[attribute.Name.Local] = attribute.Value
			}
			top.children = append(top.children, n)
			open = append(open, n)
		case xml.CharData:
			top.text += string(token)
			if len(bytes.TrimSpace(token)) > 0 {
				top.words = append(top.words, span{from, int(decoder.InputOffset())})
			}
		case xml.EndElement:
			top.end = from
			top.out = int(decoder.InputOffset())
			open = open[:len(open)-1]
			if len(open) == 1 {
				return top, nil
			}
		}
	}
}

// fill puts content between an element's tags, in place of text[from:to]. An element such as <a/> gains an end tag.
func fill(n *node, from, to int, content string) splice {
	if n.inner == n.out {
		return splice{n.out - len("/>"), n.out, ">" + content + "</" + n.name + ">"}
	}
	return splice{from, to, content}
}

// setText keeps the blanks around the old value, and any comment beside it.
func setText(text []byte, n *node, value string) (splice, error) {
	from, to := n.end, n.end
	switch {
	case len(n.words) > 1:
		return splice{}, errors.New("a comment splits the value")
	case len(n.words) == 1:
		old := text[n.words[0].from:n.words[0].to]
		from = n.words[0].from + bytes.Index(old, bytes.TrimSpace(old))
		to = from + len(bytes.TrimSpace(old))
	}
	return fill(n, from, to, html.EscapeString(value)), nil
}

func newlineOf(text []byte) string {
	if bytes.Contains(text, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}

// addChild adds lines at the end of an element, with the file's own indentation and line ends.
func addChild(text []byte, n *node, lines string) splice {
	newline := newlineOf(text)
	outer := indentAt(text, n.start)
	indent := outer + "  "
	if len(n.children) > 0 && bytes.Contains(text[n.inner:n.children[0].start], []byte("\n")) {
		indent = indentAt(text, n.children[0].start)
	}
	var added string
	for line := range strings.SplitSeq(strings.TrimSuffix(lines, "\n"), "\n") {
		added += newline + indent + line
	}
	at := n.inner + len(bytes.TrimRight(text[n.inner:n.end], " \t\r\n"))
	if !bytes.Contains(text[at:n.end], []byte("\n")) {
		added += newline + outer
	}
	return fill(n, at, at, added)
}

func indentAt(text []byte, at int) string {
	line := text[bytes.LastIndexByte(text[:at], '\n')+1 : at]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

// setInXML changes a setting that is named as in package knob.
func setInXML(text []byte, setting, value string) (splice, error) {
	root, err := scan(text)
	if err != nil {
		return splice{}, err
	}
	if element, ok := fairconf.ParseSetting(setting); ok {
		return setElement(text, root, element.Steps(), value)
	}
	_, asNew := knob.XML(setting, value)
	return setProperty(text, root, setting, value, asNew)
}

// setProperty changes the definition that is in force: the first that is final, else the last.
func setProperty(text []byte, root *node, key, value, asNew string) (splice, error) {
	var found *node
	for _, property := range root.children {
		if property.name == "property" && property.field("name") == key && (found == nil || found.field("final") != "true") {
			found = property
		}
	}
	if found == nil {
		return addChild(text, root, asNew), nil
	}
	if old := found.last(func(n *node) bool { return n.name == "value" }); old != nil {
		return setText(text, old, value)
	}
	return addChild(text, found, "<value>"+html.EscapeString(value)+"</value>"), nil
}

func setElement(text []byte, at *node, steps []fairconf.Step, value string) (splice, error) {
	for i, step := range steps {
		next := at.last(func(n *node) bool { return step.Is(n.name, n.attributes["name"]) })
		switch isRoot := i == 0 && step == fairconf.RootStep; {
		case next != nil:
			at = next
		case isRoot && len(steps) == 2:
			return splice{}, errors.New("it has no element for root")
		case !isRoot: // which the file may leave out
			return addChild(text, at, knob.Nest(steps[i:], value)), nil
		}
	}
	return setText(text, at, value)
}
