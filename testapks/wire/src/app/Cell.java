package app;

/** An object with a field of every type. It is not serializable, and has no constructor without arguments. */
public class Cell {
    public static int made, count;
    public static Object shared;
    public static Cell head;
    public static final Cell NIL = new Cell(0);
    public static final Object[] TABLE = {new int[] {1, 2, 3}, "table", new Cell(7)};

    boolean z;
    byte b;
    char c;
    short s;
    int i;
    long j;
    float f;
    double d;
    private final long fixed;
    Object any;
    Cell next;
    Object[] items;

    Cell(long fixed) {
        this.fixed = fixed;
        made++;
    }

    int twice() {
        return 2 * i;
    }

    /** Hides two fields. */
    static final class Sub extends Cell {
        int i;
        Object any;

        Sub(long fixed) {
            super(fixed);
        }

        @Override
        int twice() {
            return super.twice() + 1;
        }
    }
}
