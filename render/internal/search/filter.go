package search

import "math/bits"

// A filter has one bit set for each gram of its shard. A gram is three ASCII
// letters or digits in a row, in lower case, or two Chinese, Japanese or Korean
// characters. assets/search.js takes the grams of a query in the same way.
const (
	maxFilter = 16 << 10 // bytes; a power of two
	minFilter = 16
	// maxDensity is the share of bits that may be set, in percent: the chance
	// that one gram admits a shard that does not hold it.
	maxDensity = 30
)

type filter []byte

func filterOf(documents []Document) filter {
	size := 0
	for _, d := range documents {
		size += len(d.Title) + len(d.Text)
	}
	f := make(filter, min(maxFilter, max(minFilter, 1<<bits.Len(uint(size)))))
	for _, d := range documents {
		f.add(d.Title)
		f.add(d.Text)
	}
	return f.shrink()
}

func (f filter) add(text string) {
	var latin, wide uint32 // the latest characters of the current run of each kind
	for _, r := range text {
		c := uint32(r)
		switch {
		case c >= '0' && c <= '9', c|0x20 >= 'a' && c|0x20 <= 'z':
			latin, wide = (latin<<8|c|0x20)&0xffffff, 0
			if latin > 0xffff {
				f.set(latin)
			}
		case c >= 0x3040 && c <= 0xd7af:
			latin, wide = 0, wide<<16|c
			if wide > 0xffff {
				f.set(wide)
			}
		default:
			latin, wide = 0, 0
		}
	}
}

func (f filter) set(gram uint32) {
	bit := int(gram * 0x9e3779b1 >> 15)
	f[bit>>3&(len(f)-1)] |= 1 << (bit & 7)
}

// shrink folds the filter in half for as long as it stays sparse.
func (f filter) shrink() filter {
	for len(f) > minFilter {
		half, set := len(f)/2, 0
		for i := range half {
			set += bits.OnesCount8(f[i] | f[half+i])
		}
		if set*100 > half*8*maxDensity {
			break
		}
		for i := range half {
			f[i] |= f[half+i]
		}
		f = f[:half]
	}
	return append(filter(nil), f...)
}
