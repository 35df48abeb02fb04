package rules

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	reasons   = []string{"hardware", "ui", "files", "threads", "device", "unseen", "unlisted"}
	callbacks = []string{"hashCode", "equals", "toString", "compareTo", "format", "key", "kept"}
	actions   = []Action{GetField, SetField, CallMethod, NewObject, ReadArray, WriteArray, Lock, Throw}
	verbs     = map[string]Verb{"reads": Reads, "deep": Deep, "writes": Writes, "moves": Moves, "returns": Returns}
	links     = map[string]Verb{"holds": Holds, "views": Views, "wraps": Wraps, "uses": Uses}

	classForm  = regexp.MustCompile(`^[\pL\pN_$*]+(\.[\pL\pN_$*]+)*\+?$`)
	memberForm = regexp.MustCompile(`^(\.?[\pL\pN_$*-]+|<init>)(\([\pL\pN_$*/;\[)]*)?$`)
)

// parse reads one file. An error begins with its name and the line.
func (l *layer) parse(name, text string) error {
	var current *section
	header, headerLine := "", 0
	for i, line := range strings.Split(text, "\n") {
		line, _, _ = strings.Cut(line, "#")
		line = strings.TrimSpace(line)
		var err error
		switch {
		case line == "":
		case header != "" && strings.Contains(line, "="):
			return fmt.Errorf("%s:%d: the [ has no ]", name, headerLine)
		case header != "" || line[0] == '[':
			if header == "" {
				headerLine = i + 1
			}
			if header += line + " "; strings.Contains(line, "]") {
				current, err = l.open(header)
				header = ""
			}
		case current == nil:
			err = errors.New("a rule must follow a section, such as [java.lang.Math] or [libc]")
		default:
			err = current.add(line)
		}
		if err != nil {
			return fmt.Errorf("%s:%d: %w", name, i+1, err)
		}
	}
	if header != "" {
		return fmt.Errorf("%s:%d: the [ has no ]", name, headerLine)
	}
	return nil
}

// open starts the section of a header.
func (l *layer) open(header string) (*section, error) {
	inside, rest, _ := strings.Cut(header[1:], "]")
	names := strings.Fields(strings.ReplaceAll(inside, ",", " "))
	if len(names) == 0 || strings.TrimSpace(rest) != "" {
		return nil, errors.New("a section is a list of classes in brackets, with nothing after it")
	}
	s := &section{}
	for _, name := range names {
		native := name == JNI || name == Libc || name == Syscall
		base, family := strings.CutSuffix(name, "+")
		wild := strings.Contains(name, "*")
		if !classForm.MatchString(name) || family && wild || !native && !wild && !strings.Contains(name, ".") {
			return nil, fmt.Errorf("%q is not jni, libc, syscall, or a class like java.util.Map$Entry, java.io.* or java.lang.Error+", name)
		}
		descriptor := "L" + strings.ReplaceAll(base, ".", "/") + ";"
		switch {
		case native:
			l.exact[name] = append(l.exact[name], s)
		case family:
			l.families[descriptor] = append(l.families[descriptor], s)
		case wild:
			l.wild = append(l.wild, wildSection{descriptor, s})
		default:
			l.exact[descriptor] = append(l.exact[descriptor], s)
		}
	}
	return s, nil
}

// add reads a line of the form "members = verdict effects".
func (s *section) add(text string) error {
	left, right, _ := strings.Cut(text, "=")
	members, words := strings.Fields(strings.ReplaceAll(left, ",", " ")), strings.Fields(right)
	if len(members) == 0 || len(words) == 0 {
		return errors.New(`a rule is "NAMES = allow EFFECTS" or "NAMES = block REASON"`)
	}
	for _, member := range members {
		if !memberForm.MatchString(member) {
			return fmt.Errorf("%q is not a name like get, get*, get(I), <init> or .field", member)
		}
	}
	r := &Rule{}
	switch verdict := words[0]; {
	case verdict == "allow":
		words = words[1:]
	case verdict != "block":
		return fmt.Errorf("%q is neither allow nor block", verdict)
	case len(words) < 2 || !slices.Contains(reasons, words[1]):
		return fmt.Errorf("block needs one of these reasons: %s", strings.Join(reasons, ", "))
	case len(words) == 2:
		r.Reason, words = words[1], nil
	case words[2] == "unless-throwing":
		r.Reason, r.UnlessThrowing, words = words[1], true, words[3:]
	default:
		return fmt.Errorf("only unless-throwing can follow the reason, not %q", words[2])
	}
	for _, word := range words {
		if err := r.addEffect(word); err != nil {
			return fmt.Errorf("%q: %w", word, err)
		}
	}
	s.lines = append(s.lines, line{members, r})
	return nil
}

func (r *Rule) addEffect(word string) error {
	key, value, _ := strings.Cut(word, "=")
	subject, detail, _ := strings.Cut(key, ".")
	verb, plain := verbs[key]
	e := Effect{Verb: verb}
	var err error
	switch {
	case slices.Contains(actions, Action(word)):
		r.JNI = Action(word)
		return nil
	case word == "keeps":
		r.Keeps = true
		return nil
	case key == "remade" && value != "":
		r.Remade = value
		return nil
	case key == "overrides" && value != "":
		r.Overrides = strings.Split(value, ",")
		return nil
	case word == "reads=none":
		r.ListsReads = true
		return nil
	case plain:
		r.ListsReads = r.ListsReads || verb == Reads
	case subject == "own":
		if e.Verb, e.Word = Own, detail; !slices.Contains(reasons, detail) {
			return fmt.Errorf("own. needs one of these reasons: %s", strings.Join(reasons, ", "))
		}
	case subject == "calls":
		if e.Verb, e.Word = Calls, detail; !slices.Contains(callbacks, detail) {
			return fmt.Errorf("calls. needs one of %s", strings.Join(callbacks, ", "))
		}
	case links[detail] != 0:
		e.Verb = links[detail]
		if e.Into, err = parseOperand(subject); err != nil {
			return err
		}
	default:
		return errors.New("not an effect, such as reads=arg0, writes=this, returns=this[] or this.holds=arg0")
	}
	for name := range strings.SplitSeq(value, ",") {
		operand, err := parseOperand(name)
		if err != nil {
			return err
		}
		e.On = append(e.On, operand)
	}
	r.Effects = append(r.Effects, e)
	return nil
}

func parseOperand(text string) (Operand, error) {
	var o Operand
	name := text
	for strings.HasSuffix(name, "[]") {
		name = name[:len(name)-2]
		o.Depth++
	}
	switch name {
	case "this":
		o.Index = This
	case "args":
		o.Index = Args
	case "result":
		o.Index = Result
	case "enums":
		o.Index = Enums
	case "application":
		o.Index = Application
	default:
		digits, isArg := strings.CutPrefix(name, "arg")
		n, err := strconv.ParseUint(digits, 10, 8)
		if !isArg || err != nil {
			return o, fmt.Errorf("%q is not this, arg0, arg1 and so on, args, result, enums or application, with or without []", text)
		}
		o.Index = int(n)
	}
	return o, nil
}
