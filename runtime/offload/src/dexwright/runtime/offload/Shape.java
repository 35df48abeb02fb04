package dexwright.runtime.offload;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.AbstractCollection;
import java.util.AbstractList;
import java.util.AbstractMap;
import java.util.AbstractQueue;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** How the objects of one class hold their state. */
final class Shape {
    enum Kind {
        /** A string, a box or a class: it always travels with its value. */
        VALUE,
        ARRAY,
        /** Its state is in fields, as far as it is the app's. */
        FIELDS,
        /** A platform object that an {@link Adapter} knows. */
        ADAPTED,
    }

    /** The platform's classes whose whole state is in protected fields, which are part of its API. */
    private static final Map<Class<?>, List<String>> OPEN = new HashMap<>();

    static {
        for (Class<?> stateless : new Class<?>[] {
            Object.class, Number.class, Enum.class, InputStream.class, OutputStream.class,
            AbstractCollection.class, AbstractSet.class, AbstractQueue.class, AbstractMap.class,
        }) OPEN.put(stateless, Collections.<String>emptyList());
        OPEN.put(AbstractList.class, Arrays.asList("modCount"));
        OPEN.put(ByteArrayInputStream.class, Arrays.asList("buf", "count", "mark", "pos"));
        OPEN.put(ByteArrayOutputStream.class, Arrays.asList("buf", "count"));
    }

    /** The packages whose objects the server may stand in for with a blank one. */
    private static final List<String> BLANK = Arrays.asList(
        "java.io", "java.net", "java.nio", "java.security", "java.text", "java.time", "java.util",
        "java.util.concurrent", "java.util.concurrent.atomic", "java.util.concurrent.locks", "java.util.regex");

    private static final Comparator<Field> BY_NAME = new Comparator<Field>() {
        @Override
        public int compare(Field a, Field b) {
            int order = a.getName().compareTo(b.getName());
            return order != 0 ? order : a.getType().getName().compareTo(b.getType().getName());
        }
    };

    final Class<?> type;
    final Kind kind;
    final Adapter adapter;
    /** The nearest class that is not the app's. */
    final Class<?> base;
    /** Superclasses' fields come first. Hidden ones are here too. */
    final Field[] fields;
    /** The letter of each field's type, or of an array's elements. */
    final char[] letters;
    /** Whether {@link #read} sees all of an object's state. */
    final boolean complete;
    private Boolean finalizable;

    Shape(Class<?> type, Classes classes) throws ReflectiveOperationException {
        this.type = type;
        adapter = Adapter.of(type);
        if (type.isArray()) kind = Kind.ARRAY;
        else if (type == String.class || type == Class.class || Primitives.boxed(type) != 'L') kind = Kind.VALUE;
        else kind = adapter != null ? Kind.ADAPTED : Kind.FIELDS;

        List<Field> all = new ArrayList<>();
        Class<?> c = type;
        for (; kind == Kind.FIELDS && classes.isApp(c); c = c.getSuperclass()) {
            List<Field> own = new ArrayList<>();
            for (Field field : c.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers())) own.add(field);
            }
            Collections.sort(own, BY_NAME);
            all.addAll(0, own);
        }
        base = c;
        if (OPEN.containsKey(base)) {
            for (String name : OPEN.get(base)) all.add(base.getDeclaredField(name));
        }
        complete = kind != Kind.FIELDS || OPEN.containsKey(base) || Enum.class.isAssignableFrom(base);
        fields = all.toArray(new Field[0]);
        letters = kind == Kind.ARRAY ? new char[] {Primitives.letter(type.getComponentType())} : lettersOf(fields);
    }

    /** Makes the shape of an object that stands for some static fields. */
    Shape(Field[] statics) {
        type = base = Object.class;
        kind = Kind.FIELDS;
        adapter = null;
        complete = true;
        fields = statics;
        letters = lettersOf(statics);
    }

    private static char[] lettersOf(Field[] fields) {
        char[] letters = new char[fields.length];
        for (int i = 0; i < fields.length; i++) {
            fields[i].setAccessible(true);
            letters[i] = Primitives.letter(fields[i].getType());
        }
        return letters;
    }

    /** Reports whether its objects are set by field or by element. */
    boolean hasSlots() {
        return kind == Kind.FIELDS || kind == Kind.ARRAY;
    }

    /** Returns how many parts a path can tell apart: each field, or else the content as one. */
    int slots() {
        return kind == Kind.FIELDS ? fields.length : 1;
    }

    Content read(Object o) throws ReflectiveOperationException, StayLocal {
        if (kind == Kind.ADAPTED) return adapter.read(o);
        if (kind == Kind.ARRAY) return letters[0] == 'L' ? Content.of(((Object[]) o).clone()) : Content.of(Primitives.toBytes(o, letters[0]));
        Content content = Content.of(new Object[fields.length], new long[fields.length]);
        for (int i = 0; i < fields.length; i++) {
            if (letters[i] == 'L') content.refs[i] = fields[i].get(o);
            else content.bits[i] = Primitives.get(fields[i], letters[i], o);
        }
        return content;
    }

    void set(Object o, int field, long bits, Object ref) throws IllegalAccessException {
        if (letters[field] == 'L') fields[field].set(o, ref);
        else Primitives.set(fields[field], letters[field], o, bits);
    }

    boolean hasFinalizer() {
        if (finalizable == null) finalizable = Classes.declares(type, Object.class, "finalize");
        return finalizable;
    }

    /** Reports whether the server may make an object of this class whose platform part is empty, for code that only passes it around. */
    boolean mayBeBlank() {
        if (complete && kind == Kind.FIELDS || adapter != null || StandIns.rootOf(base) != null) return true;
        String name = base.getName();
        boolean listed = BLANK.contains(name.substring(0, Math.max(0, name.lastIndexOf('.'))))
            || base == Thread.class || name.startsWith("java.lang.") && Throwable.class.isAssignableFrom(base);
        return listed && !Classes.declares(base, Object.class, "finalize");
    }

    /** Returns the names of the supertypes by which code could tell an object of this class from a plain one. */
    List<String> supertypes() {
        List<Class<?>> found = new ArrayList<>();
        List<String> names = new ArrayList<>();
        found.add(type);
        for (int i = 0; i < found.size(); i++) {
            List<Class<?>> above = new ArrayList<>(Arrays.<Class<?>>asList(found.get(i).getInterfaces()));
            above.add(found.get(i).getSuperclass());
            for (Class<?> c : above) {
                if (c == null || c == Object.class || c == Serializable.class || found.contains(c)) continue;
                found.add(c);
                names.add(c.getName());
            }
        }
        return names;
    }
}
