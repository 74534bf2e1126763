package rmapi

import (
	"bufio"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// This file writes one tree as JSON or as XML, in the ways of Jersey, which does that for Hadoop. Structs with tags
// would not do: a key may repeat, the type is a key in one and an attribute in the other, and long lists must stream.

// A document is a reply.
type document struct {
	name     string
	body     object
	notation notation
}

// A notation is a way to write a document as JSON.
type notation uint8

const (
	wrapped   notation = iota // under its name
	unwrapped                 // without it
	// mapped is that of the pages for which Hadoop has chosen none: unwrapped, all values as text, and a list of one without its brackets.
	mapped
)

// An object has its fields in order.
type object []field

// A field's value is text, a number, a flag, an xsiType, an object or a list.
type field struct {
	name  string
	value any
}

// An xsiType names the Java class of its object.
type xsiType string

// A list makes each item as it is written. One without items is left out, with its name.
type list struct {
	length int
	item   func(i int) any
}

func listOf[T, Item any](values []T, item func(T) Item) list {
	return list{len(values), func(i int) any { return item(values[i]) }}
}

func itself[T any](value T) T { return value }

// without returns the object but for some fields.
func (o object) without(names ...string) object {
	return slices.DeleteFunc(o, func(f field) bool { return slices.Contains(names, f.name) })
}

// scalarText keeps the point of a whole float, as Java does, so that a client finds one type in a field.
func scalarText(value any) string {
	switch value := value.(type) {
	case string:
		return value
	case int64:
		return strconv.FormatInt(value, 10)
	case float32:
		text := strconv.FormatFloat(float64(value), 'f', -1, 32)
		if !strings.Contains(text, ".") {
			return text + ".0"
		}
		return text
	default:
		return fmt.Sprint(value)
	}
}

// A printer stops at its first error, which means that the client has gone.
type printer struct {
	out *bufio.Writer
	err error
}

func (p *printer) print(texts ...string) {
	for _, text := range texts {
		_, p.err = p.out.WriteString(text)
	}
}

func (p *printer) jsonDocument(d *document) {
	if d.notation == wrapped {
		p.jsonObject(object{{d.name, d.body}}, d.notation)
	} else {
		p.jsonObject(d.body, d.notation)
	}
}

func (p *printer) jsonObject(o object, n notation) {
	p.print("{")
	separator := ""
	for _, f := range o {
		if items, isList := f.value.(list); isList && items.length == 0 {
			continue
		}
		p.print(separator, `"`, f.name, `":`)
		p.jsonValue(f.value, n)
		separator = ","
	}
	p.print("}")
}

func (p *printer) jsonValue(value any, n notation) {
	switch value := value.(type) {
	case object:
		p.jsonObject(value, n)
	case list:
		p.jsonList(value, n)
	case string, xsiType:
		text, _ := json.Marshal(value) // text always encodes
		p.print(string(text))
	default:
		if n == mapped {
			p.print(`"`, scalarText(value), `"`)
		} else {
			p.print(scalarText(value))
		}
	}
}

func (p *printer) jsonList(items list, n notation) {
	if n == mapped && items.length == 1 {
		p.jsonValue(items.item(0), n)
		return
	}
	p.print("[")
	for i := 0; i < items.length && p.err == nil; i++ {
		if i > 0 {
			p.print(",")
		}
		p.jsonValue(items.item(i), n)
	}
	p.print("]")
}

func (p *printer) xmlDocument(d *document) {
	p.print(`<?xml version="1.0" encoding="UTF-8" standalone="yes"?>`)
	p.xmlElement(d.name, d.body)
}

func (p *printer) xmlElement(name string, value any) {
	switch value := value.(type) {
	case list:
		for i := 0; i < value.length && p.err == nil; i++ {
			p.xmlElement(name, value.item(i))
		}
	case object:
		p.xmlObject(name, value)
	default:
		p.print("<", name, ">")
		p.err = xml.EscapeText(p.out, []byte(scalarText(value)))
		p.print("</", name, ">")
	}
}

func (p *printer) xmlObject(name string, o object) {
	p.print("<", name)
	if len(o) > 0 {
		if class, typed := o[0].value.(xsiType); typed {
			p.print(` xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:type="`, string(class), `"`)
			o = o[1:]
		}
	}
	p.print(">")
	for _, f := range o {
		p.xmlElement(f.name, f.value)
	}
	p.print("</", name, ">")
}
