package dexwright.runtime.offload;

import java.util.Random;

/** A request of the size that the script sets. */
final class Request {
    static int size;
    static boolean zeros;
    /** The method whose state cannot be sent. */
    static int unsendable = -1;

    static Request gather(Planned method, ClassLoader app, Object[] args) throws StayLocal {
        if (method.id == unsendable) {
            throw new StayLocal("cannot be sent");
        }
        return new Request();
    }

    byte[] bytes() {
        byte[] bytes = new byte[size];
        if (!zeros) {
            new Random(1).nextBytes(bytes);
        }
        return bytes;
    }

    void apply(byte[] reply, Call into) throws StayLocal {}
}
