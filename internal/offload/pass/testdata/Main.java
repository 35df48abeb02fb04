/** Each native method is in globals.c. */
public class Main {
    static native int constant(int i);
    static native int built(int i);
    static native int callsBack(int i);
    static native int scaled(int i);
    static native int pure(int i);
    static native int counts(int i);
    static native int readsLevel(int i);
    static native void setLevel(int i);
    static native int readsSlot(int i);
    static native void setSlot(int i);
    static native int readsByte(int i);
    static native void setWord(int i);
    static native int seeded(int i);

    static int twice(int i) { return 2 * i; }

    public static void main(String[] args) {
        System.loadLibrary("globals");
        setLevel(1);
        setSlot(2);
        setWord(3);
        System.out.println(constant(1) + built(1) + callsBack(1) + scaled(1) + pure(1) + counts(1) + readsLevel(1) + readsSlot(1) + readsByte(1) + seeded(1));
    }
}
