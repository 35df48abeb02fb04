package image

import "sort"

// A callSite is a range of calls whose exceptions land in one place.
type callSite struct {
	span
	pad uint64
}

// LandingPad returns where a C++ exception lands if the call that returns to an address throws it. Neither address has
// a Thumb bit. There is none if the exception leaves the function, or if the tables are broken.
func (im *Image) LandingPad(returnAddress uint64) (pad uint64, ok bool) {
	call := returnAddress - 1
	f := im.frameBefore(call)
	if f.lsda == 0 || f.end != 0 && call >= f.end {
		return 0, false
	}
	sites := im.callSitesOf(f)
	i := sort.Search(len(sites), func(i int) bool { return sites[i].end > call })
	if i == len(sites) || !sites[i].contains(call) {
		return 0, false
	}
	return sites[i].pad, true
}

func (im *Image) callSitesOf(f frame) []callSite {
	known := &im.callSites
	known.Lock()
	defer known.Unlock()
	sites, ok := known.byFunction[f.start]
	if !ok {
		if known.byFunction == nil {
			known.byFunction = map[uint64][]callSite{}
		}
		// A row takes four bytes or more, so only tables that overlap can add up to more rows than this.
		if known.total < len(im.file)/4 {
			var rows int
			sites, rows = im.readLSDA(f)
			known.total += rows
		}
		known.byFunction[f.start] = sites
	}
	return sites
}

// readLSDA returns a function's call sites that have a landing pad, in order, and how many rows it read.
func (im *Image) readLSDA(f frame) (sites []callSite, rows int) {
	c := im.at(f.lsda)
	function := im.withoutMode(f.start)
	padBase := function
	if encoding := c.u8(); encoding != omitted {
		padBase = c.encoded(encoding)
	}
	if c.u8() != omitted {
		c.uleb() // the offset of the table of types
	}
	encoding := c.u8()
	table := c.part(c.uleb())
	for previous := function; len(table.data) > 0; rows++ {
		start := function + table.encoded(encoding)
		end := start + table.encoded(encoding)
		offset := table.encoded(encoding)
		table.uleb() // the action
		pad := im.withoutMode(padBase + offset)
		if table.broken || start < previous || end < start || offset != 0 && !im.isCode(pad) {
			return nil, rows
		}
		if previous = end; offset != 0 {
			sites = append(sites, callSite{span{start, end}, pad})
		}
	}
	return sites, rows
}
