package extract

import (
	"slices"

	"github.com/dexwright/dexwright/dexfmt"
)

// annotationMatters overrides the rule that an annotation is kept if it is visible at run time.
var annotationMatters = map[string]bool{
	// They change how a native method is called.
	"Ldalvik/annotation/optimization/CriticalNative;": true,
	"Ldalvik/annotation/optimization/FastNative;":     true,
	// They would bring in classes and methods that only reflection could ask for.
	"Ldalvik/annotation/MemberClasses;":       false,
	"Ldalvik/annotation/NestHost;":            false,
	"Ldalvik/annotation/NestMembers;":         false,
	"Ldalvik/annotation/PermittedSubclasses;": false,
	// They are large, and for tools.
	"Ldalvik/annotation/SourceDebugExtension;": false,
	"Lkotlin/Metadata;":                        false,
}

func keptAnnotations(pool *dexfmt.Pool, set []*dexfmt.Annotation) []*dexfmt.Annotation {
	const build = 0
	return slices.DeleteFunc(slices.Clone(set), func(a *dexfmt.Annotation) bool {
		typ := pool.Type(a.Type)
		if matters, listed := annotationMatters[typ]; listed {
			return !matters
		}
		// Class.getSimpleName looks for the enclosing method only of a class that has a name.
		return a.Visibility == build || typ == "Ldalvik/annotation/EnclosingMethod;" && anonymous(pool, set)
	})
}

func anonymous(pool *dexfmt.Pool, set []*dexfmt.Annotation) bool {
	return slices.ContainsFunc(set, func(a *dexfmt.Annotation) bool {
		return pool.Type(a.Type) == "Ldalvik/annotation/InnerClass;" &&
			slices.ContainsFunc(a.Elements, func(e dexfmt.Element) bool { return e.Value.Kind == dexfmt.NullValue })
	})
}

// keepAnnotated keeps what the kept annotations of a set refer to.
func (n *needs) keepAnnotated(pool *dexfmt.Pool, set []*dexfmt.Annotation) {
	for _, a := range keptAnnotations(pool, set) {
		n.keepValue(pool, &dexfmt.Value{Annotation: a})
	}
}

var valueEntries = map[dexfmt.ValueKind]dexfmt.RefKind{
	dexfmt.TypeValue: dexfmt.TypeRef, dexfmt.ProtoValue: dexfmt.ProtoRef, dexfmt.FieldValue: dexfmt.FieldRef, dexfmt.EnumValue: dexfmt.FieldRef,
	dexfmt.MethodValue: dexfmt.MethodRef, dexfmt.MethodHandleValue: dexfmt.MethodHandleRef,
}

func (n *needs) keepValue(pool *dexfmt.Pool, v *dexfmt.Value) {
	n.keepEntry(pool, valueEntries[v.Kind], uint32(v.Bits))
	for i := range v.Array {
		n.keepValue(pool, &v.Array[i])
	}
	if a := v.Annotation; a != nil {
		n.keepEntry(pool, dexfmt.TypeRef, uint32(a.Type))
		for i := range a.Elements {
			n.keepValue(pool, &a.Elements[i].Value)
		}
	}
}
