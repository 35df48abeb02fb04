package align

import "slices"

const pageBins = 1024

// A series has a level for each bin of time, in pages that exist only where something was added. Once it is summed, a
// bin holds the sum of its page up to and including itself, which float32 is fine enough for.
type series struct {
	pages      []*[pageBins]float32
	first, end int       // the bins that were added to lie from first up to end
	before     []float64 // the sum up to each page, and last of all; nil until summed
}

// add raises the level between two positions, in bins.
func (s *series) add(low, high, level float64) {
	first, last := int(low), int(high)
	if s.end == 0 || first < s.first {
		s.first = first
	}
	if s.end = max(s.end, last+1); last/pageBins >= len(s.pages) {
		s.pages = slices.Grow(s.pages, last/pageBins+1-len(s.pages))[:last/pageBins+1]
	}
	for n := first / pageBins; n <= last/pageBins; n++ {
		if s.pages[n] == nil {
			s.pages[n] = new([pageBins]float32)
		}
		bins := s.pages[n][max(first-n*pageBins, 0):min(last+1-n*pageBins, pageBins)]
		if first == last {
			bins[0] += float32(level * (high - low))
			return
		}
		for i := range bins {
			bins[i] += float32(level)
		}
	}
	s.pages[first/pageBins][first%pageBins] -= float32(level * (low - float64(first)))
	s.pages[last/pageBins][last%pageBins] -= float32(level * (float64(last+1) - high))
}

func (s *series) sum() {
	if s.before != nil {
		return
	}
	s.before = make([]float64, len(s.pages)+1)
	for n, page := range s.pages {
		var sum float64
		for i := 0; page != nil && i < pageBins; i++ {
			sum += float64(page[i])
			page[i] = float32(sum)
		}
		s.before[n+1] = s.before[n] + float64(float32(sum))
	}
}

// until returns the sum up to a position.
func (s *series) until(position float64) float64 {
	if position >= float64(s.end) {
		return s.before[len(s.pages)]
	}
	bin := int(max(0, position))
	n, i := bin/pageBins, bin%pageBins
	if position <= 0 || s.pages[n] == nil {
		return s.before[n]
	}
	var low float64
	if i > 0 {
		low = float64(s.pages[n][i-1])
	}
	return s.before[n] + low + (position-float64(bin))*(float64(s.pages[n][i])-low)
}
