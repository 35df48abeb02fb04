package judge;

import java.io.*;
import java.lang.reflect.*;
import java.util.*;

/**
 * Runs each task's method on the Server and in the whole program, from equal states, and compares the heaps afterwards.
 *
 * Its arguments are the file of tasks, the file for the verdicts, the number of states, the class that makes them, and the
 * classes whose statics are compared. A verdict is a line: "same", or the first difference.
 */
class Phone {
    private final DataInputStream replies = new DataInputStream(System.in);
    private final DataOutputStream requests = new DataOutputStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.out)));
    private final ClassLoader loader = Phone.class.getClassLoader();
    private final Map<String, Field> statics = new TreeMap<>();
    private final Class<?> make;

    Phone(Class<?> make) {
        this.make = make;
    }

    public static void main(String[] args) throws Exception {
        Phone phone = new Phone(Class.forName(args[3]));
        phone.make.getMethod("reset", int.class).invoke(null, 0);
        for (String name : Arrays.copyOfRange(args, 4, args.length)) {
            for (Field field : Heap.statics(Class.forName(name))) phone.statics.put(name + "." + field.getName(), field);
        }
        List<Task> tasks = Task.read(args[0]);
        try (PrintStream verdicts = new PrintStream(args[1])) {
            for (int i = 0; i < tasks.size(); i++) verdicts.println(phone.judge(tasks.get(i), i, Integer.parseInt(args[2])).replace('\n', ' '));
        }
        phone.requests.writeInt(-1);
        phone.requests.flush();
    }

    private String judge(Task task, int index, int states) throws Exception {
        Method method = task.method(loader);
        Map<String, Object> constants = task.constants(loader);
        for (int seed = 0; seed < states; seed++) {
            // The server goes first, so that it is the one to fill a cache that reset does not know of.
            Object[] frame = frame(task, seed);
            Census remote = census(frame);
            Wire wire = new Wire(loader, constants);
            Set<String> written = request(task, frame, wire);
            requests.writeInt(index);
            wire.flush(requests);
            wire.in = Wire.receive(replies);
            String failure = wire.readText();
            if (!failure.isEmpty()) return "the server failed: " + failure;
            Object[] outcome = {wire.read(), wire.read()};
            for (String name : written) Heap.staticField(loader, name).set(null, wire.read());
            wire.readContents();
            List<Object[]> got = snapshot(remote, outcome);

            frame = frame(task, seed);
            Census local = census(frame);
            Object[] wanted = Task.call(method, frame);
            String difference = difference(got, snapshot(local, wanted), local);
            if (difference == null) continue;
            return "in state " + seed + ", " + difference + "; the server threw " + outcome[1] + ", and the program " + wanted[1];
        }
        return "same";
    }

    private Object[] frame(Task task, int seed) throws ReflectiveOperationException {
        make.getMethod("reset", int.class).invoke(null, seed);
        Object[] frame = new Object[task.makers.length];
        for (int i = 0; i < frame.length; i++) {
            if (!task.makers[i].equals("static")) frame[i] = make.getMethod(task.makers[i]).invoke(null);
        }
        return frame;
    }

    /** Numbers the objects before a call, so that those that it cuts off are compared too. */
    private Census census(Object[] frame) throws IllegalAccessException {
        Census census = new Census();
        for (int i = 0; i < frame.length; i++) census.add(frame[i], i == 0 ? "this" : "arg" + (i - 1), 0);
        for (Map.Entry<String, Field> e : statics.entrySet()) census.add(e.getValue().get(null), e.getKey(), 0);
        census.close();
        return census;
    }

    /** Returns a row for each object, and last a row of the outcome and the statics. */
    private List<Object[]> snapshot(Census census, Object[] outcome) throws IllegalAccessException {
        List<Object> roots = new ArrayList<>();
        roots.add(census.note(outcome[0], "the result", 0));
        roots.add(census.note(outcome[1], "the exception", 0));
        for (Map.Entry<String, Field> e : statics.entrySet()) roots.add(census.note(e.getValue().get(null), e.getKey(), 0));
        List<Object[]> rows = census.close();
        rows.add(roots.toArray());
        return rows;
    }

    private String difference(List<Object[]> got, List<Object[]> want, Census census) {
        Object[] a = got.get(got.size() - 1), b = want.get(want.size() - 1);
        for (int i = 0; i < b.length; i++) {
            if (Objects.equals(a[i], b[i])) continue;
            return differs(i == 0 ? "the result" : i == 1 ? "the exception" : statics.keySet().toArray()[i - 2], a[i], b[i]);
        }
        // While the rows are equal, both sides meet the same number of objects.
        for (int n = 0; n < want.size() - 1; n++) {
            a = got.get(n);
            b = want.get(n);
            if (a[0] != b[0]) return differs("the class of " + census.path(n), a[0], b[0]);
            if (a.length != b.length) return differs("the length of " + census.path(n), a.length - 1, b.length - 1);
            for (int i = 1; i < b.length; i++) {
                if (!Objects.equals(a[i], b[i])) return differs(census.path(n, i - 1), a[i], b[i]);
            }
        }
        return null;
    }

    private static String differs(Object place, Object got, Object want) {
        return place + " is " + shown(got) + ", want " + shown(want);
    }

    private static String shown(Object o) {
        return o instanceof List ? "object " + o : String.format("%.60s", o).replaceAll("[^ -~]", "?");
    }

    /** Writes what the task reads, and which places to bring back. Returns the statics among those. */
    private Set<String> request(Task task, Object[] frame, Wire wire) throws Exception {
        Places reads = new Places(task.reads, true, frame, loader), writes = new Places(task.writes, false, frame, loader);
        for (int i = 0; i < frame.length; i++) {
            boolean sent = i == 0 || reads.frame.contains(i);
            wire.out.writeBoolean(sent);
            if (sent) wire.write(frame[i]);
        }
        for (String name : reads.statics) {
            wire.out.writeBoolean(true);
            wire.writeText(name);
            wire.write(Heap.staticField(loader, name).get(null));
        }
        wire.out.writeBoolean(false);
        for (int i = 0; i < reads.slots.size(); i++) {
            BitSet slots = reads.slots.get(i);
            for (int s = slots.nextSetBit(0); s >= 0; s = slots.nextSetBit(s + 1)) wire.writeContent(reads.owners.objects.get(i), s);
        }
        wire.out.writeBoolean(false);
        for (String name : writes.statics) {
            wire.out.writeBoolean(true);
            wire.writeText(name);
        }
        wire.out.writeBoolean(false);
        for (int i = 0; i < writes.slots.size(); i++) {
            Object owner = writes.owners.objects.get(i);
            if (!wire.hasCrossed(owner) && !wire.isShared(owner)) continue;
            BitSet slots = writes.slots.get(i);
            for (int s = slots.nextSetBit(0); s >= 0; s = slots.nextSetBit(s + 1)) {
                wire.out.writeBoolean(true);
                wire.writeSlot(owner, s);
            }
        }
        wire.out.writeBoolean(false);
        return writes.statics;
    }
}
