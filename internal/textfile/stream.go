package textfile

import (
	"bufio"
	"io"

	"golang.org/x/text/encoding/unicode"
)

// UTF8 returns the text of r in UTF-8, for files that are too large to hold. Unlike [Read], it leaves line ends and
// byte order marks to its caller.
func UTF8(r *bufio.Reader) io.Reader {
	head, _ := r.Peek(4) // An error comes again from the first Read.
	if order, ok := utf16Order(string(head)); ok {
		return unicode.UTF16(order, unicode.IgnoreBOM).NewDecoder().Reader(r)
	}
	return r
}
