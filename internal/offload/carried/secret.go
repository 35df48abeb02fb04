package carried

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

const (
	weakSecret    = 16
	longestSecret = 4096
)

// Secret returns the secret in a file: its bytes, less any line breaks at the end. For "" it is the one in the user's
// config folder, which is made if need be. The notice is a line for standard error, or "".
func Secret(file string) (secret []byte, notice string, err error) {
	if file == "" {
		if file, err = defaultSecret(); err != nil {
			return nil, "", fmt.Errorf("making a secret: %w: name a file with --secret", err)
		}
		notice = "without --secret, the secret is the one in " + file
	}
	f, err := os.Open(file)
	if err != nil {
		return nil, "", err
	}
	defer func() { _ = f.Close() }()
	if secret, err = io.ReadAll(io.LimitReader(f, longestSecret+1)); err != nil {
		return nil, "", err
	}
	tooLong := len(secret) > longestSecret
	if secret = bytes.TrimRight(secret, "\r\n"); tooLong || len(secret) == 0 {
		return nil, "", fmt.Errorf("%s: a secret has 1 to %d bytes: make one with openssl rand -hex 32", file, longestSecret)
	}
	if len(secret) < weakSecret {
		notice = fmt.Sprintf("the secret in %s is short enough to guess: make one with openssl rand -hex 32", file)
	}
	return secret, notice, nil
}

func defaultSecret() (string, error) {
	config, err := os.UserConfigDir()
	if err != nil {
		return "", err
	}
	file := filepath.Join(config, "dexwright", "offload.secret")
	if _, err := os.Stat(file); !errors.Is(err, fs.ErrNotExist) {
		return file, err
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return "", err
	}
	draft, err := os.CreateTemp(filepath.Dir(file), "secret")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.Remove(draft.Name()) }()
	_, err = draft.WriteString(rand.Text() + rand.Text() + "\n")
	if err := errors.Join(err, draft.Close()); err != nil {
		return "", err
	}
	// Of two commands that make one at once, the first wins, as a link replaces nothing.
	if err := os.Link(draft.Name(), file); err != nil && !errors.Is(err, fs.ErrExist) {
		return file, os.Rename(draft.Name(), file)
	}
	return file, nil
}
