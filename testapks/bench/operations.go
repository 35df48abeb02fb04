package main

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/dexwright/dexwright/internal/energy/operations/estimate"
	"github.com/dexwright/dexwright/internal/energy/operations/model"
)

//go:embed testdata/Scene.java
var scene []byte

const nmaeTarget = 0.10

// operations fits a model of CPU time to cases of a game's loop, with the commands that a user without a meter would.
func (b *bench) operations(t *table) error {
	source, program, dir := b.scratch("Scene.java"), b.scratch("scene.zip"), b.scratch("cases")
	if err := os.WriteFile(source, scene, 0o600); err != nil {
		return err
	}
	tools := filepath.Join(b.cache, "artrun", "bin")
	runner := []string{"--", filepath.Join(tools, "artrun"), "-Ddexwright.dir={dir}", "-cp", "{app}", "Main", "100"}
	_, err := b.commands(
		[]string{filepath.Join(tools, "artdex"), program, source},
		append([]string{b.binary, "energy", "cases", program, "-o", dir, "--count", "40", "--trials", "25"}, runner...),
		append([]string{b.binary, "energy", "fit", dir}, runner...))()
	if err != nil {
		return err
	}
	path := filepath.Join(dir, "model.json")
	m, err := model.Read(path)
	if err != nil {
		return err
	}
	var measured, idle []float64
	for _, c := range m.Cases {
		measured, idle = append(measured, c.Measured), append(idle, c.Idle)
	}
	t.add(fmt.Sprint(len(m.Cases), " cases"), seconds(slices.Min(measured))+" to "+seconds(slices.Max(measured)), "less "+seconds(median(idle))+" of start-up")
	v := m.Validation
	t.add(fmt.Sprintf("%d operations in %d groups", len(m.Costs()), len(m.Groups)),
		"held-out NMAE "+share(v.HeldOut.NMAE), fmt.Sprintf("r %.2f", v.HeldOut.R), verdict(v.HeldOut.NMAE, nmaeTarget, share))
	t.add("one cost for every instruction", "held-out NMAE "+share(v.Instructions.NMAE), fmt.Sprintf("r %.2f", v.Instructions.R))
	t.add("the mean of the cases", "held-out NMAE "+share(v.Mean.NMAE))
	return b.transfer(t, path, median(idle))
}

// transfer applies the model to other programs, which have libraries that it has not seen. That has no target.
func (b *bench) transfer(t *table, modelFile string, startUp float64) error {
	artrun := filepath.Join(b.cache, "artrun", "bin", "artrun")
	for _, name := range []string{"bzip2", "math3", "gson"} {
		plain, probed, recordings := filepath.Join(b.cache, "workloads", name+".zip"), b.scratch(name+"-counting.zip"), b.scratch(name+"-counts")
		if _, err := b.commands(b.instrument(2, plain, probed), []string{artrun, "-Ddexwright.dir=" + recordings, "-cp", probed, "Main"})(); err != nil {
			return err
		}
		costs, err := b.interleave(1, b.commands([]string{artrun, "-cp", plain, "Main"}))
		if err != nil {
			return err
		}
		_, output, err := b.execute(b.binary, "energy", "estimate", probed, recordings, "--model", modelFile, "--format", "json")
		if err != nil {
			return err
		}
		var e estimate.Estimate
		if err := json.Unmarshal([]byte(output), &e); err != nil {
			return err
		}
		took := costs[0].cpu - startUp
		t.add("the same model on "+name, "error "+share(math.Abs(e.Total.Cost/took-1)), seconds(e.Total.Cost)+" for "+seconds(took), share(e.UnknownShare)+" unknown")
	}
	return nil
}
