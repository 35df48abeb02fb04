package dexwright.runtime.standin;

import java.lang.reflect.InvocationTargetException;

/** The served code calls this class wherever it could tell the server from the phone: see extract's watch.go. */
public final class Watch {
    /** An error of the call that the phone might not have met. */
    private static Throwable error;
    /** Set by a handler that had no stack left to call {@link #caught}. */
    public static Throwable unexamined;
    /** Whether the initialisers that no call needs are to run: see extract's trials.go. */
    public static boolean trying;

    private Watch() {}

    public static void caught(Throwable thrown) {
        Throwable t = thrown;
        while (t != null && t.getClass() == InvocationTargetException.class) t = t.getCause();
        if (error == null && (t instanceof VirtualMachineError || t instanceof LinkageError)) error = t;
    }

    public static void beforeGetClass(Object o) {
        if (o != null && o.getClass().getName().equals("dexwright.runtime.offload.Stranger")) throw Packaged.refuse("the server lacks a class");
    }

    /** Is called before Object's own toString. */
    public static void beforeToString(Object o) throws NoSuchMethodException {
        if (o.getClass().getMethod("hashCode").getDeclaringClass() == Object.class) throw Packaged.refuse("an identity hash is shown");
    }

    /** Returns the call's first such error, or null, and forgets it. */
    public static Throwable take() {
        Throwable first = error == null && unexamined != null ? new StackOverflowError() : error;
        error = unexamined = null;
        return first;
    }
}
