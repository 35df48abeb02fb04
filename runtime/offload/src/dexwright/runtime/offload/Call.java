package dexwright.runtime.offload;

/** One call of a planned method, as its prologue sees it. Only the calling thread uses it. */
public class Call {
    /** Non-null if the runtime wants the arguments: `this`, if there is one, and then the boxed parameters. */
    public Object[] args;
    /** After a remote run: the exception to throw, or else the result in the field for its type. */
    public Throwable thrown;
    public Object result;
    public long bits;
    public double real;
    public float single;

    final Planned method;

    Call(Planned method) {
        this.method = method;
    }

    // The site of a native call uses these, as no load of a field reaches its registers.

    public final Object[] args() {
        return args;
    }

    public final Throwable thrown() {
        return thrown;
    }

    public final Object result() {
        return result;
    }

    public final boolean asBoolean() {
        return bits != 0;
    }

    public final byte asByte() {
        return (byte) bits;
    }

    public final char asChar() {
        return (char) bits;
    }

    public final short asShort() {
        return (short) bits;
    }

    public final int asInt() {
        return (int) bits;
    }

    public final long asLong() {
        return bits;
    }

    public final float asFloat() {
        return single;
    }

    public final double asDouble() {
        return real;
    }
}
