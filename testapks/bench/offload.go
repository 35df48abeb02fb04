package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// offload measures both commands on each app, and the peers on the first.
func (b *bench) offload(t *table) error {
	for i, app := range b.analysed {
		graphFile := b.scratch("graph.json")
		costs, err := b.interleave(b.slowRuns,
			b.silently([]string{b.binary, "offload"}, app),
			b.commands([]string{b.binary, "callgraph", app, "--format", "json", "-o", graphFile}))
		if err != nil {
			return err
		}
		offload, graph := costs[0], costs[1]
		t.add(filepath.Base(app), "offload", seconds(offload.cpu), megabytes(offload.peak), verdict(offload.peak, offloadPeakTarget, megabytes))
		t.add("", "callgraph", seconds(graph.cpu), megabytes(graph.peak), verdict(graph.peak, offloadPeakTarget, megabytes))
		if i > 0 {
			continue
		}
		androguard, _, err := b.execute("androguard", "cg", app, "-o", b.scratch("graph.gml"))
		if err != nil {
			return err
		}
		t.add("", "androguard cg", seconds(androguard.cpu), megabytes(androguard.peak), "")
		t.compare("", "offload / androguard cg", offload.cpu, androguard.cpu, seconds, androguardTarget)
		if err := b.besideSoot(t, app, graph, graphFile); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) besideSoot(t *table, app string, graph cost, graphFile string) error {
	ours, err := countEdges(graphFile)
	if err != nil {
		return err
	}
	framework, _ := filepath.Glob(filepath.Join(b.cache, "robolectric", "android-all-*.jar"))
	platform := strings.Join(append(framework, filepath.Join(b.cache, "artrun", "tools", "core-classes.jar")), ":")
	dir := filepath.Join(b.cache, "soot")
	soot, output, err := b.execute("java", "-cp", dir+":"+filepath.Join(dir, "*"), "SootGraph", app, platform)
	if err != nil {
		return err
	}
	theirs, err := strconv.Atoi(strings.TrimSpace(output))
	if err != nil {
		return fmt.Errorf("SootGraph printed no count of edges: %w", err)
	}
	t.add("", "Soot", seconds(soot.cpu), megabytes(soot.peak), "")
	t.add("", "callgraph / Soot", seconds(graph.cpu)+" / "+seconds(soot.cpu), ratio(graph.cpu/soot.cpu), "")
	t.add("", "edges / Soot's", fmt.Sprintf("%d / %d", ours, theirs), ratio(float64(ours)/float64(theirs)), "")
	return nil
}

// countEdges returns the pairs of reachable caller and callee in the JSON of dexwright callgraph.
func countEdges(path string) (edges int, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return 0, err
	}
	var graph struct {
		Methods []struct {
			Reachable bool
			Calls     []string
		}
	}
	err = json.Unmarshal(data, &graph)
	for _, m := range graph.Methods {
		if m.Reachable {
			edges += len(m.Calls)
		}
	}
	return edges, err
}
