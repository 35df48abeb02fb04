package attribute

// isOutlier reports whether a window's excess is reported apart. A timed call may take any energy, so the excess of a
// window that is mostly such calls is theirs.
func (m *metering) isOutlier(w int) bool {
	return m.odd[w] && m.windows[w].inside && m.share(w, m.calling[w]) < 0.5
}

// outliers returns the stalls that drew power, and the windows far above the model, with their total.
func (m *metering) outliers(t *trace, stalls []stall, origin int64) ([]Outlier, Estimate) {
	total := m.newForm()
	var outliers []Outlier
	add := func(o Outlier, excess *form) {
		if m.value(excess) > 0 {
			o.Excess = m.estimate(excess)
			outliers = append(outliers, o)
			total.add(1, excess)
		}
	}
	// An odd window's excess goes to the longest stall in it, if that could have drawn it.
	stalledIn, longest := make([]float64, len(m.windows)), make([]int, len(m.windows))
	for i, s := range stalls {
		for w, shared := range overlaps(m.windows, s.from, s.to) {
			if shared > stalledIn[w] {
				stalledIn[w], longest[w] = shared, i
			}
		}
	}
	// Most stalls cost only their time, and there may be thousands, so one estimate serves for those.
	watts := m.of(m.stalls, 1)
	for i, s := range stalls {
		var excess *form
		drawing := 0.0
		for w, shared := range overlaps(m.windows, s.from, s.to) {
			if !s.owner.waits {
				drawing += shared
			}
			if longest[w] == i && m.isOutlier(w) && m.explains(w, stalledIn[w]) {
				excess = m.withResidual(excess, w)
			}
		}
		if excess != nil {
			excess.load[m.stalls] += drawing
			add(s.outlier(origin), excess)
		} else if drawing*watts.Value > 0 {
			o := s.outlier(origin)
			o.Excess = watts.times(drawing)
			outliers, total.load[m.stalls] = append(outliers, o), total.load[m.stalls]+drawing
		}
	}
	for w := 0; w < len(m.windows); w++ {
		first, excess := w, (*form)(nil)
		for ; w < len(m.windows) && m.isOutlier(w) && !m.explains(w, stalledIn[w]); w++ {
			excess = m.withResidual(excess, w)
		}
		if excess != nil {
			add(m.locate(t, m.windows[first:w], origin), excess)
		}
	}
	return outliers, m.estimate(total)
}

// withResidual adds all that a window holds beyond the model to a form, which may be nil.
func (m *metering) withResidual(f *form, w int) *form {
	if f == nil {
		f = m.newForm()
	}
	m.addResidual(f, w, 1)
	return f
}

// explains reports whether a stall of so many seconds could have drawn a window's excess.
func (m *metering) explains(w int, stall float64) bool {
	const mostWatts = 10 // of a phone
	return stall > 0 && m.residuals[w] <= mostWatts*stall
}

// locate describes some odd windows by what ran in their highest sample.
func (m *metering) locate(t *trace, windows []window, origin int64) Outlier {
	from, to := windows[0].from, windows[len(windows)-1].to
	o := Outlier{Path: -1, Index: Rest, Start: seconds(from - origin), Seconds: seconds(to - from)}
	times, joules := m.log.Times, m.log.Joules
	watts := func(i int) float64 { return (joules[i+1] - joules[i]) / (times[i+1] - times[i]) }
	peak := windows[0].first
	for _, w := range windows {
		for i := w.first; i < w.last; i++ {
			if watts(i) > watts(peak) {
				peak = i
			}
		}
	}
	moment := m.toLog.traceTime((times[peak]+times[peak+1])/2, span{from, to})
	for _, tape := range t.tapes {
		s := tape.find(moment)
		if s == nil {
			continue
		}
		if running := t.owners[s.owner&^stalled]; (running.kind == pathKind || running.kind == restKind) && !running.waits {
			if o.PID, o.TID, o.Method, o.Index = tape.pid, tape.tid, running.method.Method, running.cause(); running.path != nil {
				o.Path = running.path.ID
			}
			break
		}
	}
	return o
}
