package main

import (
	"context"
	"embed"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// completeCommand is what the scripts run at each Tab, so that they hold no list of their own. Users keep copies of
// the scripts, so what it takes and prints cannot change: see [table.answer].
const completeCommand = "__complete"

//go:embed completions/*
var scripts embed.FS

var scriptNames = map[string]string{"bash": "dexwright.bash", "zsh": "_dexwright", "fish": "dexwright.fish", "powershell": "dexwright.ps1"}

// textValues are the placeholders of flags whose values are no files.
var textValues = []string{"ABI", "ALIAS", "CLASS", "GLOB", "I/N", "KEY=VALUE", "METHOD", "OPTION", "PASS", "PASSWORD", "SERIAL", "TYPE"}

func completionCommand(*pflag.FlagSet) action {
	return func(_ context.Context, args []string) error {
		script, err := scripts.ReadFile("completions/" + scriptNames[args[0]])
		if err != nil || len(args) > 1 {
			return usagef("there is no completion for %q: choose from bash, zsh, fish, powershell", strings.Join(args, " "))
		}
		return show(string(script))
	}
}

// An offer is a word that may come next.
type offer struct{ word, meaning string }

// answer takes the words after the program's name. The last is the unfinished one, with a colon before it, because
// Windows PowerShell drops empty arguments. The answer's first line is "files" or "words". Each further line has a
// word, a tab and its meaning.
func (t table) answer(args []string) string {
	var current string
	if last := len(args) - 1; last >= 0 {
		args, current = args[:last], strings.TrimPrefix(args[last], ":")
	}
	offers, files := t.complete(args, current)
	if files {
		return "files\n"
	}
	text := "words\n"
	for _, o := range offers {
		if strings.HasPrefix(o.word, current) {
			text += o.word + "\t" + o.meaning + "\n"
		}
	}
	return text
}

// complete returns what may follow the words before: some offers, or any file.
func (t table) complete(before []string, current string) (offers []offer, files bool) {
	c, rest := t.find(before)
	switch {
	case c != nil && c.name == "help":
		return t.nextWords(rest), false
	case c != nil && len(rest) == 0 && !strings.HasPrefix(current, "-") && t.members(c.name) != nil:
		return t.nextWords(before), false
	case c != nil:
		return c.complete(rest, current)
	case len(before) == 0 && strings.HasPrefix(current, "-"):
		return []offer{{"--help", "List the commands"}, {"--version", "Show the version"}}, false
	}
	return t.nextWords(before), false
}

// nextWords returns the words that go on from the start of a command's name.
func (t table) nextWords(start []string) (offers []offer) {
	for _, c := range t {
		name := strings.Fields(c.name)
		if len(name) <= len(start) || !slices.Equal(name[:len(start)], start) {
			continue
		}
		o := offer{name[len(start)], c.purpose}
		if len(name) > len(start)+1 {
			o.meaning = strings.Join(t.members(o.word), ", ")
		}
		if !slices.ContainsFunc(offers, func(other offer) bool { return other.word == o.word }) {
			offers = append(offers, o)
		}
	}
	return offers
}

func (c *command) complete(before []string, current string) (offers []offer, files bool) {
	flags, _ := c.flags()
	var open *pflag.Flag
	position := 0
	for _, word := range before {
		switch {
		case open != nil:
			open = nil
		case word == "--":
			return nil, true
		case len(word) > 1 && word[0] == '-':
			open = awaitingValue(flags, word)
		default:
			position++
		}
	}
	name, _, joined := strings.Cut(current, "=")
	switch {
	case open != nil:
		return valuesOf(open, "")
	case joined && awaitingValue(flags, name) != nil:
		return valuesOf(awaitingValue(flags, name), name+"=")
	case strings.HasPrefix(current, "-"):
		flags.VisitAll(func(f *pflag.Flag) {
			_, usage := pflag.UnquoteUsage(f)
			offers = append(offers, offer{"--" + f.Name, usage})
		})
		return append(offers, offer{"--help", "show the flags and examples"}), false
	}
	arguments := strings.Fields(c.arguments)
	if position >= len(arguments) {
		return nil, strings.Contains(c.arguments, "...")
	}
	if argument := strings.Trim(arguments[position], "[]."); argument == strings.ToLower(argument) {
		return offersOf("", strings.Split(argument, "|")), false
	}
	return nil, true
}

// awaitingValue returns the flag that word names, if the next word is its value.
func awaitingValue(flags *pflag.FlagSet, word string) (f *pflag.Flag) {
	if name, long := strings.CutPrefix(word, "--"); long {
		f = flags.Lookup(name)
	} else if len(word) == 2 && word[0] == '-' {
		f = flags.ShorthandLookup(word[1:])
	}
	if f != nil && f.NoOptDefVal != "" {
		return nil
	}
	return f
}

func valuesOf(f *pflag.Flag, prefix string) (offers []offer, files bool) {
	if c, ok := f.Value.(*choice); ok {
		return offersOf(prefix, c.allowed), false
	}
	placeholder, _ := pflag.UnquoteUsage(f)
	return nil, strings.HasPrefix(f.Value.Type(), "string") && !slices.Contains(textValues, placeholder)
}

func offersOf(prefix string, words []string) (offers []offer) {
	for _, word := range words {
		offers = append(offers, offer{word: prefix + word})
	}
	return offers
}
