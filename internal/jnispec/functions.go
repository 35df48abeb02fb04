// Package jnispec holds the facts of the Java Native Interface: its function tables, and the names of native methods.
package jnispec

import (
	"slices"
	"strings"
	"sync"
)

// A Role is what a function does, as far as it matters to following classes, ids and environments.
type Role uint8

// The roles. Arguments are counted from the environment, which is 0.
const (
	Plain         Role = iota
	FindsClass         // named by argument 1
	ClassOfObject      // of argument 1
	FindsMethod        // by the class, name and signature in arguments 1 to 3
	FindsField         // likewise
	Calls              // the method in argument Subject
	Constructs         // with the method in argument Subject
	GetsField          // in argument Subject
	SetsField          // in argument Subject, to argument 3
	NamesClass         // in argument Subject
	CopiesRef          // returns another reference to argument 1
	LendsData          // returns a pointer to the content of a Java array, string or buffer
	Registers          // RegisterNatives
	GivesVM            // through the pointer in argument 1
	GivesEnv           // likewise
	DoesNotReturn      // FatalError
)

// A Function is an entry of JNIEnv's or JavaVM's table.
type Function struct {
	Name    string
	Role    Role
	Subject int
	// Reads and Writes are the argument that points to native memory which it reads or writes, or 0.
	Reads, Writes int
	// Type is the descriptor's letter for the field or result, with L for any object.
	Type byte
}

type javaType struct {
	name   string
	letter byte
}

var (
	primitives = []javaType{{"Boolean", 'Z'}, {"Byte", 'B'}, {"Char", 'C'}, {"Short", 'S'}, {"Int", 'I'}, {"Long", 'J'}, {"Float", 'F'}, {"Double", 'D'}}
	fields     = slices.Concat([]javaType{{"Object", 'L'}}, primitives)
	results    = slices.Concat(fields, []javaType{{"Void", 'V'}})
)

type table []Function

// add appends a function for each name.
func (t *table) add(f Function, names string) {
	for f.Name = range strings.FieldsSeq(names) {
		*t = append(*t, f)
	}
}

// family appends the functions for each type, whose name takes the place of the stars.
func (t *table) family(f Function, types []javaType, names string) {
	for _, typ := range types {
		f.Type = typ.letter
		t.add(f, strings.ReplaceAll(names, "*", typ.name))
	}
}

// Env returns JNIEnv's table, by index. A reserved entry has no name.
var Env = sync.OnceValue(func() []Function {
	t := make(table, 4)
	plain := Function{}
	t.add(plain, "GetVersion")
	t.add(Function{Role: FindsClass}, "DefineClass FindClass")
	t.add(plain, "FromReflectedMethod FromReflectedField")
	t.add(Function{Role: Calls, Subject: 2}, "ToReflectedMethod")
	t.add(Function{Role: NamesClass, Subject: 1}, "GetSuperclass")
	t.add(Function{Role: NamesClass, Subject: 2}, "IsAssignableFrom")
	t.add(Function{Role: GetsField, Subject: 2}, "ToReflectedField")
	t.add(plain, "Throw")
	t.add(Function{Role: NamesClass, Subject: 1, Reads: 2}, "ThrowNew")
	t.add(plain, "ExceptionOccurred ExceptionDescribe ExceptionClear")
	t.add(Function{Role: DoesNotReturn}, "FatalError")
	t.add(plain, "PushLocalFrame")
	t.add(Function{Role: CopiesRef}, "PopLocalFrame NewGlobalRef")
	t.add(plain, "DeleteGlobalRef DeleteLocalRef IsSameObject")
	t.add(Function{Role: CopiesRef}, "NewLocalRef")
	t.add(plain, "EnsureLocalCapacity")
	t.add(Function{Role: NamesClass, Subject: 1}, "AllocObject")
	t.add(Function{Role: Constructs, Subject: 2}, "NewObject NewObjectV NewObjectA")
	t.add(Function{Role: ClassOfObject}, "GetObjectClass")
	t.add(Function{Role: NamesClass, Subject: 2}, "IsInstanceOf")
	t.add(Function{Role: FindsMethod}, "GetMethodID")
	t.family(Function{Role: Calls, Subject: 2}, results, "Call*Method Call*MethodV Call*MethodA")
	t.family(Function{Role: Calls, Subject: 3}, results, "CallNonvirtual*Method CallNonvirtual*MethodV CallNonvirtual*MethodA")
	t.add(Function{Role: FindsField}, "GetFieldID")
	t.family(Function{Role: GetsField, Subject: 2}, fields, "Get*Field")
	t.family(Function{Role: SetsField, Subject: 2}, fields, "Set*Field")
	t.add(Function{Role: FindsMethod}, "GetStaticMethodID")
	t.family(Function{Role: Calls, Subject: 2}, results, "CallStatic*Method CallStatic*MethodV CallStatic*MethodA")
	t.add(Function{Role: FindsField}, "GetStaticFieldID")
	t.family(Function{Role: GetsField, Subject: 2}, fields, "GetStatic*Field")
	t.family(Function{Role: SetsField, Subject: 2}, fields, "SetStatic*Field")
	for _, form := range []string{"", "UTF"} {
		t.add(Function{Reads: 1}, "NewString"+form)
		t.add(plain, "GetString"+form+"Length")
		t.add(Function{Role: LendsData, Writes: 2}, "GetString"+form+"Chars")
		t.add(plain, "ReleaseString"+form+"Chars")
	}
	t.add(plain, "GetArrayLength")
	t.add(Function{Role: NamesClass, Subject: 2}, "NewObjectArray")
	t.add(plain, "GetObjectArrayElement SetObjectArrayElement")
	t.family(plain, primitives, "New*Array")
	t.family(Function{Role: LendsData, Writes: 2}, primitives, "Get*ArrayElements")
	t.family(plain, primitives, "Release*ArrayElements")
	t.family(Function{Writes: 4}, primitives, "Get*ArrayRegion")
	t.family(Function{Reads: 4}, primitives, "Set*ArrayRegion")
	t.add(Function{Role: Registers, Subject: 1}, "RegisterNatives")
	t.add(Function{Role: NamesClass, Subject: 1}, "UnregisterNatives")
	t.add(plain, "MonitorEnter MonitorExit")
	t.add(Function{Role: GivesVM}, "GetJavaVM")
	t.add(Function{Writes: 4}, "GetStringRegion GetStringUTFRegion")
	for _, what := range []string{"PrimitiveArray", "String"} {
		t.add(Function{Role: LendsData, Writes: 2}, "Get"+what+"Critical")
		t.add(plain, "Release"+what+"Critical")
	}
	t.add(Function{Role: CopiesRef}, "NewWeakGlobalRef")
	t.add(plain, "DeleteWeakGlobalRef ExceptionCheck")
	t.add(Function{Reads: 1, Writes: 1}, "NewDirectByteBuffer")
	t.add(Function{Role: LendsData}, "GetDirectBufferAddress")
	t.add(plain, "GetDirectBufferCapacity GetObjectRefType")
	return t
})

// VM is JavaVM's table, by index.
var VM = []Function{
	3: {Name: "DestroyJavaVM"},
	4: {Name: "AttachCurrentThread", Role: GivesEnv},
	5: {Name: "DetachCurrentThread"},
	6: {Name: "GetEnv", Role: GivesEnv},
	7: {Name: "AttachCurrentThreadAsDaemon", Role: GivesEnv},
}
