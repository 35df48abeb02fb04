package callgraph

// An object stands for all run-time objects that the analysis does not tell apart.
type object struct {
	number int32
	kind   objectKind
	held   bool
	class  *Class
	// alone is a node that holds only this object.
	alone *node
	// elements is set for an array of objects, of which there is one for each instruction that makes some.
	elements *node
	// about is the class that a Class, a class's name or a Method stands for or belongs to.
	about *Class
	// members are the methods that a Method or a Constructor may stand for.
	members []*Method
	// partial is set if it may stand for one of the platform's too, and called once they have been called.
	partial bool
	called  *indirection
	lambda  *lambda
}

type objectKind uint8

const (
	// An exact object is an instance of its class, and not of a subclass.
	exact objectKind = iota
	// A proxy implements its class, an interface, by calling an InvocationHandler.
	proxy
	// An open object is whatever the platform can give for its class: an object of the platform's own, or a held one.
	open
	// A wild object is any instance of its class. It comes from code that the graph does not follow.
	wild
)

// population is what the analysis knows of a class's instances.
type population struct {
	instance, open, wild, proxy *object
	// mirror and name are the class's Class, and the string that names it.
	mirror, name *object
	// admits holds the objects that can be assigned to the class.
	admits set
	// held and made hold those of them that the platform has, and that exist. Neither has open or wild ones.
	held, made *node
	// bare is set once the fields that the class declares for its instances are exposed.
	initialised, conjured, bare bool
}

func (o *object) isVague() bool { return o.kind >= open }

func (b *builder) newObject(kind objectKind, c *Class) *object {
	o := &object{number: int32(len(b.objects)), kind: kind, class: c}
	w := wordOf(o.number)
	o.alone = &node{objects: set{w}, constant: true}
	b.objects = append(b.objects, o)
	for _, super := range c.supers {
		super.admits.add(w)
	}
	if kind == wild {
		b.wild.add(w)
	}
	if o.isVague() {
		b.vague.add(w)
	} else if c.hasMissingSuper() {
		b.unbounded.add(w)
	}
	return o
}

// instance returns the object for the instances of a class, without saying that there are any.
func (b *builder) instance(c *Class) *object {
	if c.instance == nil {
		c.instance = b.newObject(exact, c)
	}
	return c.instance
}

// vagueObject returns the open or wild object of a class.
func (b *builder) vagueObject(kind objectKind, c *Class) *object {
	if c.Def == nil && c.isFinal() {
		return b.instance(c)
	}
	o := &c.open
	if kind == wild {
		o = &c.wild
	}
	if *o == nil {
		*o = b.newObject(kind, c)
	}
	return *o
}

// fromPlatform returns the node for a value of a type that the platform gives, or nil for a primitive.
func (b *builder) fromPlatform(c *Class) *node {
	if c == nil {
		return nil
	}
	return b.vagueObject(open, c).alone
}

// fromAnywhere is like fromPlatform, for a value that unseen code may have made.
func (b *builder) fromAnywhere(c *Class) *node {
	if c == nil {
		return nil
	}
	return b.vagueObject(wild, c).alone
}

func ensure(n **node) *node {
	if *n == nil {
		*n = &node{isPool: true}
	}
	return *n
}

// candidates returns the node of the objects that a vague one of this kind and class can be.
func candidates(kind objectKind, c *Class) *node {
	if kind == wild {
		return ensure(&c.made)
	}
	return ensure(&c.held)
}

// mayOverlap reports whether an object can be of both types.
func mayOverlap(a, b *Class) bool {
	switch {
	case a.Extends(b) || b.Extends(a):
		return true
	case a.isArray() || b.isArray():
		return a.element != nil && b.element != nil && mayOverlap(a.element, b.element)
	case a.hasMissingSuper() || b.hasMissingSuper():
		return true
	}
	return a.isInterface() && !b.isFinal() || b.isInterface() && !a.isFinal()
}

// hasMissingSuper reports whether the class may have supertypes that are not known.
func (c *Class) hasMissingSuper() bool {
	for _, super := range c.supers {
		if super.Missing {
			return true
		}
	}
	return false
}

// narrower returns the better bound for an object of both types.
func narrower(have, want *Class) *Class {
	if have.Extends(want) {
		return have
	}
	return want
}
