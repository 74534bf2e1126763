package config

import (
	"bytes"
	"compress/gzip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"regexp"
	"strings"

	"golang.org/x/net/html/charset"

	"yarnsim/internal/files/input"
	"yarnsim/internal/files/table"
	"yarnsim/internal/text/human"
	"yarnsim/model"
)

const (
	maxFileBytes   = 64 << 20
	maxXMLDepth    = 200
	maxXMLElements = 2_000_000
	// maxEntityBytes bounds what one entity can expand to.
	maxEntityBytes = 1024
)

var (
	xmlVersion11   = regexp.MustCompile(`^(<\?xml\s+version\s*=\s*["']1\.)1`)
	internalEntity = regexp.MustCompile(`<!ENTITY\s+(\S+)\s+(?:"([^"<&]*)"|'([^'<&]*)')`)
)

// refusal returns an error that names a place in an input.
func refusal(at model.Source, format string, args ...any) error {
	return model.Finding{Source: at, Message: fmt.Sprintf(format, args...)}
}

// fileError is a refusal of a whole file, without the system call's name that err may carry.
func fileError(path string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return refusal(model.Source{File: path}, "%v", err)
}

// readText returns a file's bytes, unpacked if it is named *.gz, and as UTF-8 if it starts with a byte-order mark.
func readText(path string) ([]byte, error) {
	file, err := input.Open(path)
	if err != nil {
		return nil, fileError(path, err)
	}
	defer file.Close()
	var content io.Reader = file
	if strings.HasSuffix(path, ".gz") {
		content, err = gzip.NewReader(file)
		if err != nil {
			return nil, fileError(path, err)
		}
	}
	text, err := io.ReadAll(io.LimitReader(table.Decode(content), maxFileBytes+1))
	if err != nil {
		return nil, fileError(path, err)
	}
	if len(text) > maxFileBytes {
		return nil, fileError(path, fmt.Errorf("larger than %d MiB, the limit for a configuration file", maxFileBytes>>20))
	}
	return text, nil
}

func readXML(path string) (*model.Element, error) {
	text, err := readText(path)
	if err != nil {
		return nil, err
	}
	return parseXML(text, path)
}

// parseXML returns the root element of a document that came from the named file.
func parseXML(text []byte, file string) (*model.Element, error) {
	// encoding/xml refuses version 1.1, which differs in nothing that a configuration uses.
	decoder := xml.NewDecoder(bytes.NewReader(xmlVersion11.ReplaceAll(text, []byte("${1}0"))))
	decoder.CharsetReader = declaredCharset
	document, references := &model.Element{}, bytes.Count(text, []byte("&"))
	open, texts := []*model.Element{document}, [][]byte{nil}
	for elements := 0; ; {
		line, _ := decoder.InputPos()
		at := model.Source{File: file, Line: line}
		token, err := decoder.Token()
		if err == io.EOF {
			break
		} else if err != nil {
			return nil, malformed(at, err)
		}
		top := len(open) - 1
		switch token := token.(type) {
		case xml.StartElement:
			if top == 0 && len(document.Children) > 0 {
				return nil, refusal(at, "not well-formed XML: %s; move it inside",
					xmlReason(fmt.Sprintf("<%s> stands after the end of <%s>", token.Name.Local, document.Children[0].Name)))
			}
			if top == maxXMLDepth {
				return nil, refusal(at, "elements are nested more than %d deep", maxXMLDepth)
			}
			elements++
			if elements > maxXMLElements {
				return nil, refusal(at, "a file may have at most %s elements; list a large cluster's nodes as CSV", human.Count(maxXMLElements))
			}
			element := newElement(token, at)
			open[top].Children = append(open[top].Children, element)
			open = append(open, element)
			texts = append(texts, nil)
		case xml.EndElement:
			open[top].Text = string(texts[top])
			open, texts = open[:top], texts[:top]
		case xml.CharData:
			if stray := bytes.TrimLeft(token, " \t\r\n"); top == 0 && len(stray) > 0 {
				at.Line += bytes.Count(token[:len(token)-len(stray)], []byte("\n"))
				return nil, refusal(at, "not well-formed XML: text outside the root element; remove it")
			}
			texts[top] = append(texts[top], token...)
		case xml.Directive:
			decoder.Entity = declaredEntities(string(token))
			for _, value := range decoder.Entity {
				if references*len(value) > maxFileBytes {
					return nil, refusal(at, "its entities could make more than %d MiB of text; write the values out", maxFileBytes>>20)
				}
			}
		}
	}
	if len(document.Children) == 0 {
		return nil, refusal(model.Source{File: file, Line: 1}, "not well-formed XML: it holds no element")
	}
	return document.Children[0], nil
}

func declaredCharset(label string, input io.Reader) (io.Reader, error) {
	if strings.HasPrefix(strings.ToLower(label), "utf-16") {
		return input, nil // readText has decoded it by its byte-order mark
	}
	return charset.NewReaderLabel(label, input)
}

func declaredEntities(doctype string) map[string]string {
	entities := map[string]string{}
	for _, match := range internalEntity.FindAllStringSubmatch(doctype, -1) {
		if text := match[2] + match[3]; len(text) <= maxEntityBytes {
			entities[match[1]] = text
		}
	}
	return entities
}

func newElement(start xml.StartElement, at model.Source) *model.Element {
	element := &model.Element{Name: start.Name.Local, Attributes: map[string]string{}, Source: at}
	for _, attribute := range start.Attr {
		element.Attributes[attribute.Name.Local] = attribute.Value
	}
	return element
}

func malformed(at model.Source, err error) error {
	reason := strings.TrimPrefix(err.Error(), "xml: ")
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		at.Line, reason = syntax.Line, syntax.Msg
	}
	reason = xmlReason(reason)
	switch {
	case strings.Contains(reason, "entity"):
		reason += "; write & as &amp;, and use xi:include for an entity that holds a file or markup"
	case strings.Contains(reason, "UTF-8"):
		reason += "; save the file as UTF-8, or name its encoding in the <?xml?> line"
	}
	return refusal(at, "not well-formed XML: %s", reason)
}
