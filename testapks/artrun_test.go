package testapks

import (
	"encoding/binary"
	"hash/adler32"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// artrun starts with ART's verifiers off, and a plugin turns them on. Without them it would be no judge.
func TestArtrunVerifies(t *testing.T) {
	dir := t.TempDir()
	source, dex := filepath.Join(dir, "Main.smali"), filepath.Join(dir, "classes.dex")
	const main = `.class public LMain;
.super Ljava/lang/Object;
.method public static main([Ljava/lang/String;)V
	.registers 1
	neg-int p0, p0
	return-void
.end method`
	if err := appendLine(source, main); err != nil {
		t.Fatal(err)
	}
	Run(t, "smali", "assemble", "-o", dex, source)
	refuses := func(complaint string) {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), Tool(t, "artrun"), "-cp", dex, "Main")
		if output, err := cmd.CombinedOutput(); err == nil || !strings.Contains(string(output), complaint) {
			t.Errorf("got %v, and no %q in:\n%s", err, complaint, abridge(string(output)))
		}
	}
	refuses("VerifyError")

	// Swap the first two strings, and mend the checksum.
	const checksum, summed, stringIDsOffset = 8, 12, 60
	data := []byte(readText(t, dex))
	ids := data[binary.LittleEndian.Uint32(data[stringIDsOffset:]):]
	copy(ids, string(ids[4:8])+string(ids[:4]))
	binary.LittleEndian.PutUint32(data[checksum:], adler32.Checksum(data[summed:]))
	if err := os.WriteFile(dex, data, 0o644); err != nil {
		t.Fatal(err)
	}
	refuses("Out-of-order string_ids")
}
