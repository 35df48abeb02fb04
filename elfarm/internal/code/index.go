package code

// An index finds blocks by address. Neighbours share a bucket, so it misses the cache far less than a map does.
// Addresses wrap around its buckets.
type index []bucket

const bucketBytes = 64

type bucket struct {
	// A bit for each halfword at which a block, or a function, may start.
	blocks, functions uint32
	// literals has one for each that an instruction loads from.
	literals uint32
	first    *Block
}

func newIndex(codeSize int, functions []uint64) index {
	size := 64
	for size*bucketBytes < codeSize {
		size *= 2
	}
	x := make(index, size)
	for _, address := range functions {
		b, bit := x.bucket(address)
		b.functions |= bit
	}
	return x
}

func (x index) bucket(address uint64) (*bucket, uint32) {
	return &x[address/bucketBytes&uint64(len(x)-1)], 1 << (address % bucketBytes / 2)
}

func (x index) find(address uint64) *Block {
	bucket, bit := x.bucket(address)
	if bucket.blocks&bit == 0 {
		return nil
	}
	b := bucket.first
	for b != nil && b.Address != address {
		b = b.sameBucket
	}
	return b
}

func (x index) add(b *Block) {
	bucket, bit := x.bucket(b.Address)
	b.sameBucket, bucket.first = bucket.first, b
	bucket.blocks |= bit
}

func (x index) mayBeFunction(address uint64) bool {
	bucket, bit := x.bucket(address)
	return bucket.functions&bit != 0
}
