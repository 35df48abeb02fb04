package dexwright.runtime.offload;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Follows a plan's paths on the phone, and marks in a graph what is sent and what may change. */
final class Gathering {
    private final Graph graph;
    /** The nodes below which everything is already marked, as sent and as writable. */
    private final BitSet allSent = new BitSet(), allWritable = new BitSet();

    private Gathering(Graph graph) {
        this.graph = graph;
    }

    /** Returns the frame to send, in which the references that no path starts from are null. */
    static Object[] gather(Graph graph, Object[] args) throws ReflectiveOperationException, StayLocal {
        Gathering gathering = new Gathering(graph);
        Object[] frame = new Object[args.length];
        for (int i = 0; i < args.length; i++) {
            if (i < graph.signature.first) gathering.reach(frame[i] = args[i], new ArrayList<Node>());
            else if (graph.signature.frame[i].isPrimitive()) frame[i] = args[i];
        }
        for (StatePath path : graph.paths) {
            List<Node> reached = new ArrayList<>();
            if (path.isStatic) gathering.take(graph.nodes.get(0), path.root, path.written && path.steps.isEmpty(), reached);
            else if (!graph.signature.frame[path.root].isPrimitive()) gathering.reach(frame[path.root] = args[path.root], reached);
            gathering.follow(reached, path);
        }
        return frame;
    }

    private void follow(List<Node> reached, StatePath path) throws ReflectiveOperationException, StayLocal {
        for (int i = 0; i < path.steps.size(); i++) {
            String step = path.steps.get(i);
            if (step.equals(StatePath.EVERYTHING)) {
                close(reached, path.written);
                return;
            }
            List<Node> next = new ArrayList<>();
            BitSet seen = new BitSet();
            for (Node node : reached) {
                if (seen.get(node.id)) continue;
                seen.set(node.id);
                step(node, step, path.written && i == path.steps.size() - 1, next);
            }
            reached = next;
        }
    }

    private void step(Node node, String step, boolean written, List<Node> next) throws ReflectiveOperationException, StayLocal {
        if (node.shape.kind == Shape.Kind.ARRAY && step.equals(StatePath.ELEMENTS)) take(node, 0, written, next);
        for (int i = 0; i < node.shape.fields.length; i++) {
            if (node.shape.fields[i].getName().equals(step)) take(node, i, written, next);
        }
    }

    private void close(List<Node> pending, boolean written) throws ReflectiveOperationException, StayLocal {
        BitSet done = written ? allWritable : allSent;
        while (!pending.isEmpty()) {
            Node node = pending.remove(pending.size() - 1);
            if (done.get(node.id)) continue;
            done.set(node.id);
            if (!node.shape.complete) throw new StayLocal("cannot send a " + node.shape.base.getName());
            for (int slot = 0; slot < node.shape.slots(); slot++) take(node, slot, written, pending);
        }
    }

    /** Marks a slot, and adds what it refers to. The old value of a slot that may change is sent too, so that a change can be told. */
    private void take(Node node, int slot, boolean written, List<Node> next) throws ReflectiveOperationException, StayLocal {
        if (node.content == null) {
            node.content = node.shape.read(node.object);
            node.sent = new boolean[node.shape.slots()];
        }
        node.sent[slot] = true;
        if (written) {
            if (node.writable == null) node.writable = new boolean[node.sent.length];
            node.writable[slot] = true;
        }
        if (node.shape.kind == Shape.Kind.FIELDS) reach(node.content.refs[slot], next);
        else for (Object o : node.content.refs) reach(o, next);
    }

    private void reach(Object o, List<Node> next) throws ReflectiveOperationException, StayLocal {
        if (o == null) return;
        Node node = graph.meet(o);
        if (node.constant >= 0 || node.shape.kind == Shape.Kind.VALUE) return;
        if (node.shape.adapter != null && node.shape.adapter.isNumber()) graph.open(node);
        else next.add(node);
    }
}
