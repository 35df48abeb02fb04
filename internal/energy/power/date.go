package power

import (
	"bytes"
	"errors"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// dates reads a column of dates and times of day, as seconds from the minute of the first.
type dates struct {
	// first is that minute in Unix seconds, as if it were in UTC where its zone is not known.
	first int64
	// hasDay is set if the date could be read, and hasZone if the zone could.
	started, hasDay, hasZone bool
	// The text around the seconds of the latest cell, and the minute that it stands for. Most cells repeat it.
	before, after []byte
	minute        int64
}

var (
	// Each gives the day, the hour, the minute, the second, and what follows.
	compactDate = regexp.MustCompile(`^(\d{8})[T_](\d\d)(\d\d)(\d\d(?:[.,]\d+)?)(.*)$`)
	spacedDate  = regexp.MustCompile(`^(?:(.*?)[T_ ]+)?(\d\d?):(\d\d):(\d\d(?:[.,]\d+)?)(.*)$`)
	// The half of the day, the zone's name, its offset, and the year where Java and date(1) put it.
	dateEnd = regexp.MustCompile(`^ *((?i)[ap]m\b)? *([A-Z]{1,5})?(?:([-+]\d\d?):?(\d\d)?)?(?: [A-Z]{2,5})?( \d{4})?$`)

	// A day such as 01/02/2024 is none of these, since its order is unknown. Only its time of day is used.
	dayLayouts = []string{"2006-1-2", "2006/1/2", "20060102", "2.1.2006", "Mon Jan _2 2006", "Jan _2 2006", "_2 Jan 2006", "Mon _2 Jan 2006", "2-Jan-2006"}

	errNotATime = errors.New("is not a number or a time such as 2024-01-02T03:04:05.6Z")
)

func isDate(cell []byte) bool { return compactDate.Match(cell) || spacedDate.Match(cell) }

func (d *dates) read(cell []byte) (float64, error) {
	if rest, ok := bytes.CutPrefix(cell, d.before); ok && d.started {
		if second, ok := bytes.CutSuffix(rest, d.after); ok {
			if v, ok := secondsOf(second); ok {
				return float64(d.minute-d.first) + v, nil
			}
		}
	}
	at := compactDate.FindSubmatchIndex(cell)
	if at == nil {
		if at = spacedDate.FindSubmatchIndex(cell); at == nil {
			return 0, errNotATime
		}
	}
	part := func(i int) string { return string(cell[max(at[2*i], 0):max(at[2*i+1], 0)]) }
	second, ok := secondsOf([]byte(part(4)))
	end := dateEnd.FindStringSubmatch(strings.ReplaceAll(part(5), "\u202F", " "))
	if !ok || end == nil {
		return 0, errNotATime
	}
	hour := whole(part(2))
	if half := strings.ToLower(end[1]); half != "" {
		hour = hour%12 + map[string]int64{"pm": 12}[half]
	}
	offset := whole(end[3])*3600 + whole(end[3][:min(len(end[3]), 1)]+end[4])*60
	day, hasDay := dayOf(strings.ReplaceAll(part(1), ",", "") + end[5])
	minute := day + hour*3600 + whole(part(3))*60 - offset
	if !d.started {
		// An abbreviation such as CST or IST stands for several zones.
		d.hasZone = end[3] != "" || end[2] == "Z" || end[2] == "UTC" || end[2] == "GMT"
		d.started, d.hasDay, d.first, d.minute = true, hasDay, minute, minute
	}
	if hasDay != d.hasDay {
		return 0, errors.New("is not written like the first time")
	}
	if !hasDay {
		// The day is the one that brings this time nearest to the one before.
		const aDay = 24 * 3600
		minute = d.minute + ((minute-d.minute+aDay/2)%aDay+aDay)%aDay - aDay/2
	}
	d.before, d.after, d.minute = bytes.Clone(cell[:at[8]]), bytes.Clone(cell[at[9]:]), minute
	return float64(minute-d.first) + second, nil
}

func secondsOf(text []byte) (float64, bool) {
	mark := byte('.')
	if len(text) > 2 && text[2] == ',' {
		mark = ','
	}
	v, ok := plainNumber(text, mark)
	return v, ok && v >= 0 && v < 61
}

// whole returns 0 for a part that is absent.
func whole(digits string) int64 {
	n, _ := strconv.ParseInt(digits, 10, 64)
	return n
}

func dayOf(text string) (unix int64, ok bool) {
	for _, layout := range dayLayouts {
		if day, err := time.Parse(layout, text); err == nil {
			return day.Unix(), true
		}
	}
	return 0, false
}
