package dexwright.runtime.offload;

/** Which of Android's objects the server stands in for, and its side of what {@link Contexts} writes. */
final class StandIns {
    static final String CONTEXT = "android.content.Context", RESOURCES = "android.content.res.Resources",
        ASSETS = "android.content.res.AssetManager", PACKAGED = "dexwright.runtime.standin.Packaged";

    private StandIns() {}

    /** Returns the one of the three classes that a class is or extends, or null. */
    static Class<?> rootOf(Class<?> type) {
        for (Class<?> c = type; c != null; c = c.getSuperclass()) {
            String name = c.getName();
            if (name.equals(CONTEXT) || name.equals(RESOURCES) || name.equals(ASSETS)) return c;
        }
        return null;
    }

    /** Reads the rest of a request. */
    static void learn(Input in, Graph graph) throws ReflectiveOperationException, StayLocal {
        while (in.left() > 0) {
            Object of = graph.nodes.get(in.upTo(graph.nodes.size() - 1)).object;
            Input.check(of != null && rootOf(of.getClass()) != null);
            graph.classes.named(PACKAGED).getMethod("learn", Object.class, String.class, Object.class)
                .invoke(null, of, in.name(), graph.nodes.get(in.upTo(graph.nodes.size() - 1)).object);
        }
    }
}
