package dexwright.runtime.offload;

import java.util.HashMap;
import java.util.Map;

/** Reads and rebuilds the objects of a platform class, through its public API. Whatever it builds is read back and compared. */
abstract class Adapter {
    private static final class Known {
        static final Map<Class<?>, Adapter> ALL = new HashMap<>();

        static {
            Sequences.register(ALL);
            Tables.register(ALL);
            Values.register(ALL);
            Views.register(ALL);
        }
    }

    /** Returns the adapter for exactly this class, or null. */
    static Adapter of(Class<?> type) {
        return Known.ALL.get(type);
    }

    abstract Content read(Object o) throws StayLocal;

    /** Makes an object for {@link #fill}. Of the references, it may use only the first {@link #needs}, and may not call them. */
    abstract Object make(Class<?> type, Content content) throws StayLocal;

    /** Gives an object a content, whatever it held. */
    abstract void fill(Object o, Content content) throws StayLocal;

    int needs() {
        return 0;
    }

    /** Returns the bytes that an object reserves beyond what it holds. */
    long room(Content content) {
        return 0;
    }

    /** Reports whether its objects are sent with their value even where a path ends at them. */
    boolean isNumber() {
        return false;
    }

    /** Reports whether {@link #fill} or {@link #finds} may run the app's hashCode, equals or comparisons. */
    boolean callsApp(Content content) {
        return false;
    }

    /** Reports whether a look-up finds each key, which it does not if the key has changed since it was put there. */
    boolean finds(Object o, Content content) {
        return true;
    }

    final boolean holds(Object o, Content content) throws StayLocal {
        return read(o).same(content) && finds(o, content);
    }

    /** Reports whether some of the objects have code of their own to be hashed or compared by. */
    static boolean anyOwn(Object[] refs, int from, int stride) {
        for (int i = from; i < refs.length; i += stride) {
            Object o = refs[i];
            if (o != null && !(o instanceof String) && !(o instanceof Enum) && Primitives.boxed(o.getClass()) == 'L') return true;
        }
        return false;
    }
}
