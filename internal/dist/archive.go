package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"strings"
	"time"
)

const executable = "dexwright"

// fixedTime is the time of every file. Zip has none before 1980, in any time zone.
var fixedTime = time.Date(1980, time.February, 1, 0, 0, 0, 0, time.UTC)

func modeOf(name string) fs.FileMode {
	if strings.TrimSuffix(name, ".exe") == executable {
		return 0o755
	}
	return 0o644
}

// tarball packs the files within one folder.
func (t tree) tarball(folder string) ([]byte, error) {
	var out bytes.Buffer
	compressed := gzip.NewWriter(&out)
	archive := tar.NewWriter(compressed)
	for _, name := range t.names() {
		err := archive.WriteHeader(&tar.Header{Name: folder + "/" + name, Size: int64(len(t[name])), Mode: int64(modeOf(name)), ModTime: fixedTime})
		if err == nil {
			_, err = archive.Write(t[name])
		}
		if err != nil {
			return nil, err
		}
	}
	err := errors.Join(archive.Close(), compressed.Close())
	return out.Bytes(), err
}

// zip packs the files within one folder.
func (t tree) zip(folder string) ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range t.names() {
		header := &zip.FileHeader{Name: folder + "/" + name, Method: zip.Deflate, Modified: fixedTime}
		header.SetMode(modeOf(name))
		w, err := archive.CreateHeader(header)
		if err == nil {
			_, err = w.Write(t[name])
		}
		if err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return out.Bytes(), err
}
