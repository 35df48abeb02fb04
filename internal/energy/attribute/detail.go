package attribute

// Busy code is cut into so many windows. Those of mixed code are shorter, since its lines are told apart only by how their
// mix differs from window to window, and a long one averages that away. Shorter windows in a loop would only repeat each other.
const (
	steadyWindows = 1 << 12
	mixedWindows  = 1 << 14
	// Code is mixed where a steady window would hold more than so many owners.
	steadyOwners = 16
)

// busyWindows returns among how many windows the trace's events are shared.
func (t *trace) busyWindows(events int) int {
	const looks = 64
	length, apart := events/steadyWindows, events/looks+1
	// last has the look that last met each owner.
	last := make([]int, len(t.owners))
	look, mixed, first := 0, 0, 0
	for _, tape := range t.tapes {
		for ; first < tape.length; first += apart {
			look++
			owners := 0
			for i := first; i < min(first+length, tape.length); i++ {
				if id := tape.at(i).owner &^ stalled; last[id] != look {
					last[id], owners = look, owners+1
				}
			}
			if owners > steadyOwners {
				mixed++
			}
		}
		first -= tape.length
	}
	if mixed > look/4 {
		return mixedWindows
	}
	return steadyWindows
}
