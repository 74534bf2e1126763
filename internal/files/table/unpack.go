package table

import "errors"

// ErrSwollen is the refusal of a file that unpacks to more than MostUnpacked.
var ErrSwollen = errors.New("it unpacks to over 1,000 times its size, which is the limit; store it without compression if that is expected")

// MostUnpacked returns how many bytes a compressed file of this size may hold. Real logs and traces stay far below it.
func MostUnpacked(size int64) int64 { return 64<<20 + 1000*size }
