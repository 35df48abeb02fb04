package dexwright.runtime.offload;

/** Has the plan that the script was given. */
final class Built {
    static String text;

    static String plan() {
        return text;
    }

    static byte[] secret() {
        return new byte[0];
    }
}
