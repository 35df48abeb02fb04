// Package callgraph finds which methods of an app can run, and what each can call.
//
//	g, err := callgraph.Build(ctx, app, callgraph.Options{})
//	for _, site := range g.Method("Lcom/x/A;->f(I)V").Sites {
//		fmt.Println(site.PC, site.Kind, len(site.Targets), site.Unknown)
//	}
//
// The analysis grows from the entry points. Each method that it reaches is read once, into steps on values (scan.go).
// Parameters, results, fields and values are nodes, and objects flow between them (flow.go). A virtual call gains a
// target for each object that flows to its receiver (calls.go). When nothing changes any more, each site is given the
// targets of its own objects (sites.go).
//
// The platform's code is not read. It is one node: what flows into it is held, which lets the platform call its
// overrides (held.go), and what comes out is an open object, which stands for any held one of its type. Reflection,
// serialisation and the like are rows in a table of models (models.go). What unseen code makes is a wild object, which
// marks the calls on it as unknown.
//
// The three algorithms differ only in their nodes. VTA has one for each variable. RTA and CHA have none: every object
// is held, and every variable is open. CHA then also dispatches on the classes that nothing instantiates.
//
// The analysis tells apart neither the calls of one method nor the instances of one class.
package callgraph
