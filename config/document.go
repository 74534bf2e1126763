package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"yarnsim/model"
)

// parseDocument reads JSON or YAML into a tree in which each value has its line.
func parseDocument(path string, text []byte) (*yaml.Node, error) {
	if start := bytes.TrimSpace(text); len(start) > 0 && (start[0] == '{' || start[0] == '[') {
		if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(json.RawMessage))); ok {
			return nil, refusal(placeOf(path, text, syntax.Offset), "not valid JSON: %s", withoutQuotations(syntax.Error(), "{", "}", "[", "]", ",", ":"))
		}
		return jsonTree(text), nil
	}
	var document yaml.Node
	if err := yaml.Unmarshal(text, &document); err != nil {
		return nil, yamlError(path, err)
	}
	return &document, nil
}

// jsonTree takes valid JSON, which the YAML parser cannot: it refuses tabs and some escapes.
func jsonTree(text []byte) *yaml.Node {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	open := []*yaml.Node{{Kind: yaml.DocumentNode}}
	for line, counted := 1, int64(0); ; {
		token, err := decoder.Token()
		if err != nil { // the end
			return open[0]
		}
		line += bytes.Count(text[counted:decoder.InputOffset()], []byte("\n"))
		counted = decoder.InputOffset()
		parent, node := open[len(open)-1], &yaml.Node{Kind: yaml.ScalarNode, Line: line}
		switch token {
		case json.Delim('}'), json.Delim(']'):
			open = open[:len(open)-1]
			continue
		case json.Delim('{'):
			node.Kind = yaml.MappingNode
			open = append(open, node)
		case json.Delim('['):
			node.Kind = yaml.SequenceNode
			open = append(open, node)
		case nil:
			node.Tag = "!!null"
		default:
			node.Value = fmt.Sprint(token)
		}
		parent.Content = append(parent.Content, node)
	}
}

// placeOf returns the line of a file that a byte is on.
func placeOf(path string, text []byte, offset int64) model.Source {
	return model.Source{File: path, Line: 1 + bytes.Count(text[:min(offset, int64(len(text)))], []byte("\n"))}
}

// field follows keys down through mappings, whatever their case. A missing one gives an empty node.
func field(node *yaml.Node, keys ...string) *yaml.Node {
	if len(keys) == 0 {
		return node
	}
	for i := 0; node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
		if strings.EqualFold(node.Content[i].Value, keys[0]) {
			return field(node.Content[i+1], keys[1:]...)
		}
	}
	return &yaml.Node{}
}

var (
	yamlPlace     = regexp.MustCompile(`^(?:yaml: )?(?:line (\d+): )?`)
	yamlNotNumber = regexp.MustCompile("cannot unmarshal !!\\w+ `(.*)` into float64$")
)

// yamlError moves the line number out of the library's message, to where every refusal has it.
func yamlError(path string, err error) error {
	message, prefix := err.Error(), ""
	if several, ok := errors.AsType[*yaml.TypeError](err); ok {
		message = several.Errors[0]
	} else if strings.HasPrefix(message, "yaml: ") {
		prefix = "not valid YAML: "
	}
	if prefix != "" {
		message = withoutQuotations(message, "{", "}", "[", "]", ",", ":", "-", "?", "document start")
	}
	if strings.HasSuffix(message, "cannot start any token") {
		message += "; indent with spaces, not tabs, and quote a value that starts with %, @ or `"
	}
	if strings.HasSuffix(message, "mapping values are not allowed in this context") {
		message += "; check the indentation, put a plain space after each key's colon, and quote a value that holds a colon"
	}
	message = yamlNotNumber.ReplaceAllString(message, `"$1" is not a number; write digits without quotes, with a point for decimals`)
	place := yamlPlace.FindStringSubmatch(message)
	line, _ := strconv.Atoi(place[1]) // 0 if it names none
	return refusal(model.Source{File: path, Line: line}, "%s%s", prefix, message[len(place[0]):])
}
