package judge;

import java.io.*;
import java.lang.reflect.*;
import java.math.BigInteger;
import java.util.*;

/** One side's end of one call. An object crosses as its class alone, and keeps its number in both directions. */
final class Wire {
    private final ClassLoader loader;
    private final Map<String, Object> constants;
    private final Map<Object, String> constantNames = new IdentityHashMap<>();
    private final Map<Object, Integer> numbers = new IdentityHashMap<>();
    final List<Object> objects = new ArrayList<>();
    private final ByteArrayOutputStream buffer = new ByteArrayOutputStream();
    final DataOutputStream out = new DataOutputStream(buffer);
    DataInputStream in;

    Wire(ClassLoader loader, Map<String, Object> constants) {
        this.loader = loader;
        this.constants = constants;
        for (Map.Entry<String, Object> e : constants.entrySet()) constantNames.put(e.getValue(), e.getKey());
    }

    void flush(DataOutputStream pipe) throws IOException {
        pipe.writeInt(buffer.size());
        buffer.writeTo(pipe);
        pipe.flush();
    }

    static DataInputStream receive(DataInputStream pipe) throws IOException {
        byte[] message = new byte[pipe.readInt()];
        pipe.readFully(message);
        return new DataInputStream(new ByteArrayInputStream(message));
    }

    /** Reports whether the other side has an object without being sent it. */
    boolean isShared(Object o) {
        return o instanceof Enum || constantNames.containsKey(o);
    }

    boolean hasCrossed(Object o) {
        return numbers.containsKey(o);
    }

    void writeText(String text) throws IOException {
        byte[] bytes = new byte[2 * text.length()];
        Heap.copy(text.toCharArray(), bytes, bytes.length);
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    String readText() throws IOException {
        byte[] bytes = new byte[in.readInt()];
        in.readFully(bytes);
        char[] chars = new char[bytes.length / 2];
        Heap.copy(bytes, chars, bytes.length);
        return new String(chars);
    }

    void write(Object o) throws IOException {
        if (o == null) {
            out.write('0');
        } else if (o instanceof Integer) {
            out.write('I');
            out.writeInt((Integer) o);
        } else if (Heap.isValue(o)) {
            out.write('V');
            writeText(o.getClass().getSimpleName());
            writeText(o instanceof Class ? ((Class<?>) o).getName() : o.toString());
        } else if (hasCrossed(o)) {
            out.write('#');
            out.writeInt(numbers.get(o));
        } else {
            remember(o);
            introduce(o);
        }
    }

    private void introduce(Object o) throws IOException {
        if (constantNames.containsKey(o)) {
            out.write('C');
            writeText(constantNames.get(o));
            return;
        }
        out.write(o instanceof Enum ? 'E' : o.getClass().isArray() ? '[' : 'L');
        StringBuilder names = new StringBuilder();
        for (Class<?> c = o instanceof Enum ? ((Enum<?>) o).getDeclaringClass() : o.getClass(); c != null; c = c.getSuperclass()) {
            names.append(c.getName()).append(' ');
        }
        writeText(names.toString());
        out.writeInt(o instanceof Enum ? ((Enum<?>) o).ordinal() : o.getClass().isArray() ? Array.getLength(o) : 0);
    }

    private Object remember(Object o) {
        numbers.put(o, objects.size());
        objects.add(o);
        return o;
    }

    Object read() throws IOException, ReflectiveOperationException {
        int kind = in.read();
        switch (kind) {
        case '0': return null;
        case 'I': return in.readInt();
        case 'V': return value(readText(), readText());
        case '#': return objects.get(in.readInt());
        case 'C':
            String name = readText();
            return remember(Objects.requireNonNull(constants.get(name), name));
        default:
        }
        Class<?> type = nearest(readText(), kind == 'L');
        int n = in.readInt();
        if (kind == 'E' && type.isEnum()) return remember(constant(type, n));
        if (kind == '[') return remember(Heap.poisoned(Array.newInstance(type.isArray() ? type.getComponentType() : Object.class, n)));
        return remember(Heap.poisoned(Heap.UNSAFE.allocateInstance(kind == 'E' ? Object.class : type)));
    }

    private static Object constant(Class<?> type, int ordinal) throws IllegalAccessException {
        for (Field field : Heap.statics(type)) {
            if (field.isEnumConstant() && ((Enum<?>) field.get(null)).ordinal() == ordinal) return field.get(null);
        }
        throw new IllegalStateException(type + " lacks constant " + ordinal);
    }

    /** Returns the first of a class and its superclasses that this side has. */
    private Class<?> nearest(String names, boolean concrete) {
        for (int from = 0; ; from = names.indexOf(' ', from) + 1) {
            try {
                Class<?> type = Class.forName(names.substring(from, names.indexOf(' ', from)), true, loader);
                if (!concrete || !Modifier.isAbstract(type.getModifiers())) return type;
            } catch (ClassNotFoundException e) {
                // The next may do.
            }
        }
    }

    private Object value(String type, String text) throws ClassNotFoundException {
        switch (type) {
        case "Long": return Long.valueOf(text);
        case "Short": return Short.valueOf(text);
        case "Byte": return Byte.valueOf(text);
        case "Character": return text.charAt(0);
        case "Boolean": return Boolean.valueOf(text);
        case "Float": return Float.valueOf(text);
        case "Double": return Double.valueOf(text);
        case "BigInteger": return new BigInteger(text);
        case "Class": return Class.forName(text, false, loader);
        default: return text;
        }
    }

    /** Names a slot by its distance from the last, which is the same in a stand-in of a superclass. */
    void writeSlot(Object o, int slot) throws IOException {
        write(o);
        out.writeInt(Heap.slots(o) - slot);
    }

    /** Returns a slot of o, which is negative if o is a stand-in that lacks it. */
    int readSlot(Object o) throws IOException {
        return Heap.slots(o) - in.readInt();
    }

    void writeContent(Object o, int slot) throws IOException, IllegalAccessException {
        out.writeBoolean(true);
        writeSlot(o, slot);
        write(Heap.get(o, slot));
    }

    /** Stores what writeContent wrote, up to a false. */
    void readContents() throws IOException, ReflectiveOperationException {
        while (in.readBoolean()) {
            Object o = read();
            int slot = readSlot(o);
            Object value = read();
            if (slot >= 0) Heap.set(o, slot, value);
        }
    }
}
