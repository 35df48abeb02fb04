package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// A table lists the commands. Dispatch, help and completion all come from it.
type table []command

type command struct {
	// name is one word, or two for a member of a group, as in "energy fit".
	name string
	// arguments has a word for each: a placeholder in capitals, or choices as in "a|b". Optional ones are in brackets.
	arguments string
	purpose   string
	define    definition
	// examples are what follows the name, as typed in a shell.
	examples []string
}

type (
	// A definition adds a command's flags, and returns what runs once they are parsed.
	definition = func(*pflag.FlagSet) action
	action     = func(ctx context.Context, args []string) error
)

func isHelpFlag(arg string) bool { return arg == "--help" || arg == "-h" }

// dispatch runs the command that args begin with.
func (t table) dispatch(ctx context.Context, args []string) error {
	t = t.withHelp()
	switch {
	case args[0] == completeCommand:
		return show(t.answer(args[1:]))
	case args[0] == "--version":
		args = []string{"version"}
	case isHelpFlag(args[0]):
		args = []string{"help"}
	}
	c, rest := t.find(args)
	if c == nil {
		if len(args) > 1 && isHelpFlag(args[1]) {
			return t.showHelp(args[:1])
		}
		return t.unknown(args)
	}
	flags, act := c.flags()
	err := flags.Parse(rest)
	if errors.Is(err, pflag.ErrHelp) {
		return show(c.help())
	}
	if err == nil && !flags.Changed("list") && flags.NArg() < c.required() {
		err = fmt.Errorf("%s needs %s", c.name, c.arguments)
	}
	if err != nil {
		return usagef("%v: %s", err, cure(nearFlag(flags, err), c.name))
	}
	return act(ctx, flags.Args())
}

// find returns the command with the longest name that args begin with, if any, and the arguments after that.
func (t table) find(args []string) (found *command, rest []string) {
	for i, c := range t {
		name := strings.Fields(c.name)
		if len(name) <= len(args) && slices.Equal(name, args[:len(name)]) && (found == nil || len(c.name) > len(found.name)) {
			found, rest = &t[i], args[len(name):]
		}
	}
	return found, rest
}

// members returns the second words of the names that start with group.
func (t table) members(group string) (members []string) {
	for _, c := range t {
		if member, ok := strings.CutPrefix(c.name, group+" "); ok {
			members = append(members, member)
		}
	}
	return members
}

func (c *command) flags() (*pflag.FlagSet, action) {
	flags := pflag.NewFlagSet(c.name, pflag.ContinueOnError)
	flags.SortFlags, flags.Usage = false, func() {}
	return flags, c.define(flags)
}

// required returns the least number of arguments.
func (c *command) required() int {
	required, _, _ := strings.Cut(c.arguments, "[")
	return len(strings.Fields(required))
}
