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
}
