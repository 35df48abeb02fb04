package rewrite

import (
	"errors"
	"fmt"
	"slices"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/parallel"
	"github.com/dexwright/dexwright/rewrite/internal/runtimedex"
)

// A dexFile is one dex entry of an app.
type dexFile struct {
	part *apk.Part
	name string
	data []byte
	// files has more than one only for a container.
	files []*dexfmt.File
	// types and methods are the sizes that the first file's tables had.
	types, methods int

	changed bool
	// images is what the entry became, if it changed.
	images []*dexfmt.Image
	moves  []apk.DexMove
}

// wrap says in which entry an error lies.
func (d *dexFile) wrap(err error) error {
	if err == nil {
		return nil
	}
	if d.part.Base {
		return fmt.Errorf("%s: %w", d.name, err)
	}
	return fmt.Errorf("%s: %s: %w", d.part.Name, d.name, err)
}

var errInstrumented = errors.New("the app is already instrumented: give the original")

// readDex parses the app's code, in load order.
func readDex(app *apk.App) ([]*dexFile, error) {
	var all []*dexFile
	for _, part := range app.Parts() {
		for _, name := range part.DexNames() {
			all = append(all, &dexFile{part: part, name: name})
		}
	}
	if len(all) == 0 {
		return nil, errors.New("the app has no bytecode")
	}
	return all, parallel.For(len(all), func(i int) error { return all[i].read() })
}

func (d *dexFile) read() (err error) {
	if d.data, err = d.part.ReadFile(d.name); err != nil {
		return err
	}
	if d.files, err = dexfmt.Parse(d.data); err != nil {
		return d.wrap(err)
	}
	d.types, d.methods = d.files[0].Pool.Len(dexfmt.TypeRef), d.files[0].Pool.Len(dexfmt.MethodRef)
	for _, f := range d.files {
		if slices.ContainsFunc(f.Classes, func(c *dexfmt.Class) bool { return runtimedex.Owns(f.Pool.Type(c.Type)) }) {
			return errInstrumented
		}
	}
	return nil
}

// identity returns the header's checksum, signature and size.
func (d *dexFile) identity() []byte { return d.data[8:36] }

// encode makes the images of a changed entry, and lets go of the parsed form.
func (d *dexFile) encode() error {
	if !d.changed {
		return nil
	}
	for _, f := range d.files {
		images, err := f.Encode()
		if err != nil {
			return d.wrap(err)
		}
		d.images = append(d.images, images...)
	}
	// A baseline profile names a dex by its entry, which is not enough for a container.
	for i := 0; i < len(d.images) && len(d.files) == 1; i++ {
		d.moves = append(d.moves, d.move(d.images[i]))
	}
	return nil
}

// move tells where the types and methods went that an image took over. A profile's entry goes with its class.
func (d *dexFile) move(image *dexfmt.Image) apk.DexMove {
	pool := d.files[0].Pool
	defined := make([]bool, pool.Len(dexfmt.TypeRef))
	for _, class := range image.Classes {
		if class.Pool == pool {
			defined[class.Type] = true
		}
	}
	index := func(kind dexfmt.RefKind, id int, class dexfmt.TypeID) int32 {
		if i, found := image.Index(pool, kind, uint32(id)); found && (len(d.images) == 1 || defined[class]) {
			return int32(i)
		}
		return -1
	}
	move := apk.DexMove{Types: make([]int32, d.types), Methods: make([]int32, d.methods)}
	for id := range move.Types {
		move.Types[id] = index(dexfmt.TypeRef, id, dexfmt.TypeID(id))
	}
	for id := range move.Methods {
		move.Methods[id] = index(dexfmt.MethodRef, id, pool.Method(dexfmt.MethodID(id)).Class)
	}
	return move
}

// loadsOneDex reports whether the part can run on an Android that starts an app with its first dex alone.
func loadsOneDex(part *apk.Part) bool {
	const firstWithMultidex = 21
	return part.Base && part.Manifest != nil && part.Manifest.MinSDK < firstWithMultidex
}

// storeDex gives a part its new dex files, and returns their size. What a file spills comes right after it, so that
// of two classes with one name the same one wins as before.
func storeDex(part *apk.Part, all []*dexFile, runtimes [][]byte) (size int, err error) {
	var files [][]byte
	var moves []apk.DexMove
	from := 0
	for _, d := range all {
		if d.part != part {
			continue
		}
		if from == 0 && loadsOneDex(part) && len(d.images) > 1 {
			return 0, d.wrap(fmt.Errorf("too full to take the probes, and with minSdk %d its classes must stay in it: "+
				"raise minSdk to 21, or probe less with --include or --exclude", part.Manifest.MinSDK))
		}
		for i, move := range d.moves {
			move.From, move.To = from, len(files)+i
			moves = append(moves, move)
		}
		if !d.changed {
			files = append(files, d.data)
		}
		for _, image := range d.images {
			files = append(files, image.Data)
		}
		from++
	}
	if len(files) == 0 && len(runtimes) > 0 {
		return 0, fmt.Errorf("%s has no bytecode, so Android would not load the runtime from it", part.Name)
	}
	files = append(files, runtimes...)
	for _, file := range files {
		size += len(file)
	}
	if len(files) == 0 {
		return 0, nil
	}
	return size, part.SetDex(files, moves)
}
