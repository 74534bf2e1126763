package sim

import (
	"encoding/binary"
	"hash/fnv"
	"math/rand/v2"
)

// Stream returns the random stream for one purpose, such as "stragglers", and one subject, such as an
// application and a task. It depends on nothing else, so what one part of a run draws never moves another.
func Stream(seed uint64, purpose string, keys ...uint64) *rand.Rand {
	key := []byte(purpose)
	for _, k := range keys {
		key = binary.LittleEndian.AppendUint64(key, k)
	}
	hash := fnv.New64a()
	_, _ = hash.Write(key) // a hash takes any bytes
	// Streams whose seeds differ in a few bits start alike, so one generator seeds the next.
	first := rand.NewPCG(seed, hash.Sum64())
	return rand.New(rand.NewPCG(first.Uint64(), first.Uint64()))
}

// SplitMix is a step of the generator SplitMix64, which the referee can repeat.
func SplitMix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
