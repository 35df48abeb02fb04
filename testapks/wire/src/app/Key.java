package app;

import java.util.Comparator;

/** A key whose hash and order lie in another object. */
final class Key implements Comparable<Key> {
    final int[] value;

    Key(int value) {
        this.value = new int[] {value};
    }

    @Override
    public int hashCode() {
        return value[0] * 31;
    }

    @Override
    public boolean equals(Object o) {
        return o instanceof Key && ((Key) o).value[0] == value[0];
    }

    @Override
    public int compareTo(Key other) {
        return value[0] - other.value[0];
    }

    /** Makes ties, and counts its calls. */
    static final class Coarse implements Comparator<Object> {
        int calls;

        @Override
        public int compare(Object a, Object b) {
            calls++;
            return a.hashCode() % 7 - b.hashCode() % 7;
        }
    }

    /** For trees, whose shape is not kept, so that the number of comparisons is not either. */
    static final class Odd implements Comparator<Object> {
        @Override
        public int compare(Object a, Object b) {
            return (a.hashCode() | 1) - (b.hashCode() | 1);
        }
    }

    enum Colour { RED, GREEN { }, BLUE }

    static final class Failure extends IllegalStateException {
        private static final long serialVersionUID = 1;
        final transient Object detail;

        Failure(String message, Object detail) {
            super(message);
            this.detail = detail;
        }

        @Override
        public String getMessage() {
            return "failed: " + super.getMessage();
        }
    }
}
