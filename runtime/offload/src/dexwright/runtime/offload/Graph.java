package dexwright.runtime.offload;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** The objects of one call, on one side. Number 0 holds the planned static fields; as a reference, 0 is null. */
final class Graph {
    final Classes classes;
    final Signature signature;
    final Constants constants;
    final List<Node> nodes = new ArrayList<>();
    /** The reads and then the writes. */
    final List<StatePath> paths = new ArrayList<>();
    private final Map<Object, Node> byObject = new IdentityHashMap<>();

    /** Initialises the classes of the method's static fields. */
    Graph(Planned method, ClassLoader app) throws ReflectiveOperationException, StayLocal {
        classes = new Classes(app);
        signature = new Signature(method, classes);
        List<String> statics = new ArrayList<>();
        for (String path : method.reads) paths.add(new StatePath(path, false, signature, statics));
        for (String path : method.writes) paths.add(new StatePath(path, true, signature, statics));
        Field[] fields = new Field[statics.size()];
        for (int i = 0; i < fields.length; i++) {
            fields[i] = classes.staticField(statics.get(i));
            // No initialiser may run later, and change what has been read or set.
            Class.forName(fields[i].getDeclaringClass().getName(), true, app);
        }
        nodes.add(new Node(0, new Shape(fields), null));
        constants = new Constants(method.remade, classes);
    }

    Node find(Object o) {
        return byObject.get(o);
    }

    int number(Object o) {
        return o == null ? 0 : byObject.get(o).id;
    }

    /** Returns an object's node, which is new if this is the first meeting. */
    Node meet(Object o) throws ReflectiveOperationException {
        Node node = byObject.get(o);
        if (node == null) {
            bind(node = add(classes.shape(o.getClass())), o);
            node.constant = constants.number(o);
        }
        return node;
    }

    /** Adds a node whose object is yet to be made. */
    Node add(Shape shape) {
        Node node = new Node(nodes.size(), shape, null);
        nodes.add(node);
        return node;
    }

    void bind(Node node, Object o) {
        node.object = o;
        byObject.put(o, node);
    }

    /** Takes an object's content, if that is still to do, and marks it all as sent. */
    void open(Node node) throws ReflectiveOperationException, StayLocal {
        if (node.content == null) node.content = node.shape.read(node.object);
        Arrays.fill(node.sent = new boolean[node.shape.slots()], true);
    }

    /** Puts back the fields and elements that were sent, after the app's code has run: a hashCode or a comparator may count its calls. */
    void restore() throws IllegalAccessException {
        for (Node node : nodes) node.restore();
    }
}
