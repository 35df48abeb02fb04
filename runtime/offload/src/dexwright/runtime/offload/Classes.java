package dexwright.runtime.offload;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.Map;

/** One side's classes, for one call. Looking one up never initialises it. */
final class Classes {
    private final ClassLoader app;
    private final Map<Class<?>, Shape> shapes = new HashMap<>();
    private final Map<String, Class<?>> named = new HashMap<>();
    private Object unsafe;
    private Method allocate;

    Classes(ClassLoader app) {
        this.app = app;
        for (Class<?> type : Primitives.TYPES) named.put(" " + type.getName(), type);
    }

    boolean isApp(Class<?> type) {
        return type.getClassLoader() == app && !type.getName().startsWith("dexwright.runtime.");
    }

    Shape shape(Class<?> type) throws ReflectiveOperationException {
        Shape shape = shapes.get(type);
        if (shape == null) shapes.put(type, shape = new Shape(type, this));
        return shape;
    }

    /** Returns the name by which the other side finds a class. An obfuscator may call a class "int", so primitives have a mark. */
    String nameOf(Class<?> type) throws StayLocal, ClassNotFoundException {
        String name = type.isPrimitive() ? " " + type.getName() : type.getName();
        if (named(name) != type) throw new StayLocal("a class of another loader");
        return name;
    }

    Class<?> named(String name) throws ClassNotFoundException {
        Class<?> type = named.get(name);
        if (type == null) named.put(name, type = Class.forName(name, false, app));
        return type;
    }

    boolean has(String name) {
        try {
            return named(name) != null;
        } catch (ClassNotFoundException absent) {
            return false;
        }
    }

    /** Returns where the descriptor that starts at an index ends. */
    static int endOfDescriptor(String text, int start) {
        while (text.charAt(start) == '[') start++;
        return 1 + (text.charAt(start) == 'L' ? text.indexOf(';', start) : start);
    }

    Class<?> described(String descriptor) throws ClassNotFoundException {
        char first = descriptor.charAt(0);
        if (first == '[') return Array.newInstance(described(descriptor.substring(1)), 0).getClass();
        if (first == 'L') return named(descriptor.substring(1, descriptor.length() - 1).replace('/', '.'));
        return Primitives.TYPES[Primitives.LETTERS.indexOf(first)];
    }

    /** Finds a field such as {@code Lcom/x/A;->n:I}. */
    Field staticField(String name) throws ReflectiveOperationException, StayLocal {
        int arrow = name.indexOf("->"), colon = name.indexOf(':', arrow);
        Class<?> owner = described(name.substring(0, arrow)), type = described(name.substring(colon + 1));
        if (!isApp(owner)) throw new StayLocal("a static field of " + owner.getName());
        String simple = name.substring(arrow + 2, colon);
        Field found = owner.getDeclaredField(simple);
        if (found.getType() != type) {
            for (Field field : owner.getDeclaredFields()) {
                if (field.getType() == type && field.getName().equals(simple)) found = field;
            }
        }
        if (found.getType() != type || !Modifier.isStatic(found.getModifiers())) throw new NoSuchFieldException(name);
        found.setAccessible(true);
        return found;
    }

    /** Finds an enum's constant among its fields, since a shrinker or the extraction may have dropped {@code values}. R8 narrows their types. */
    Object constant(Class<?> type, int ordinal) throws ReflectiveOperationException {
        if (!isApp(type)) return type.getEnumConstants()[ordinal];
        for (Field field : type.getDeclaredFields()) {
            Class<?> held = field.getType();
            if (!Modifier.isStatic(field.getModifiers()) || !type.isAssignableFrom(held) && held.getComponentType() != type) continue;
            field.setAccessible(true);
            Object value = field.get(null);
            for (Object constant : value instanceof Object[] ? (Object[]) value : new Object[] {value}) {
                if (constant != null && ((Enum<?>) constant).ordinal() == ordinal) return constant;
            }
        }
        throw new NoSuchFieldException(type.getName());
    }

    /** Makes an object without running a constructor. Android lets apps call this method, which Gson and others rely on. */
    Object allocate(Class<?> type) throws ReflectiveOperationException {
        if (allocate == null) {
            Class<?> unsafeClass = Class.forName("sun.misc.Unsafe");
            Field instance = unsafeClass.getDeclaredField("theUnsafe");
            instance.setAccessible(true);
            unsafe = instance.get(null);
            allocate = unsafeClass.getMethod("allocateInstance", Class.class);
        }
        if (Modifier.isAbstract(type.getModifiers())) throw new InstantiationException(type.getName());
        return allocate.invoke(unsafe, type);
    }

    /** Reports whether a class, or a superclass below the given one, declares a method. */
    static boolean declares(Class<?> type, Class<?> below, String name, Class<?>... parameters) {
        for (Class<?> c = type; c != below && c != null; c = c.getSuperclass()) {
            try {
                return c.getDeclaredMethod(name, parameters) != null;
            } catch (NoSuchMethodException inherited) {
                continue;
            }
        }
        return false;
    }
}
