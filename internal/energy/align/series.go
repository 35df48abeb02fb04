package align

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
	s.end = max(s.end, last+1)
	page, i := s.page(first/pageBins), uint(first)%pageBins
	for bin := first; bin < last; bin++ {
		next := float64(bin + 1)
		page[i] += float32(level * (next - low))
		if low, i = next, (i+1)%pageBins; i == 0 {
			page = s.page((bin + 1) / pageBins)
		}
	}
	page[i] += float32(level * (high - low))
}

func (s *series) page(n int) *[pageBins]float32 {
	for n >= len(s.pages) {
		s.pages = append(s.pages, nil)
	}
	if s.pages[n] == nil {
		s.pages[n] = new([pageBins]float32)
	}
	return s.pages[n]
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

// A place is a position that has been split up, which serves every series.
type place struct {
	page, bin uint
	part      float64 // of the bin
}

func placeOf(position float64) place {
	if position <= 0 {
		return place{}
	}
	whole := int(position)
	return place{uint(whole) / pageBins, uint(whole) % pageBins, position - float64(whole)}
}

// until returns the sum up to a place.
func (s *series) until(p place) float64 {
	if p.page >= uint(len(s.pages)) {
		return s.before[len(s.pages)]
	}
	page := s.pages[p.page]
	if page == nil {
		return s.before[p.page]
	}
	var low float64
	if p.bin > 0 {
		low = float64(page[(p.bin-1)%pageBins])
	}
	return s.before[p.page] + low + p.part*(float64(page[p.bin%pageBins])-low)
}
