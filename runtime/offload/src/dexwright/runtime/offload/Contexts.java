package dexwright.runtime.offload;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationTargetException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * What the getters of a call's contexts and resources return on the phone. The results travel as identities too, so that
 * each comes back as itself. A getter that is left out makes the call stay local only if the method uses it.
 */
final class Contexts {
    /** The plan's first lines, which hold the build id, are no longer than this. */
    private static final int PLAN_HEAD = 80;
    private static final int MOST_WRAPPERS = 16;

    private final Graph graph;
    private final List<String> getters = new ArrayList<>();
    /** For each getter, its receiver and its result. */
    private final List<Node> ends = new ArrayList<>();

    /** Adds the results to the graph. */
    Contexts(Graph graph, Planned method) throws ReflectiveOperationException {
        this.graph = graph;
        if (!Arrays.asList(method.remade).contains("resources")) return;
        for (int i = 1; i < graph.nodes.size(); i++) {
            Node node = graph.nodes.get(i);
            Class<?> root = node.shape.complete ? null : StandIns.rootOf(node.shape.base);
            if (root == null) continue;
            if (root.getName().equals(StandIns.ASSETS)) {
                if (isOwn(node.object)) note(node, "AssetManager", node.object);
            } else if (root.getName().equals(StandIns.RESOURCES)) {
                if (node.shape.type == root) ask(node, root, "getAssets");
            } else {
                // A themed context gets its assets from its resources.
                if (!runsApp(node.object, root, "getResources", "getAssets")) ask(node, root, "getResources", "getAssets");
                for (String getter : new String[] {"getApplicationContext", "getPackageName"}) {
                    if (!runsApp(node.object, root, getter)) ask(node, root, getter);
                }
            }
        }
    }

    void write(Output out) {
        for (int i = 0; i < getters.size(); i++) {
            out.count(ends.get(2 * i).id);
            out.name(getters.get(i));
            out.count(ends.get(2 * i + 1).id);
        }
    }

    private void note(Node node, String getter, Object result) throws ReflectiveOperationException {
        if (result == null) return;
        getters.add(getter);
        ends.add(node);
        ends.add(graph.meet(result));
    }

    private void ask(Node node, Class<?> root, String... names) throws ReflectiveOperationException {
        for (String getter : names) note(node, getter, root.getMethod(getter).invoke(node.object));
    }

    /** Reports whether a getter could run the app's code, in a context or one that it wraps, or would fail for lack of a base. */
    private boolean runsApp(Object context, Class<?> root, String... names) throws ReflectiveOperationException {
        Class<?> wrapper = Class.forName("android.content.ContextWrapper", false, root.getClassLoader());
        for (int depth = 0; context != null && depth < MOST_WRAPPERS; depth++) {
            Class<?> type = context.getClass(), platform = type;
            while (platform.getClassLoader() != root.getClassLoader()) platform = platform.getSuperclass();
            for (String name : names) {
                if (Classes.declares(type, platform, name)) return true;
            }
            if (!wrapper.isInstance(context)) return false;
            if (Classes.declares(type, platform, "getBaseContext")) return true;
            context = wrapper.getMethod("getBaseContext").invoke(context);
        }
        return true;
    }

    /** The app's own assets are those that hold this build's plan. */
    private static boolean isOwn(Object assets) throws ReflectiveOperationException {
        byte[] want = Built.plan().substring(0, PLAN_HEAD).getBytes(StandardCharsets.UTF_8), got = new byte[want.length];
        try (InputStream in = (InputStream) assets.getClass().getMethod("open", String.class).invoke(assets, "dexwright/offload.plan")) {
            new DataInputStream(in).readFully(got);
            return Arrays.equals(got, want);
        } catch (InvocationTargetException | IOException another) {
            return false;
        }
    }
}
