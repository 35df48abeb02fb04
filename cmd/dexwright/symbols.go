package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/internal/atomicfile"
	"github.com/dexwright/dexwright/internal/glob"
	"github.com/dexwright/dexwright/internal/mapping"
	"github.com/dexwright/dexwright/internal/vertical/dexsym"
	"github.com/dexwright/dexwright/internal/words"
)

type symbolsFlags struct {
	options                  dexsym.Options
	output, perfMap, mapping string
	include, exclude         []string
}

func symbolsCommand(flags *pflag.FlagSet) action {
	f := new(symbolsFlags)
	flags.StringVarP(&f.output, "output", "o", "", "write the ELF file to `FILE` (default: beside APP, ending in .elf)")
	flags.StringVar(&f.perfMap, "perf-map", "", "write the perf map to `FILE` (default: the ELF file's name with .map added)")
	flags.StringArrayVar(&f.include, "include", nil, "take only the classes or methods that match `GLOB`, such as 'com.x.*'")
	flags.StringArrayVar(&f.exclude, "exclude", nil, "leave out those that match `GLOB`")
	flags.StringVar(&f.mapping, "mapping", "", "use the original names and lines in R8's or ProGuard's mapping `FILE`")
	flags.StringVar(&f.options.Dex, "dex", "", "take only the dex file with this `NAME`, such as classes2.dex")
	flags.Func("base", "put the first dex file at this hexadecimal `ADDRESS`, such as 0x7f2c4000", func(text string) (err error) {
		// A process's maps have addresses such as 00400000, which must not pass for octal or decimal.
		if f.options.Base, err = strconv.ParseUint(strings.TrimPrefix(strings.ToLower(text), "0x"), 16, 64); err != nil {
			return errors.New("must be a hexadecimal address")
		}
		return nil
	})
	return f.run
}

func (f *symbolsFlags) run(ctx context.Context, args []string) error {
	inputs := append(slices.Clone(args), f.mapping)
	if err := f.complete(args[0], inputs); err != nil {
		return err
	}
	app, err := apk.Open(args...)
	if err != nil {
		return err
	}
	defer app.Close()
	var names *mapping.Map
	if f.mapping != "" {
		if names, err = mapping.ReadFile(f.mapping); err != nil {
			return err
		}
	}
	index, err := dexsym.Read(app, names)
	if errors.Is(err, dexsym.ErrOtherBuild) {
		return about(f.mapping, err)
	} else if err != nil {
		return about(args[0], err)
	}
	symbols, err := index.Table(f.options)
	if err != nil {
		return about(args[0], err)
	}
	// The ELF file takes its name only once the map has been written too.
	if err := atomicfile.Write(ctx, f.output, inputs, func(w io.Writer) error {
		if err := symbols.WriteELF(w); err != nil || f.perfMap == "" {
			return err
		}
		return atomicfile.Write(ctx, f.perfMap, inputs, symbols.WritePerfMap)
	}); err != nil {
		return err
	}
	warn(symbols.Warnings...)
	return show(f.summary(symbols))
}

// complete checks the flags, and fills in what they leave open.
func (f *symbolsFlags) complete(app string, inputs []string) (err error) {
	if f.options.Include, err = glob.Compile(f.include); err != nil {
		return usageError{err}
	}
	if f.options.Exclude, err = glob.Compile(f.exclude); err != nil {
		return usageError{err}
	}
	if app = filepath.Clean(app); f.output == "" {
		if name := filepath.Base(app); name == "." || name == ".." {
			return usagef("give -o a name for the output")
		}
		f.output = strings.TrimSuffix(app, filepath.Ext(app)) + ".elf"
	}
	// Nothing belongs beside a device or a pipe.
	if info, err := os.Stat(f.output); f.perfMap == "" && (err != nil || info.Mode().IsRegular()) {
		f.perfMap = f.output + ".map"
	}
	switch {
	case f.output == "-" || f.perfMap == "-":
		return usagef("symbols cannot go to standard output, which has the summary: name a file")
	case f.perfMap != "" && atomicfile.Same(f.output, f.perfMap):
		return usagef("the ELF file and the perf map cannot both go to %s", f.output)
	case f.options.Base > dexsym.MaxBase:
		return usagef("--base needs an address in a process, up to %#x", uint64(dexsym.MaxBase))
	}
	return atomicfile.Check(f.output, inputs)
}

func (f *symbolsFlags) summary(symbols *dexsym.Table) string {
	var text strings.Builder
	written := f.output
	if f.perfMap != "" {
		written += " and " + f.perfMap
	}
	fmt.Fprintf(&text, "Wrote %s. An address is a dex file's base plus the offset in it.\n", words.Printable(written))
	const row = "%14s  %9s  %s\n"
	fmt.Fprintf(&text, row, "base", "methods", "dex file")
	for _, s := range symbols.Sections {
		fmt.Fprintf(&text, row, fmt.Sprintf("%#x", s.Base), words.Number(s.Symbols), words.Printable(s.Label))
	}
	return text.String()
}
