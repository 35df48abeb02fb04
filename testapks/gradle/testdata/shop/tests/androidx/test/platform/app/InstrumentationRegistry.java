package androidx.test.platform.app;

/** Gives the listener the arguments that device.gradle passes as system properties. */
public final class InstrumentationRegistry {
    private InstrumentationRegistry() {}

    public static InstrumentationRegistry getArguments() {
        return new InstrumentationRegistry();
    }

    public String getString(String name) {
        return System.getProperty(name);
    }
}
