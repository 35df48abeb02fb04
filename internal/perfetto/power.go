package perfetto

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"google.golang.org/protobuf/encoding/protowire"
)

// Field numbers of PowerRails and BatteryCounters.
const (
	railsDescriptor, railsEnergy = 1, 2
	// RailDescriptor and EnergyData both begin with the index.
	railIndex, railName, railMilliseconds, railEnergy = 1, 2, 2, 3

	batteryName = 5
)

// batteryCounters has the fields of BatteryCounters, with the names that the trace processor gives their tracks.
var batteryCounters = []struct {
	id   protowire.Number
	name string
}{{1, "charge_uah"}, {3, "current_ua"}, {4, "current.avg_ua"}, {6, "energy_counter_uwh"}, {7, "voltage_uv"}}

// A Counter is the readings of a rail, named as in power.S4M_VDD_CPUCL0_uws, or of a battery, as in batt.current_ua.
type Counter struct {
	Name string
	// Times are nanoseconds of CLOCK_BOOTTIME, in the order of the file.
	Times, Values []int64
}

// Power is what the data source android.power recorded.
type Power struct {
	Counters []*Counter
	// CutShort is set if the file ends within a packet.
	CutShort  bool
	snapshots []snapshot
}

// Unix returns the Unix time of a moment on CLOCK_BOOTTIME, both in nanoseconds, or 0 if the trace does not tell.
func (p *Power) Unix(boot int64) int64 {
	if convert := converter(p.snapshots, bootTime, realTime); convert != nil {
		return convert(boot)
	}
	return 0
}

// A reading waits for the end of the trace, since its rail's name and its clock's snapshot may come after it.
type reading struct {
	// name is "" for a rail.
	name        string
	rail, clock uint64
	time, value int64
}

type powerReader struct {
	Power
	names    map[uint64]string
	readings []reading
}

// ReadPower reads the power rails and battery counters of a trace, and passes over the rest.
func ReadPower(in *bufio.Reader) (*Power, error) {
	r := &powerReader{names: map[uint64]string{}}
	err := eachPacket(in, func(packet message) error { return r.packet(packet, false) })
	if r.CutShort = errors.Is(err, io.ErrUnexpectedEOF); err != nil && !r.CutShort {
		return nil, fmt.Errorf("is a damaged Perfetto trace (%w): copy it with adb pull, since adb shell may change its bytes", err)
	}
	counters, converters := map[string]*Counter{}, map[uint64]func(int64) int64{}
	for _, reading := range r.readings {
		name := reading.name
		if name == "" {
			// A ring buffer overwrites the descriptors, which come only once.
			if name = r.names[reading.rail]; name == "" {
				name = fmt.Sprint("rail", reading.rail)
			}
			name = "power." + name + "_uws"
		}
		if clock := reading.clock; clock != 0 && clock != bootTime {
			if converters[clock] == nil {
				if converters[clock] = converter(r.snapshots, clock, bootTime); converters[clock] == nil {
					return nil, fmt.Errorf("has %s on clock %d, and no snapshot that ties it to the boot clock: export it as CSV, as docs/power.md shows", name, clock)
				}
			}
			reading.time = converters[clock](reading.time)
		}
		c := counters[name]
		if c == nil {
			c = &Counter{Name: name}
			counters[name], r.Counters = c, append(r.Counters, c)
		}
		c.Times, c.Values = append(c.Times, reading.time), append(c.Values, reading.value)
	}
	return &r.Power, nil
}

func (r *powerReader) packet(packet message, compressed bool) error {
	var stamp reading
	var content field
	err := packet.each(func(f field) error {
		switch f.id {
		case packetTimestamp:
			stamp.time = int64(f.number)
		case packetClock:
			stamp.clock = f.number
		case packetBattery, packetRails, packetClockSnapshot, packetDeflated, packetZstd:
			content = f
		}
		return nil
	})
	if err != nil {
		return err
	}
	switch content.id {
	case packetBattery:
		return r.battery(content.bytes, stamp)
	case packetRails:
		return r.rails(content.bytes, stamp)
	case packetClockSnapshot:
		s, err := readSnapshot(content.bytes)
		r.snapshots = append(r.snapshots, s)
		return err
	case packetDeflated, packetZstd:
		if compressed {
			return errMalformed
		}
		return eachCompressed(content, func(inner message) error { return r.packet(inner, true) })
	}
	return nil
}

func (r *powerReader) battery(m message, stamp reading) error {
	fields, err := m.fields()
	prefix := "batt."
	if name := fields[batteryName].bytes; len(name) > 0 {
		prefix += string(name) + "."
	}
	for _, counter := range batteryCounters {
		if f, ok := fields[counter.id]; ok {
			stamp.name, stamp.value = prefix+counter.name, int64(f.number)
			r.readings = append(r.readings, stamp)
		}
	}
	return err
}

func (r *powerReader) rails(m message, stamp reading) error {
	return m.each(func(f field) error {
		if f.id != railsDescriptor && f.id != railsEnergy {
			return nil
		}
		fields, err := f.bytes.fields()
		reading := stamp
		reading.rail, reading.value = fields[railIndex].number, int64(fields[railEnergy].number)
		if f.id == railsDescriptor {
			r.names[reading.rail] = string(fields[railName].bytes)
			return err
		}
		if own, ok := fields[railMilliseconds]; ok {
			reading.clock, reading.time = bootTime, int64(own.number)*1e6
		}
		r.readings = append(r.readings, reading)
		return err
	})
}
