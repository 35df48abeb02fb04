package dexwright.runtime.offload;

import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** The server's side of a call's state: it rebuilds the objects, runs the method, and writes what has changed. */
final class Execution {
    private final Graph graph;
    private final Map<Node, Thrown> exceptions = new HashMap<>();
    private boolean hasStrangers;

    private Execution(Graph graph) {
        this.graph = graph;
    }

    /** Returns the reply. An OutOfMemoryError is passed on, also if the method threw it. */
    static byte[] run(Planned method, ClassLoader fresh, byte[] request) throws StayLocal {
        try {
            if (request.length == 0 && method.starts.length > 0) return tryInitialisers(method, fresh);
            Execution execution = new Execution(new Graph(method, fresh));
            return execution.call(execution.rebuild(request));
        } catch (ClassNotFoundException e) {
            throw new StayLocal("the server lacks a class");
        } catch (ReflectiveOperationException | IOException | RuntimeException | LinkageError | StackOverflowError e) {
            throw new StayLocal("cannot rebuild the state: " + e.getClass().getName());
        }
    }

    private static byte[] tryInitialisers(Planned method, ClassLoader fresh) throws ReflectiveOperationException {
        Field trying = Class.forName("dexwright.runtime.standin.Watch", true, fresh).getField("trying");
        trying.setBoolean(null, true);
        try {
            for (String name : method.starts) Class.forName(name.substring(1, name.length() - 1).replace('/', '.'), true, fresh);
        } finally {
            trying.setBoolean(null, false);
        }
        return new byte[0];
    }

    private Object[] rebuild(byte[] request) throws ReflectiveOperationException, IOException, StayLocal {
        Class.forName(graph.signature.owner.getName(), true, graph.signature.owner.getClassLoader());
        Input in = new Input(request);
        if (in.number() != graph.constants.digest) throw new StayLocal("a remade constant differs");
        Decoder decoder = new Decoder(in, graph, true);
        decoder.readObjects();
        Object[] frame = new Object[graph.signature.frame.length];
        for (int i = 0; i < frame.length; i++) frame[i] = decoder.typed(graph.signature.frame[i]);
        StandIns.learn(in, graph);
        decoder.changes.commit();
        hasStrangers = decoder.hasStrangers();
        // Fields that were not sent are watched too, so that the phone hears of a write that the plan missed.
        for (Node node : graph.nodes) {
            if (node.constant < 0 && node.shape.hasSlots()) graph.open(node);
        }
        for (Node node : decoder.changes.filled()) graph.open(node);
        return frame;
    }

    private byte[] call(Object[] frame) throws ReflectiveOperationException, IOException, StayLocal {
        Signature signature = graph.signature;
        Object receiver = signature.first > 0 ? frame[0] : null, result = null;
        Method method = signature.find(receiver);
        Throwable thrown = null;
        try {
            result = method.invoke(receiver, Arrays.copyOfRange(frame, signature.first, frame.length));
        } catch (InvocationTargetException e) {
            thrown = e.getCause();
        }
        if (hasStrangers && thrown instanceof ClassCastException) throw new StayLocal("the server lacks a class");
        return reply(result, thrown);
    }

    private byte[] reply(Object result, Throwable thrown) throws ReflectiveOperationException, IOException, StayLocal {
        int sent = graph.nodes.size();
        meet(thrown, graph.signature.result.isPrimitive() ? null : result);
        Map<Node, Content> changed = new LinkedHashMap<>();
        for (int i = 0; i < sent; i++) {
            Node node = graph.nodes.get(i);
            if (node.content == null) continue;
            Content now = node.shape.read(node.object);
            if (now.same(node.content)) continue;
            changed.put(node, now);
            // An unchanged field may hold what an initialiser left there, which the phone need not hear of.
            for (int slot = 0; slot < now.refs.length; slot++) {
                if (node.shape.kind != Shape.Kind.FIELDS || now.refs[slot] != node.content.refs[slot]) meet(now.refs[slot]);
            }
        }
        for (int i = sent; i < graph.nodes.size(); i++) enter(graph.nodes.get(i));
        // An unchanged table stays as it is on the phone, with any key that it has lost.
        for (Map.Entry<Node, Content> change : changed.entrySet()) refuseLostKeys(change.getKey(), change.getValue());
        for (Node node : graph.nodes.subList(sent, graph.nodes.size())) refuseLostKeys(node, node.content);

        Encoder encoder = new Encoder(graph);
        encoder.heads(sent, exceptions);
        for (Map.Entry<Node, Content> change : changed.entrySet()) encoder.changes(change.getKey(), change.getValue());
        for (Node node : graph.nodes.subList(sent, graph.nodes.size())) encoder.whole(node);
        encoder.endBodies();
        encoder.typed(Throwable.class, thrown);
        if (thrown == null) encoder.typed(graph.signature.result, result);
        return encoder.out.bytes();
    }

    private static void refuseLostKeys(Node node, Content content) throws StayLocal {
        Adapter adapter = node.shape.adapter;
        if (adapter != null && content != null && !adapter.finds(node.object, content)) throw new StayLocal("a key has changed in its table");
    }

    private void meet(Object... objects) throws ReflectiveOperationException {
        for (Object o : objects) {
            if (o != null) graph.meet(o);
        }
    }

    /** Takes all of an object that the phone does not know. */
    private void enter(Node node) throws ReflectiveOperationException, IOException, StayLocal {
        Shape shape = node.shape;
        if (node.constant >= 0 || shape.kind == Shape.Kind.VALUE || node.object instanceof Enum) return;
        // The phone's copy would be finalized too, and also if the reply were dropped.
        if (shape.hasFinalizer()) throw new StayLocal("a new object has a finalizer");
        if (!(node.object instanceof Throwable) && !shape.complete) throw new StayLocal("cannot send a " + shape.base.getName());
        graph.open(node);
        meet(node.content.refs);
        if (!(node.object instanceof Throwable)) return;
        Thrown thrown = Thrown.of((Throwable) node.object, shape);
        exceptions.put(node, thrown);
        meet(thrown.refs);
    }
}
