package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// withHelp adds the one command that needs the table itself.
func (t table) withHelp() table {
	help := func(*pflag.FlagSet) action {
		return func(_ context.Context, args []string) error { return t.showHelp(args) }
	}
	t = append(slices.Clip(t), command{"help", "[COMMAND]", "Show a command's flags and examples", help, []string{t[0].name}})
	return t
}

func (t table) showHelp(args []string) error {
	text, err := t.help(args)
	if err != nil {
		return err
	}
	return show(text)
}

// help describes the command or group that args name, or else the whole program.
func (t table) help(args []string) (string, error) {
	switch c, _ := t.find(args); {
	case len(args) == 0:
		return t.overview(""), nil
	case c != nil:
		return c.help(), nil
	case len(args) == 1 && t.members(args[0]) != nil:
		return t.overview(args[0] + " "), nil
	}
	return "", t.unknown(args)
}

// overview lists the commands whose names have the prefix.
func (t table) overview(prefix string) string {
	var text strings.Builder
	if prefix == "" {
		text.WriteString("Dexwright instruments Android apps, and reports what they then record.\n\n")
	}
	fmt.Fprintf(&text, "Usage: dexwright %sCOMMAND [arguments] [flags]\n\n", prefix)
	width := 0
	for _, c := range t {
		width = max(width, len(c.name)-len(prefix))
	}
	for _, c := range t {
		if name, ok := strings.CutPrefix(c.name, prefix); ok {
			fmt.Fprintf(&text, "  %-*s  %s\n", width, name, c.purpose)
		}
	}
	fmt.Fprintf(&text, "\nRun dexwright help %sCOMMAND for its flags and examples.\n", prefix)
	return text.String()
}

func (c *command) help() string {
	flags, _ := c.flags()
	usage, usages := c.line(c.arguments), ""
	if flags.HasFlags() {
		usage, usages = usage+" [flags]", "\nFlags:\n"+flags.FlagUsages()
	}
	text := fmt.Sprintf("%s.\n\nUsage: %s\n%s\nFor example:\n", c.purpose, usage, usages)
	for _, example := range c.examples {
		text += "  " + c.line(example) + "\n"
	}
	return text
}

func (c *command) line(rest string) string {
	return strings.TrimSpace("dexwright " + c.name + " " + rest)
}

// unknown returns the error for args that begin with no command's name.
func (t table) unknown(args []string) error {
	group := args[0]
	if members := t.members(group); members != nil {
		if len(args) == 1 || strings.HasPrefix(args[1], "-") {
			return usagef("%s needs one of %s: %s", group, strings.Join(members, ", "), cure("", group))
		}
		near := nearest(args[1], members)
		if near != "" {
			near = group + " " + near
		}
		return usagef("there is no command %q: %s", group+" "+args[1], cure(near, group))
	}
	var firsts []string
	for _, c := range t {
		first, second, _ := strings.Cut(c.name, " ")
		if second != "" && second == args[0] {
			return usagef("there is no command %q: %s", args[0], cure(c.name, ""))
		}
		firsts = append(firsts, first)
	}
	return usagef("there is no command %q: %s", args[0], cure(nearest(args[0], firsts), ""))
}

// cure ends the message about a mistake. Either argument may be empty.
func cure(suggestion, topic string) string {
	see := strings.TrimSpace("see dexwright help " + topic)
	if suggestion == "" {
		return see
	}
	return "try " + suggestion + ", or " + see
}

// nearFlag returns the flag that was probably meant, if err is about an unknown one.
func nearFlag(flags *pflag.FlagSet, err error) string {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return ""
	}
	var names []string
	flags.VisitAll(func(f *pflag.Flag) { names = append(names, f.Name) })
	if near := nearest(unknown.GetSpecifiedName(), names); near != "" {
		return "--" + near
	}
	return ""
}

// nearest returns the name that typed is a slip for, or the start of. It returns "" if none is close.
func nearest(typed string, names []string) (best string) {
	typed = strings.ToLower(strings.TrimLeft(typed, "-"))
	least := min(len(typed)/3, 2) + 1
	for _, name := range names {
		distance := slips(typed, name)
		if len(typed) >= 3 && strings.HasPrefix(name, typed) {
			distance = min(distance, 1)
		}
		if distance < least {
			best, least = name, distance
		}
	}
	return best
}

// slips counts the letters to add, drop, change or swap with a neighbour to make one word of another.
func slips(a, b string) int {
	d := make([][]int, len(a)+1)
	for i := range d {
		d[i] = make([]int, len(b)+1)
		for j := range d[i] {
			switch {
			case i == 0 || j == 0:
				d[i][j] = i + j
			case a[i-1] == b[j-1]:
				d[i][j] = d[i-1][j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				d[i][j] = 1 + min(d[i-1][j], d[i][j-1], d[i-2][j-2])
			default:
				d[i][j] = 1 + min(d[i-1][j], d[i][j-1], d[i-1][j-1])
			}
		}
	}
	return d[len(a)][len(b)]
}
