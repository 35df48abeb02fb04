package emit

import (
	"fmt"
	"math"

	"github.com/dexwright/dexwright/dexfmt"
)

// CheckSize refuses a method that has become too long with the code that it was just given.
func CheckSize(m *dexfmt.Method, c *dexfmt.Code) error {
	if units := m.Units(); units > math.MaxUint16/2 && units+jumboRoom(c) > math.MaxUint16 {
		return fmt.Errorf("it would take %d code units, and Android mishandles exceptions past %d", units, math.MaxUint16)
	}
	return nil
}

// jumboRoom is how much the code could still grow when its file is written: a unit for each string that it loads.
func jumboRoom(c *dexfmt.Code) (units int) {
	for i := range c.Insns {
		if c.Insns[i].Op == dexfmt.ConstString {
			units++
		}
	}
	return units
}
