package powersim

import (
	"bufio"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"strconv"
)

// The simulated meter.
const (
	sampleSeconds = 1.0 / 5000
	// A rail adds up this many samples, which makes 4 Hz.
	samplesPerPoll = 1250
	// Its clock gains or loses this much, and it runs for between one and two margins before and after the recording.
	skew          = 100e-6
	marginSeconds = 1.0

	// Each sample has white noise: a fixed part, and a share of its value.
	noiseWatts = 0.01
	noiseShare = 0.02
	// All power above idle also wanders, as with temperature and caches: by this share, over this time.
	wanderShare   = 0.02
	wanderSeconds = 0.1
)

// A clock is a meter's.
type clock struct {
	start   int64   // of the recording, in the phone's nanoseconds
	offset  float64 // the meter's time at that moment
	rate    float64 // the meter's seconds in one of the phone's
	samples int
}

func newClock(random *rand.Rand, start, end int64) clock {
	c := clock{start: start, offset: marginSeconds * (1 + random.Float64()), rate: 1 + skew*float64(2*random.IntN(2)-1)}
	c.samples = int(c.position(end) + marginSeconds*(1+random.Float64())/sampleSeconds)
	return c
}

// position returns a moment of the phone's as a number of samples.
func (c clock) position(nanoseconds int64) float64 {
	return (c.offset + float64(nanoseconds-c.start)*1e-9*c.rate) / sampleSeconds
}

// A series holds the joules of each sample.
type series []float64

// add spreads energy evenly between two positions.
func (s series) add(from, to, joules float64) {
	first, last := int(from), int(to)
	if first == last {
		s[first] += joules
		return
	}
	for i := first; i <= last && i < len(s); i++ {
		s[i] += joules * (min(to, float64(i+1)) - max(from, float64(i))) / (to - from)
	}
}

// measure returns what the meter reads when the phone draws the sum of the parts above idle.
func measure(random *rand.Rand, parts ...series) series {
	read := make(series, len(parts[0]))
	memory := math.Exp(-sampleSeconds / wanderSeconds)
	wander, step := wanderShare*random.NormFloat64(), wanderShare*math.Sqrt(1-memory*memory)
	for i := range read {
		active := 0.0
		for _, part := range parts {
			active += part[i]
		}
		wander = memory*wander + step*random.NormFloat64()
		joules := idleWatts*sampleSeconds + active*(1+wander)
		read[i] = joules + math.Hypot(noiseShare*joules, noiseWatts*sampleSeconds)*random.NormFloat64()
	}
	return read
}

// writeMonsoon writes each sample's mean power, at the time that the sample begins.
func writeMonsoon(path string, read series) error {
	return writeCSV(path, "Time (s),Main Avg Power (mW)", len(read), func(i int) (float64, float64) {
		return float64(i) * sampleSeconds, read[i] / sampleSeconds * 1e3
	})
}

// writeRail writes the energy used so far, four times a second.
func writeRail(path string, read series) error {
	total := 0.0
	return writeCSV(path, "Time (s),Energy (mJ)", len(read)/samplesPerPoll+1, func(i int) (float64, float64) {
		for _, joules := range read[max(i-1, 0)*samplesPerPoll : i*samplesPerPoll] {
			total += joules
		}
		return float64(i*samplesPerPoll) * sampleSeconds, total * 1e3
	})
}

func writeCSV(path, header string, rows int, row func(int) (time, value float64)) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	w, text := bufio.NewWriter(file), []byte(header+"\n")
	for i := 0; i < rows && err == nil; i++ {
		time, value := row(i)
		text = append(strconv.AppendFloat(text, time, 'f', 4, 64), ',')
		text = append(strconv.AppendFloat(text, value, 'f', 3, 64), '\n')
		_, err = w.Write(text)
		text = text[:0]
	}
	return errors.Join(err, w.Flush(), file.Close())
}

func sum(values []float64) (total float64) {
	for _, v := range values {
		total += v
	}
	return total
}
