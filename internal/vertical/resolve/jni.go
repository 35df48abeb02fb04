package resolve

import (
	"slices"
	"strings"
	"sync"
)

// envFunctions returns the names in JNIEnv's table, after its four reserved slots.
var envFunctions = sync.OnceValue(func() []string {
	const primitives = "Boolean Byte Char Short Int Long Float Double"
	const values = "Object " + primitives
	var names []string
	for _, row := range []struct{ types, names string }{
		{"-", "GetVersion DefineClass FindClass FromReflectedMethod FromReflectedField ToReflectedMethod GetSuperclass"},
		{"-", "IsAssignableFrom ToReflectedField Throw ThrowNew ExceptionOccurred ExceptionDescribe ExceptionClear FatalError"},
		{"-", "PushLocalFrame PopLocalFrame NewGlobalRef DeleteGlobalRef DeleteLocalRef IsSameObject NewLocalRef"},
		{"-", "EnsureLocalCapacity AllocObject NewObject NewObjectV NewObjectA GetObjectClass IsInstanceOf GetMethodID"},
		{values + " Void", "Call*Method Call*MethodV Call*MethodA"},
		{values + " Void", "CallNonvirtual*Method CallNonvirtual*MethodV CallNonvirtual*MethodA"},
		{"-", "GetFieldID"}, {values, "Get*Field"}, {values, "Set*Field"}, {"-", "GetStaticMethodID"},
		{values + " Void", "CallStatic*Method CallStatic*MethodV CallStatic*MethodA"},
		{"-", "GetStaticFieldID"}, {values, "GetStatic*Field"}, {values, "SetStatic*Field"},
		{"String StringUTF", "New* Get*Length Get*Chars Release*Chars"},
		{"-", "GetArrayLength NewObjectArray GetObjectArrayElement SetObjectArrayElement"},
		{primitives, "New*Array"}, {primitives, "Get*ArrayElements"}, {primitives, "Release*ArrayElements"},
		{primitives, "Get*ArrayRegion"}, {primitives, "Set*ArrayRegion"},
		{"-", "RegisterNatives UnregisterNatives MonitorEnter MonitorExit GetJavaVM GetStringRegion GetStringUTFRegion"},
		{"PrimitiveArray String", "Get*Critical Release*Critical"},
		{"-", "NewWeakGlobalRef DeleteWeakGlobalRef ExceptionCheck NewDirectByteBuffer GetDirectBufferAddress"},
		{"-", "GetDirectBufferCapacity GetObjectRefType"},
	} {
		for typ := range strings.FieldsSeq(row.types) {
			names = append(names, strings.Fields(strings.ReplaceAll(row.names, "*", typ))...)
		}
	}
	return names
})

var vmFunctions = []string{"DestroyJavaVM", "AttachCurrentThread", "DetachCurrentThread", "GetEnv", "AttachCurrentThreadAsDaemon"}

func isJNIFunction(name string) bool {
	return slices.Contains(envFunctions(), name) || slices.Contains(vmFunctions, name)
}
