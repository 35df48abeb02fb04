package dexfmt

// A File is one dex file.
type File struct {
	// Version is the number in the file's magic, from 35 to 41.
	Version int
	// Pool holds what the file's classes refer to.
	Pool *Pool
	// Classes may come from other files too, each with its own pool.
	Classes []*Class
}

// Access holds the access_flags of a class or member.
type Access uint32

// The access flags. Some values mean one thing for a field and another for a method.
const (
	Public               Access = 0x1
	Private              Access = 0x2
	Protected            Access = 0x4
	Static               Access = 0x8
	Final                Access = 0x10
	Synchronized         Access = 0x20
	Volatile             Access = 0x40
	Bridge               Access = 0x40
	Transient            Access = 0x80
	Varargs              Access = 0x80
	Native               Access = 0x100
	Interface            Access = 0x200
	Abstract             Access = 0x400
	Strict               Access = 0x800
	Synthetic            Access = 0x1000
	AnnotationType       Access = 0x2000
	Enum                 Access = 0x4000
	Constructor          Access = 0x10000
	DeclaredSynchronized Access = 0x20000
)

// A Class is the definition of a class or interface. All its ids belong to its Pool.
type Class struct {
	Pool        *Pool
	Type        TypeID
	Access      Access
	Super       TypeID // NoType for java.lang.Object
	Interfaces  []TypeID
	SourceFile  StringID // or NoString
	Annotations []*Annotation
	Fields      []Field
	Methods     []Method
}

// A Field is the definition of a field.
type Field struct {
	ID     FieldID
	Access Access
	// Value is a static field's initial value, or nil.
	Value       *Value
	Annotations []*Annotation
	// HiddenAPI holds the restriction flags that only the platform's own dex files have.
	HiddenAPI uint32
}

// A Method is the definition of a method. Its code stays encoded until [Method.Decode] asks for it.
type Method struct {
	ID          MethodID
	Access      Access
	Annotations []*Annotation
	// ParamAnnotations has an entry for each parameter, or is nil.
	ParamAnnotations [][]*Annotation
	// HiddenAPI holds the restriction flags that only the platform's own dex files have.
	HiddenAPI uint32

	body body
}

func (m *Method) direct() bool { return m.Access&(Static|Private|Constructor) != 0 }

// Units returns the size of the method's code in 16-bit units, which is 0 if it is abstract or native.
func (m *Method) Units() int {
	if m.body.item == nil {
		return 0
	}
	return m.body.units()
}

// Offset returns where the method's first instruction lies in the data that [Parse] read, in bytes. It is 0 if the
// method has no code, or after [Method.SetCode]. Methods with the same code may have the same offset.
func (m *Method) Offset() int { return int(m.body.offset) }

// An Annotation may be shared by many classes and members: replace it rather than change it.
type Annotation struct {
	// Visibility is 0 for build, 1 for runtime and 2 for system. An annotation inside a [Value] has none.
	Visibility uint8
	Type       TypeID
	Elements   []Element
}

// An Element is a named value in an annotation.
type Element struct {
	Name  StringID
	Value Value
}

// ValueKind is the value_type of an encoded value.
type ValueKind uint8

// The kinds of [Value].
const (
	ByteValue         ValueKind = 0x00
	ShortValue        ValueKind = 0x02
	CharValue         ValueKind = 0x03
	IntValue          ValueKind = 0x04
	LongValue         ValueKind = 0x06
	FloatValue        ValueKind = 0x10
	DoubleValue       ValueKind = 0x11
	ProtoValue        ValueKind = 0x15
	MethodHandleValue ValueKind = 0x16
	StringValue       ValueKind = 0x17
	TypeValue         ValueKind = 0x18
	FieldValue        ValueKind = 0x19
	MethodValue       ValueKind = 0x1a
	EnumValue         ValueKind = 0x1b
	ArrayValue        ValueKind = 0x1c
	AnnotationValue   ValueKind = 0x1d
	NullValue         ValueKind = 0x1e
	BooleanValue      ValueKind = 0x1f
)

// A Value is a constant in an annotation, a static field or a call site.
type Value struct {
	Kind ValueKind
	// Bits holds an integer, the IEEE bits of a float or double, 0 or 1 for a boolean, or an id.
	Bits       int64
	Array      []Value
	Annotation *Annotation
}

// A valueLayout says how a scalar value is stored. The kinds without one have a size of 0.
type valueLayout struct {
	size   int  // most bytes
	signed bool // high bytes repeat the sign
	float  bool // low bytes are left out, not high ones
	ref    RefKind
}

var valueLayouts = [32]valueLayout{
	ByteValue:         {size: 1, signed: true},
	ShortValue:        {size: 2, signed: true},
	CharValue:         {size: 2},
	IntValue:          {size: 4, signed: true},
	LongValue:         {size: 8, signed: true},
	FloatValue:        {size: 4, float: true},
	DoubleValue:       {size: 8, float: true},
	ProtoValue:        {size: 4, ref: ProtoRef},
	MethodHandleValue: {size: 4, ref: MethodHandleRef},
	StringValue:       {size: 4, ref: StringRef},
	TypeValue:         {size: 4, ref: TypeRef},
	FieldValue:        {size: 4, ref: FieldRef},
	MethodValue:       {size: 4, ref: MethodRef},
	EnumValue:         {size: 4, ref: FieldRef},
}
