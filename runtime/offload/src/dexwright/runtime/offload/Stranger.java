package dexwright.runtime.offload;

/** Takes the place of an object whose class the server lacks. Watch knows this class by name. */
final class Stranger {
    @Override
    public String toString() {
        throw new NoClassDefFoundError();
    }
}
