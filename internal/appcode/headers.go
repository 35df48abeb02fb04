package appcode

import (
	"crypto/sha256"
	"encoding/hex"
	"strconv"

	"github.com/dexwright/dexwright/apk"
)

// Headers is what the headers of an app's dex files say.
type Headers struct {
	// Fingerprint tells one build of the code from another. It is the SHA-256, in hexadecimal, of the first 36 bytes of
	// each file in load order: the magic, checksum, signature and size.
	Fingerprint string
	// Identity is shorter, and leaves out the magic. Instrumenting names the runtime's package after it.
	Identity string
	// Version is the highest of the files' versions.
	Version int
}

// ReadHeaders reads no more of the dex files than their start.
func ReadHeaders(app *apk.App) (Headers, error) {
	const size = 36
	var h Headers
	sum, identity := sha256.New(), sha256.New()
	for _, part := range app.Parts() {
		for _, name := range part.DexNames() {
			head, err := part.ReadHead(name, size)
			if err != nil {
				return h, err
			}
			sum.Write(head)
			if len(head) == size {
				identity.Write(head[8:])
				version, _ := strconv.Atoi(string(head[4:7])) // Parsing the file reports a wrong one.
				h.Version = max(h.Version, version)
			}
		}
	}
	h.Fingerprint, h.Identity = hex.EncodeToString(sum.Sum(nil)), hex.EncodeToString(identity.Sum(nil)[:8])
	return h, nil
}
