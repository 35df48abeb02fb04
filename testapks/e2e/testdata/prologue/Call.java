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
}
