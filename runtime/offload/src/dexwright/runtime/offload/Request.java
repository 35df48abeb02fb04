package dexwright.runtime.offload;

import java.io.IOException;
import java.util.Collections;

/** The phone's side of a call's state: it gathers what the plan lists, and later applies the reply to those same objects. */
final class Request {
    private final Graph graph;
    private final byte[] bytes;
    private final int size;

    private Request(Planned method, ClassLoader app, Object[] args) throws ReflectiveOperationException, StayLocal {
        Initialisers.require(method.awaits);
        graph = new Graph(method, app);
        // A native method's call has yet to wait for its class's initialiser, which has started, or to learn that it failed.
        if (method.isStatic && method.usesNative) Class.forName(graph.signature.owner.getName(), true, graph.signature.owner.getClassLoader());
        Object[] frame = Gathering.gather(graph, args);
        Contexts contexts = new Contexts(graph, method);
        size = graph.nodes.size();
        refuseLostKeys();
        Encoder encoder = new Encoder(graph);
        encoder.out.number(graph.constants.digest);
        encoder.heads(1, Collections.<Node, Thrown>emptyMap());
        for (Node node : graph.nodes) encoder.whole(node);
        encoder.endBodies();
        for (int i = 0; i < frame.length; i++) encoder.typed(graph.signature.frame[i], frame[i]);
        contexts.write(encoder.out);
        bytes = encoder.out.bytes();
    }

    /** The arguments are the receiver, if there is one, and the boxed parameters. */
    static Request gather(Planned method, ClassLoader app, Object[] args) throws StayLocal {
        try {
            return new Request(method, app, args);
        } catch (ReflectiveOperationException | RuntimeException | LinkageError | VirtualMachineError e) {
            throw new StayLocal("cannot gather the state: " + e.getClass().getName());
        }
    }

    /** A table that cannot find a key, because the key has changed, would find it once it was rebuilt. */
    private void refuseLostKeys() throws ReflectiveOperationException, StayLocal {
        boolean ranApp = false;
        try {
            for (Node node : graph.nodes) {
                if (node.content == null || node.shape.adapter == null || !node.shape.adapter.callsApp(node.content)) continue;
                ranApp = true;
                if (!node.shape.adapter.finds(node.object, node.content)) throw new StayLocal("a key has changed in its table");
            }
        } finally {
            if (ranApp) graph.restore();
        }
    }

    byte[] bytes() {
        return bytes;
    }

    /** Changes the heap as the call did and stores its outcome, or throws and changes nothing. A request takes one reply. */
    void apply(byte[] reply, Call into) throws StayLocal {
        try {
            Input.check(graph.nodes.size() == size);
            Input in = new Input(reply);
            Decoder decoder = new Decoder(in, graph, false);
            decoder.readObjects();
            Throwable thrown = (Throwable) decoder.typed(Throwable.class);
            Class<?> type = graph.signature.result;
            Object result = thrown == null ? decoder.typed(type) : null;
            long bits = result != null && type.isPrimitive() ? Primitives.unbox(result) : 0;
            double real = Double.longBitsToDouble(bits);
            float single = Float.intBitsToFloat((int) bits);
            if (type.isPrimitive()) result = null;
            Input.check(in.left() == 0);
            synchronized (decoder.changes.lock()) {
                for (Node node : graph.nodes) {
                    if (!node.isUnchanged()) throw new StayLocal("the state changed during the call");
                }
                decoder.changes.commit();
            }
            // Nothing may fail from here on, so nothing is called.
            into.thrown = thrown;
            into.result = result;
            into.bits = bits;
            into.real = real;
            into.single = single;
        } catch (ReflectiveOperationException | IOException | RuntimeException | LinkageError | VirtualMachineError e) {
            throw new StayLocal("cannot apply the reply: " + e.getClass().getName());
        }
    }
}
