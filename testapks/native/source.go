package native

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// source is the text of the fixtures and of jni.h.
type source struct {
	lines  map[string][]string // by file name
	tables map[string][]string // the fields of JNINativeInterface and JNIInvokeInterface
}

var (
	jniTable = regexp.MustCompile(`(?ms)^struct (JNI(?:Native|Invoke)Interface) \{(.*?)^\};`)
	jniField = regexp.MustCompile(`(reserved\d);|\(\*(\w+)\)\(`)
)

func readSource(dir string) (*source, error) {
	s := &source{lines: map[string][]string{}, tables: map[string][]string{}}
	paths, err := filepath.Glob(filepath.Join(dir, "*.*"))
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		s.lines[filepath.Base(path)] = strings.Split(string(data), "\n")
		for _, table := range jniTable.FindAllStringSubmatch(string(data), -1) {
			for _, field := range jniField.FindAllStringSubmatch(table[2], -1) {
				s.tables[table[1]] = append(s.tables[table[1]], field[1]+field[2])
			}
		}
	}
	// The JNI specification numbers the functions.
	if slices.Index(s.tables["JNINativeInterface"], "GetObjectRefType") != 232 || slices.Index(s.tables["JNIInvokeInterface"], "GetEnv") != 6 {
		return nil, fmt.Errorf("misread the tables in jni.h: %v", s.tables)
	}
	return s, nil
}

// A Native is a native method, as the comments in the fixtures describe it.
type Native struct {
	Method string
	Static bool
	// Library is nil if the method is unbound.
	Library    *Library
	Address    uint64
	Registered bool
	// Source is the file and line of the comment.
	Source string
	// Want holds sorted lists, under these keys:
	//
	//	jni            JNI functions
	//	uses           a JNI function, then what it names; kept as one "FUNCTION NAME" for each name.
	//	               GetObjectClass and the functions that make or delete references are left out
	//	imports        functions of the system, leaving out those that the compiler calls by itself
	//	syscalls       system calls
	//	reads, writes  variables, as "name" or "name+offset"; blocks, as "heap:" and the function that allocates; "unknown"
	//	unresolved     a number, or "some"
	Want map[string][]string
}

var (
	nativeComment = regexp.MustCompile(`^// native (static )?(L\S+)( unbound)?$`)
	wantComment   = regexp.MustCompile(`^// (jni|uses|imports|syscalls|reads|writes|unresolved|only): (.+)$`)
	definedName   = regexp.MustCompile(`(\w+)[(:]`)
)

// readNatives reads the comments of one file. "only: 32-bit" leaves a method out on ARM64.
func readNatives(file string, lines []string, library *Library, config Config) ([]Native, error) {
	var natives []Native
	for i := 0; i < len(lines); i++ {
		where := fmt.Sprintf("%s:%d", file, i+1)
		head := nativeComment.FindStringSubmatch(lines[i])
		if head == nil {
			if strings.HasPrefix(lines[i], "// native ") || wantComment.MatchString(lines[i]) {
				return nil, fmt.Errorf("%s: a malformed or misplaced expectation", where)
			}
			continue
		}
		n := Native{Method: head[2], Static: head[1] != "", Source: where, Want: map[string][]string{}}
		for ; wantComment.MatchString(lines[i+1]); i++ {
			want := wantComment.FindStringSubmatch(lines[i+1])
			n.add(want[1], strings.Fields(want[2]))
		}
		if n.Want["only"] != nil && config.Target == "arm64" {
			continue
		}
		delete(n.Want, "only")
		if head[3] == "" {
			name := definedName.FindStringSubmatch(lines[i+1])
			if name == nil || strings.HasPrefix(lines[i+1], "//") {
				return nil, fmt.Errorf("%s: no function follows the expectations", where)
			}
			at := slices.IndexFunc(library.symbols, func(s Symbol) bool { return s.Name == name[1] })
			if at < 0 {
				return nil, fmt.Errorf("%s: %s has no %s", where, library.Name, name[1])
			}
			n.Library, n.Address, n.Registered = library, library.symbols[at].Address, !strings.HasPrefix(name[1], "Java_")
		}
		natives = append(natives, n)
	}
	return natives, nil
}

func (n *Native) add(key string, words []string) {
	list := n.Want[key]
	switch {
	case words[0] == "none":
	case key == "uses":
		for _, name := range words[1:] {
			list = append(list, words[0]+" "+name)
		}
	default:
		list = append(list, words...)
	}
	slices.Sort(list)
	n.Want[key] = list
}
