package perfdata

import (
	"math/bits"
	"slices"
	"strings"
)

// The markers in a call chain, from enum perf_callchain_context. No address is as high as the lowest.
const (
	contextHypervisor  = 1<<64 - 32
	contextKernel      = 1<<64 - 128
	contextDeferred    = 1<<64 - 640
	contextGuestKernel = 1<<64 - 2176
	contextLowest      = 1<<64 - 4095
)

// The bits of an attr's readFormat and branchFormat.
const (
	readTimes = 1<<0 | 1<<1
	readID    = 1 << 2
	readGroup = 1 << 3
	readLost  = 1 << 4

	branchIndex    = 1 << 17
	branchCounters = 1 << 19
)

// A counter is the kernel's for one event on one processor, and for one thread if threads inherit it.
type counter struct {
	id  uint64
	tid int
}

// A reading is the value of a counter, as a sample carries it.
type reading struct{ id, value uint64 }

func (f *File) readSample(r raw, c *cursor) error {
	event, known := f.eventOf(r)
	if !known {
		return r.damaged("is a sample of an event that the file does not describe")
	}
	a := &f.attrs[event]
	s := &Sample{Origin: Origin{PID: -1, TID: -1, CPU: -1}, Event: event, Period: a.period}
	var chain []uint64
	var readings []reading
	var ip uint64

	c.take(a.size(hasIdentifier))
	if a.fields&hasIP != 0 {
		ip = c.u64()
	}
	if a.fields&hasTID != 0 {
		s.PID, s.TID = c.id(), c.id()
	}
	if a.fields&hasTime != 0 {
		s.Time = c.u64()
	}
	c.take(a.size(hasAddr | hasID | hasStreamID))
	if a.fields&hasCPU != 0 {
		s.CPU = c.id()
		c.u32() // reserved
	}
	if a.fields&hasPeriod != 0 {
		s.Period = c.u64()
	}
	if a.fields&hasRead != 0 {
		readings = readCounters(c, a.readFormat)
	}
	if a.fields&hasCallChain != 0 {
		chain = c.words(c.u64())
	}
	if a.fields&hasUserRegisters != 0 {
		skipRawAndBranches(c, a)
		s.Copy = readCopy(c, a)
	}

	var cookie uint64
	if n := len(chain) - 2; n >= 0 && chain[n] == contextDeferred {
		chain, cookie = chain[:n], chain[n+1]
	}
	f.setChain(s, ip, r.inKernel(), chain)
	f.queue.sampled = true
	for _, s := range f.samplesOfGroup(s, readings) {
		if cookie != 0 {
			f.deferred[cookie] = append(f.deferred[cookie], s)
		} else {
			f.emit(s, recordHeaderSize+len(r.body))
		}
	}
	return nil
}

// readCounters reads struct read_format. It returns nothing if the counters have no ids.
func readCounters(c *cursor, format uint64) []reading {
	times := 8 * uint64(bits.OnesCount64(format&readTimes))
	n := uint64(1)
	if format&readGroup != 0 {
		n = c.count(c.u64(), 8)
		c.take(times)
		times = 0
	}
	var readings []reading
	for range n {
		value := c.u64()
		c.take(times)
		if format&readID != 0 {
			readings = append(readings, reading{c.u64(), value})
		}
		if format&readLost != 0 {
			c.u64()
		}
	}
	return readings
}

// samplesOfGroup makes a sample that carries counters, as with `perf record -e '{a,b}:S'`, into one for each counter
// that has grown.
func (f *File) samplesOfGroup(s *Sample, readings []reading) []*Sample {
	if readings == nil {
		return []*Sample{s}
	}
	var samples []*Sample
	for _, r := range readings {
		event, known := f.eventByID[r.id]
		key := counter{id: r.id}
		if f.attrs[event].flags&flagInherit != 0 {
			key.tid = s.TID
		}
		if known && r.value > f.counts[key] {
			member := *s
			member.Event, member.Period = event, r.value-f.counts[key]
			member.Kernel, member.User = slices.Clone(s.Kernel), slices.Clone(s.User)
			samples = append(samples, &member)
		}
		f.counts[key] = r.value
	}
	return samples
}

