package attribute

// busyWindows returns among how many windows the trace's events are shared.
func (t *trace) busyWindows(int) int { return 1 << 12 }
