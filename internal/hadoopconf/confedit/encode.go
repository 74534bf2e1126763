package confedit

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"yarnsim/model"
)

const declaration = `<?xml version="1.0" encoding="UTF-8"?>` + "\n"

var (
	escapeText      = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\r", "&#13;").Replace
	escapeAttribute = strings.NewReplacer("&", "&amp;", "<", "&lt;", `"`, "&quot;", "\n", "&#10;").Replace
)

// Encode writes a document with this root.
func Encode(root *model.Element) []byte {
	return encode([]byte(declaration), root, "")
}

func encode(out []byte, e *model.Element, indent string) []byte {
	out = fmt.Appendf(out, "%s<%s", indent, e.Name)
	for _, name := range slices.Sorted(maps.Keys(e.Attributes)) {
		out = fmt.Appendf(out, ` %s="%s"`, name, escapeAttribute(e.Attributes[name]))
	}
	if len(e.Children) == 0 {
		return fmt.Appendf(out, ">%s</%s>\n", escapeText(e.Text), e.Name)
	}
	out = fmt.Appendf(out, ">%s\n", escapeText(strings.TrimSpace(e.Text)))
	for _, child := range e.Children {
		out = encode(out, child, indent+"  ")
	}
	return fmt.Appendf(out, "%s</%s>\n", indent, e.Name)
}

// Property returns the element that defines one.
func Property(key, value string) *model.Element {
	return &model.Element{Name: "property", Children: []*model.Element{{Name: "name", Text: key}, {Name: "value", Text: value}}}
}