func skipRawAndBranches(c *cursor, a *attr) {
	if a.fields&hasRaw != 0 {
		c.take(uint64(c.u32()))
	}
	if a.fields&hasBranches != 0 {
		n, size := c.u64(), uint64(24)
		if a.branchFormat&branchIndex != 0 {
			c.u64()
		}
		if a.branchFormat&branchCounters != 0 {
			size += 8
		}
		c.take(c.count(n, size) * size)
	}
}

// readCopy returns nil for a thread of the kernel, which has no user mode.
func readCopy(c *cursor, a *attr) *StackCopy {
	const abiNone, abi32 = 0, 1
	abi := c.u64()
	if abi == abiNone {
		return nil
	}
	saved := &StackCopy{Is32Bit: abi == abi32, Mask: a.userRegistersSaved}
	saved.Registers = c.words(uint64(bits.OnesCount64(saved.Mask)))
	if a.fields&hasUserStack == 0 {
		return saved
	}
	if stack := c.take(c.u64()); len(stack) > 0 {
		// Some kernels leave the count of valid bytes at 0.
		if valid := c.u64(); valid > 0 && valid < uint64(len(stack)) {
			stack = stack[:valid]
		}
		saved.Stack = slices.Clone(stack)
	}
	return saved
}

// Register returns the one with a number in the kernel's perf_regs.h, if it was saved.
func (s *StackCopy) Register(number int) (uint64, bool) {
	index := bits.OnesCount64(s.Mask & (1<<number - 1))
	if s.Mask>>number&1 == 0 || index >= len(s.Registers) {
		return 0, false
	}
	return s.Registers[index], true
}

// ProgramCounter returns the user-mode address. A 64-bit ARM kernel has it under both numbers for a 32-bit process.
func (s *StackCopy) ProgramCounter(arch string) (uint64, bool) {
	const x86, arm, arm64, riscv = 8, 15, 32, 0
	switch {
	case strings.Contains(arch, "86"):
		return s.Register(x86)
	case strings.HasPrefix(arch, "riscv"):
		return s.Register(riscv)
	case !strings.HasPrefix(arch, "arm") && arch != "aarch64":
		return 0, false
	case s.Is32Bit && s.Mask>>arm64&1 == 0:
		return s.Register(arm)
	}
	return s.Register(arm64)
}

// setChain divides a chain, whose memory it reuses, into the sample's two parts.
func (f *File) setChain(s *Sample, ip uint64, sampledInKernel bool, chain []uint64) {
	inKernel, addresses, kernelFrames := sampledInKernel, chain[:0], 0
	for _, address := range chain {
		switch {
		case address >= contextLowest:
			inKernel = address == contextKernel || address == contextHypervisor || address == contextGuestKernel
		case inKernel:
			addresses = append(addresses, address)
			kernelFrames = len(addresses)
		default:
			addresses = append(addresses, address)
		}
	}
	s.Kernel, s.User = addresses[:kernelFrames:kernelFrames], addresses[kernelFrames:]

	innermost := &s.User
	if sampledInKernel {
		innermost = &s.Kernel
	} else {
		// With a precise event, the chain may start where the interrupt came, after the thread entered the kernel.
		s.Kernel = nil
	}
	switch {
	case len(*innermost) > 0 && (ip == 0 || (*innermost)[0] == ip):
	case len(*innermost) > 0 && !f.Simpleperf:
		(*innermost)[0] = ip
	default:
		*innermost = slices.Insert(*innermost, 0, ip)
	}
	if len(s.User) == 0 && s.Copy != nil {
		if pc, saved := s.Copy.ProgramCounter(f.Arch); saved {
			s.User = []uint64{pc}
		}
	}
}

// completeDeferred gives waiting samples the user-mode chain that the kernel walked on their thread's way out of it.
func (f *File) completeDeferred(cookie uint64, chain []uint64) {
	chain = slices.DeleteFunc(chain, func(address uint64) bool { return address >= contextLowest })
	for _, s := range f.deferred[cookie] {
		if len(chain) > 0 {
			s.User = slices.Clone(chain)
		}
		f.emit(s, 8*len(chain))
	}
	delete(f.deferred, cookie)
}
