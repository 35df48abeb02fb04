package dexwright.runtime.offload;

/** Stands in for the runtime's class. */
public final class Initialisers {
    public static String last;

    private Initialisers() {}

    public static void started(String descriptor) {
        last = descriptor;
        throw new StackOverflowError();
    }
}
