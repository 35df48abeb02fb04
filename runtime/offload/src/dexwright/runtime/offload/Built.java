package dexwright.runtime.offload;

/** What differs from one offloading app to the next. Instrumenting replaces the bodies of plan and secretHex. */
final class Built {
    private Built() {}

    /** Returns the text that {@link Plan#parse} reads. */
    static String plan() {
        throw new AssertionError();
    }

    static byte[] secret() {
        return Plan.unhex(secretHex());
    }

    private static String secretHex() {
        throw new AssertionError();
    }
}
