package dexwright.runtime.offload;

/** The fields that a prologue uses, and what the stand-in for Dispatch notes. */
public final class Call {
    public Object[] args;
    public Throwable thrown;
    public Object result;
    public long bits;
    public double real;
    public float single;

    int id;
    boolean left;

    public Object[] args() {
        return args;
    }

    public Throwable thrown() {
        return thrown;
    }

    public Object result() {
        return result;
    }

    public boolean asBoolean() {
        return bits != 0;
    }

    public byte asByte() {
        return (byte) bits;
    }

    public char asChar() {
        return (char) bits;
    }

    public short asShort() {
        return (short) bits;
    }

    public int asInt() {
        return (int) bits;
    }

    public long asLong() {
        return bits;
    }

    public float asFloat() {
        return single;
    }

    public double asDouble() {
        return real;
    }
}
