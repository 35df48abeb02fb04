package dexwright.runtime.offload;

/** A method that may run on the server. Nothing changes it once its plan is parsed. */
final class Planned {
    private static final String[] NONE = {};

    /** Its index in the plan. */
    int id;
    /** Such as {@code Lcom/x/A;->f(I)V}. */
    String name;

    boolean isStatic;
    /** Whether its calls on the main thread may leave the phone too. */
    boolean mainThread;
    /** Whether it can reach a native method. */
    boolean usesNative;

    /** State paths, sorted. */
    String[] reads = NONE, writes = NONE, remade = NONE;
    /** The files of the native methods that it can reach, such as {@code libx.so}. */
    String[] libraries = NONE;
    /** The classes, such as {@code Lcom/x/A;}, whose initialisers must have started on the phone before a call may leave. */
    String[] awaits = NONE;
    /** The other classes whose initialisers the gathering of its state can start. */
    String[] starts = NONE;
}
