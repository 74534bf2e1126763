package spark

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/klauspost/compress/snappy"
	"github.com/pierrec/lz4/v4"

	"yarnsim/traces/importer"
)

// Spark compresses with Java libraries whose framing is their own, not that of the lz4 and snappy tools.
const (
	lz4Magic    = "LZ4Block"
	snappyMagic = "\x82SNAPPY\x00"
	// maxBlock is the largest block of lz4-java. Spark's are 32 KiB by default.
	maxBlock = 32 << 20
)

var codecs = []importer.Codec{
	{Magic: lz4Magic, Open: framed((*blockReader).nextLZ4)},
	{Magic: snappyMagic, Open: framed((*blockReader).nextSnappy)},
	{Magic: "ZV\x01", Open: func(io.Reader) (io.ReadCloser, error) {
		return nil, errors.New("it is compressed with lzf, which yarnsim does not read; unpack it with Spark, or log with spark.eventLog.compression.codec=zstd")
	}},
}

// A blockReader reads a stream of compressed blocks.
type blockReader struct {
	source        io.Reader
	next          func(*blockReader) ([]byte, error)
	stored, plain []byte // buffers
	unread        []byte
	err           error
}

func framed(next func(*blockReader) ([]byte, error)) func(io.Reader) (io.ReadCloser, error) {
	return func(source io.Reader) (io.ReadCloser, error) {
		return io.NopCloser(&blockReader{source: source, next: next}), nil
	}
}

func (r *blockReader) Read(p []byte) (int, error) {
	for r.err == nil && len(r.unread) == 0 {
		r.unread, r.err = r.next(r)
	}
	if r.err != nil {
		return 0, r.err
	}
	n := copy(p, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}

var errHugeBlock = errors.New("it is damaged: a compressed block claims more than 32 MiB")

// body reads the n bytes that a header has announced.
func (r *blockReader) body(n uint32) ([]byte, error) {
	if n > 2*maxBlock {
		return nil, errHugeBlock
	}
	r.stored = slices.Grow(r.stored[:0], int(n))[:n]
	_, err := io.ReadFull(r.source, r.stored)
	if err == io.EOF {
		err = io.ErrUnexpectedEOF
	}
	return r.stored, err
}

// nextLZ4 reads a block of lz4-java's LZ4BlockOutputStream: the magic, a method, the stored and the
// plain length, a checksum, and the data. An empty block ends a stream, and another may follow.
func (r *blockReader) nextLZ4() ([]byte, error) {
	const uncompressed = 0x10
	var header [len(lz4Magic) + 13]byte
	if _, err := io.ReadFull(r.source, header[:]); err != nil {
		return nil, err
	}
	if string(header[:len(lz4Magic)]) != lz4Magic {
		return nil, errors.New("it is damaged: an lz4 block does not start where the last one ended")
	}
	method, length := header[8]&0xf0, binary.LittleEndian.Uint32(header[13:])
	stored, err := r.body(binary.LittleEndian.Uint32(header[9:]))
	if err != nil || method == uncompressed {
		return stored, err
	}
	if length > maxBlock {
		return nil, errHugeBlock
	}
	r.plain = slices.Grow(r.plain[:0], int(length))[:length]
	n, err := lz4.UncompressBlock(stored, r.plain)
	if err != nil {
		return nil, fmt.Errorf("it is damaged: %w", err)
	}
	return r.plain[:n], nil
}

// nextSnappy reads a block of snappy-java's SnappyOutputStream: a length and the data. Each stream
// opens with the magic and two version numbers.
func (r *blockReader) nextSnappy() ([]byte, error) {
	var header [4]byte
	if _, err := io.ReadFull(r.source, header[:]); err != nil {
		return nil, err
	}
	if string(header[:]) == snappyMagic[:4] {
		_, err := r.body(12)
		return nil, err
	}
	stored, err := r.body(binary.BigEndian.Uint32(header[:]))
	if err != nil {
		return nil, err
	}
	if length, _ := snappy.DecodedLen(stored); length > maxBlock {
		return nil, errHugeBlock
	}
	r.plain, err = snappy.Decode(r.plain[:cap(r.plain)], stored)
	if err != nil {
		return nil, fmt.Errorf("it is damaged: %w", err)
	}
	return r.plain, nil
}
