package table

import (
	"bytes"
	"errors"
	"slices"
)

// ErrWorkbook is the refusal of a spreadsheet's own format.
var ErrWorkbook = errors.New("it is a workbook; save the sheet as CSV UTF-8")

// IsWorkbook says whether a file that starts with head, its first 64 KiB, is one of Excel or OpenDocument.
func IsWorkbook(head []byte) bool {
	has := func(text string) bool { return bytes.Contains(head, []byte(text)) }
	if bytes.HasPrefix(head, []byte("PK\x03\x04")) { // a zip archive, whose members' names are not compressed
		return slices.ContainsFunc([]string{"xl/workbook.", "xl/worksheets/", "xl/_rels/", "xl/theme/", "opendocument.spreadsheet"}, has)
	}
	return bytes.HasPrefix(head, []byte("\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1")) // .xls
}
