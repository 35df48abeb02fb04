package dexwright.runtime.offload;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Primitive values as bits, and arrays of them as little-endian bytes. A type is its descriptor's letter, or L for any reference. */
final class Primitives {
    static final String LETTERS = "IJZBCSFDV";
    static final Class<?>[] TYPES = {
        int.class, long.class, boolean.class, byte.class, char.class, short.class, float.class, double.class, void.class,
    };
    private static final Class<?>[] BOXES = {
        Integer.class, Long.class, Boolean.class, Byte.class, Character.class, Short.class, Float.class, Double.class,
    };
    /** Up to this many integers go as varints. More are copied in bulk, which is much faster, and left to compression. */
    private static final int FEW = 1024;

    private Primitives() {}

    static char letter(Class<?> type) {
        return find(TYPES, type);
    }

    /** Returns the type that a class is the box of. */
    static char boxed(Class<?> type) {
        return find(BOXES, type);
    }

    private static char find(Class<?>[] types, Class<?> type) {
        for (int i = 0; i < types.length; i++) {
            if (types[i] == type) return LETTERS.charAt(i);
        }
        return 'L';
    }

    static int width(char type) {
        switch (type) {
        case 'Z': case 'B': return 1;
        case 'C': case 'S': return 2;
        case 'J': case 'D': return 8;
        default: return 4;
        }
    }

    static long unbox(Object box) {
        if (box instanceof Boolean) return (Boolean) box ? 1 : 0;
        if (box instanceof Character) return (Character) box;
        if (box instanceof Float) return Float.floatToRawIntBits((Float) box);
        if (box instanceof Double) return Double.doubleToRawLongBits((Double) box);
        return ((Number) box).longValue();
    }

    /** Returns the box that autoboxing gives, which may be a cached one. */
    static Object box(char type, long bits) {
        switch (type) {
        case 'Z': return bits != 0;
        case 'B': return (byte) bits;
        case 'C': return (char) bits;
        case 'S': return (short) bits;
        case 'I': return (int) bits;
        case 'J': return bits;
        default: return newBox(type, bits);
        }
    }

    static Object newBox(char type, long bits) {
        switch (type) {
        case 'Z': return new Boolean(bits != 0);
        case 'B': return new Byte((byte) bits);
        case 'C': return new Character((char) bits);
        case 'S': return new Short((short) bits);
        case 'I': return new Integer((int) bits);
        case 'J': return new Long(bits);
        case 'F': return new Float(Float.intBitsToFloat((int) bits));
        default: return new Double(Double.longBitsToDouble(bits));
        }
    }

    static long get(Field field, char type, Object owner) throws IllegalAccessException {
        switch (type) {
        case 'Z': return field.getBoolean(owner) ? 1 : 0;
        case 'F': return Float.floatToRawIntBits(field.getFloat(owner));
        case 'D': return Double.doubleToRawLongBits(field.getDouble(owner));
        default: return field.getLong(owner);
        }
    }

    /** Allocates nothing. */
    static void set(Field field, char type, Object owner, long bits) throws IllegalAccessException {
        switch (type) {
        case 'Z': field.setBoolean(owner, bits != 0); break;
        case 'B': field.setByte(owner, (byte) bits); break;
        case 'C': field.setChar(owner, (char) bits); break;
        case 'S': field.setShort(owner, (short) bits); break;
        case 'I': field.setInt(owner, (int) bits); break;
        case 'J': field.setLong(owner, bits); break;
        case 'F': field.setFloat(owner, Float.intBitsToFloat((int) bits)); break;
        default: field.setDouble(owner, Double.longBitsToDouble(bits));
        }
    }

    static byte[] toBytes(Object array, char type) {
        if (type == 'B') return ((byte[]) array).clone();
        byte[] bytes = new byte[Array.getLength(array) * width(type)];
        ByteBuffer to = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        switch (type) {
        case 'C': to.asCharBuffer().put((char[]) array); break;
        case 'S': to.asShortBuffer().put((short[]) array); break;
        case 'I': to.asIntBuffer().put((int[]) array); break;
        case 'J': to.asLongBuffer().put((long[]) array); break;
        case 'F': to.asFloatBuffer().put((float[]) array); break;
        case 'D': to.asDoubleBuffer().put((double[]) array); break;
        default:
            boolean[] flags = (boolean[]) array;
            for (int i = 0; i < flags.length; i++) bytes[i] = (byte) (flags[i] ? 1 : 0);
        }
        return bytes;
    }

    /** Sets count elements of an array, from index on, to the bytes from start on. */
    static void fromBytes(byte[] bytes, int start, Object array, char type, int index, int count) {
        ByteBuffer from = ByteBuffer.wrap(bytes, start, count * width(type)).order(ByteOrder.LITTLE_ENDIAN);
        switch (type) {
        case 'B': from.get((byte[]) array, index, count); break;
        case 'C': from.asCharBuffer().get((char[]) array, index, count); break;
        case 'S': from.asShortBuffer().get((short[]) array, index, count); break;
        case 'I': from.asIntBuffer().get((int[]) array, index, count); break;
        case 'J': from.asLongBuffer().get((long[]) array, index, count); break;
        case 'F': from.asFloatBuffer().get((float[]) array, index, count); break;
        case 'D': from.asDoubleBuffer().get((double[]) array, index, count); break;
        default:
            for (int i = 0; i < count; i++) ((boolean[]) array)[index + i] = bytes[start + i] != 0;
        }
    }

    private static boolean asVarints(char type, int count) {
        return count <= FEW && (type == 'I' || type == 'J');
    }

    /** Writes some elements of an array that {@link #toBytes} has turned into bytes. */
    static void write(Output out, byte[] bytes, char type, int index, int count) {
        int width = width(type);
        if (!asVarints(type, count)) {
            out.raw(bytes, index * width, count * width);
            return;
        }
        for (int at = index * width, end = at + count * width; at < end; at += width) {
            long n = bytes[at + width - 1];
            for (int i = at + width - 2; i >= at; i--) n = n << 8 | bytes[i] & 0xff;
            out.number(n);
        }
    }

    static void read(Input in, Object array, char type, int index, int count) throws StayLocal {
        if (!asVarints(type, count)) {
            fromBytes(in.bytes, in.skip((long) count * width(type)), array, type, index, count);
        } else if (type == 'I') {
            for (int i = index; i < index + count; i++) ((int[]) array)[i] = (int) in.number();
        } else {
            for (int i = index; i < index + count; i++) ((long[]) array)[i] = in.number();
        }
    }
}
