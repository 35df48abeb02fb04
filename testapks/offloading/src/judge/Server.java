package judge;

import dalvik.system.PathClassLoader;
import java.io.*;
import java.lang.reflect.*;
import java.util.*;

/** Runs the methods that Phone asks for on standard input, each from its extracted dex. Its argument is the file of tasks. */
class Server {
    public static void main(String[] args) throws IOException {
        List<Task> tasks = Task.read(args[0]);
        DataInputStream requests = new DataInputStream(System.in);
        DataOutputStream replies = new DataOutputStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.out)));
        Task last = null;
        ClassLoader loader = null;
        Method method = null;
        Map<String, Object> constants = null;
        for (int index; (index = requests.readInt()) >= 0; ) {
            DataInputStream request = Wire.receive(requests);
            Task task = tasks.get(index);
            Wire wire;
            try {
                if (task != last) {
                    // A new loader has statics that no earlier task has set.
                    if (last == null || last.usesStatics() || !last.dex.equals(task.dex)) {
                        loader = new PathClassLoader(task.dex, Object.class.getClassLoader());
                    }
                    constants = task.constants(loader);
                    method = task.method(loader);
                    last = task;
                }
                wire = new Wire(loader, constants);
                wire.in = request;
                serve(method, wire, loader);
            } catch (Exception | LinkageError e) {
                wire = new Wire(loader, Collections.<String, Object>emptyMap());
                wire.writeText(e + (e.getCause() == null ? "" : ", from " + e.getCause()));
            }
            wire.flush(replies);
        }
    }

    private static void serve(Method method, Wire wire, ClassLoader loader) throws Exception {
        Class<?>[] types = method.getParameterTypes();
        Object[] frame = new Object[1 + types.length];
        for (int i = 0; i < frame.length; i++) frame[i] = wire.in.readBoolean() ? wire.read() : Heap.poison(types[i - 1]);
        Map<Field, Object> statics = new HashMap<>();
        while (wire.in.readBoolean()) statics.put(Heap.staticField(loader, wire.readText()), wire.read());
        wire.readContents();
        List<Field> writtenStatics = new ArrayList<>();
        while (wire.in.readBoolean()) writtenStatics.add(Heap.staticField(loader, wire.readText()));
        List<Object> owners = new ArrayList<>();
        List<Integer> slots = new ArrayList<>();
        while (wire.in.readBoolean()) {
            Object owner = wire.read();
            owners.add(owner);
            slots.add(wire.readSlot(owner));
        }
        for (Map.Entry<Field, Object> e : statics.entrySet()) e.getKey().set(null, e.getValue());
        int sent = wire.objects.size();

        Object[] outcome = Task.call(method, frame);

        wire.writeText("");
        for (Object o : outcome) wire.write(o);
        for (Field field : writtenStatics) wire.write(field.get(null));
        for (int i = 0; i < owners.size(); i++) {
            if (slots.get(i) >= 0) wire.writeContent(owners.get(i), slots.get(i));
        }
        for (int i = sent; i < wire.objects.size(); i++) {
            Object made = wire.objects.get(i);
            for (int slot = 0; !wire.isShared(made) && slot < Heap.slots(made); slot++) wire.writeContent(made, slot);
        }
        wire.out.writeBoolean(false);
    }
}
