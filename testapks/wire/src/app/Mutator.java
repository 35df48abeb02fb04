package app;

import java.io.*;
import java.lang.reflect.*;
import java.math.*;
import java.nio.*;
import java.util.*;
import java.util.concurrent.atomic.*;

/** A method that reads all that some paths name, and changes at random what others name. */
final class Mutator {
    private final Make make;
    private final StringBuilder seen = new StringBuilder();
    /** Each is an owner, and a field, an index or null for a platform object's content. */
    private final List<Object[]> places = new ArrayList<>();
    private final Set<Object> constants = identities();

    private Mutator(long seed) {
        make = new Make(seed);
        Collections.addAll(constants, Cell.NIL, Cell.TABLE[0], Cell.TABLE[2]);
    }

    private static Set<Object> identities() {
        return Collections.newSetFromMap(new IdentityHashMap<Object, Boolean>());
    }

    static Object run(Cell cell, Object other, String reads, String writes, long seed) throws Exception {
        Mutator m = new Mutator(seed);
        for (String path : reads.split(" ")) m.start(path, cell, other, false);
        for (String path : writes.split(" ")) m.start(path, cell, other, true);
        for (int n = m.places.isEmpty() ? 0 : m.make.random.nextInt(20); n > 0; n--) m.change(m.places.get(m.make.random.nextInt(m.places.size())));
        Object[] outcome = {m.seen.toString(), m.make.any(2)};
        if (m.make.random.nextInt(4) > 0) return outcome;
        Key.Failure failure = new Key.Failure("no", outcome);
        if (m.make.random.nextBoolean()) failure.initCause(new IOException((String) null));
        if (m.make.random.nextBoolean()) failure.addSuppressed(new ArithmeticException("/"));
        throw failure;
    }

    private void start(String path, Cell cell, Object other, boolean written) throws Exception {
        List<String> steps = new ArrayList<>(Arrays.asList(path.replace("[]", ".[]").split("\\.")));
        String root = steps.remove(0);
        if (root.startsWith("L")) field(null, Cell.class.getField(root.substring(root.indexOf('>') + 1, root.indexOf(':'))), steps, written, identities());
        else if (!root.isEmpty()) follow(root.equals("arg0") ? cell : other, steps, written, identities());
    }

    private void field(Object o, Field field, List<String> rest, boolean written, Set<Object> closed) throws Exception {
        field.setAccessible(true);
        boolean last = rest.isEmpty() || o != null && closed.contains(o);
        // Only a cell's fields are changed, since a key must stay as it is.
        if (written && last && (o == null || o instanceof Cell) && !Modifier.isFinal(field.getModifiers())) places.add(new Object[] {o, field});
        if (field.getType().isPrimitive()) seen.append(field.get(o));
        else follow(field.get(o), rest, written && !(o instanceof Key), closed);
    }

    private void follow(Object o, List<String> steps, boolean written, Set<Object> closed) throws Exception {
        seen.append(o == null ? "null" : o.getClass().getSimpleName()).append(o == "literal").append(o == Cell.NIL).append(o == Integer.valueOf(5));
        if (o == null || constants.contains(o)) return;
        if (o instanceof String || o instanceof BigInteger || o instanceof BigDecimal || o instanceof Integer || o instanceof Enum) seen.append(o);
        if (o.getClass().isArray()) seen.append(Array.getLength(o));
        make.pool.add(o);
        boolean all = steps.equals(Arrays.asList("*"));
        if (steps.isEmpty() || all && !closed.add(o)) return;
        List<String> rest = all ? steps : steps.subList(1, steps.size());
        if (o.getClass().isArray() && (all || steps.get(0).equals("[]"))) {
            for (int i = 0, n = Array.getLength(o); i < n; i += 1 + n / 12) {
                if (written && (all || rest.isEmpty())) places.add(new Object[] {o, i});
                if (o instanceof Object[]) follow(Array.get(o, i), rest, written, closed);
                else seen.append(Array.get(o, i));
            }
        }
        for (Class<?> c = o.getClass(); c.getName().startsWith("app."); c = c.getSuperclass()) {
            for (Field field : c.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers()) && (all || field.getName().equals(steps.get(0)))) field(o, field, rest, written, closed);
            }
        }
        if (all) content(o, steps, written, closed);
    }

    private void content(Object o, List<String> steps, boolean written, Set<Object> closed) throws Exception {
        List<Object> inside = new ArrayList<>();
        if (o instanceof Collection) inside.addAll((Collection<?>) o);
        if (o instanceof Map) inside.addAll(((Map<?, ?>) o).keySet());
        if (o instanceof Map) inside.addAll(((Map<?, ?>) o).values());
        if (o instanceof AtomicReference) inside.add(((AtomicReference<?>) o).get());
        if (o instanceof CharSequence || o instanceof BitSet || o instanceof Buffer || o instanceof Number) seen.append(o);
        for (Object element : inside) follow(element, steps, written, closed);
        if (written && o.getClass().getName().startsWith("java.")) places.add(new Object[] {o, null});
    }

    @SuppressWarnings("unchecked")
    private void change(Object[] place) throws Exception {
        Object o = place[0];
        Random random = make.random;
        if (place[1] instanceof Field) ((Field) place[1]).set(o, make.of(((Field) place[1]).getType()));
        else if (place[1] != null) Array.set(o, (Integer) place[1], make.of(o.getClass().getComponentType()));
        else if (o instanceof Map || o instanceof Collection) changeCollection(o);
        else if (o instanceof Appendable) ((Appendable) o).append("0123456789".substring(random.nextInt(10)));
        else if (o instanceof BitSet) ((BitSet) o).flip(random.nextInt(600));
        else if (o instanceof Random) seen.append(random.nextBoolean() ? ((Random) o).nextLong() : ((Random) o).nextGaussian());
        else if (o instanceof Date) ((Date) o).setTime(((Date) o).getTime() + 1);
        else if (o instanceof AtomicInteger) ((AtomicInteger) o).incrementAndGet();
        else if (o instanceof AtomicLong) ((AtomicLong) o).decrementAndGet();
        else if (o instanceof AtomicBoolean) ((AtomicBoolean) o).set(random.nextBoolean());
        else if (o instanceof AtomicReference) ((AtomicReference<Object>) o).set(make.any(1));
        else if (o instanceof ByteBuffer && ((ByteBuffer) o).remaining() >= 2) ((ByteBuffer) o).putShort((short) make.bits());
        else if (o instanceof InputStream) seen.append(((InputStream) o).read());
        else if (o instanceof OutputStream) ((OutputStream) o).write(new byte[] {7, 8, 9});
    }

    @SuppressWarnings("unchecked")
    private void changeCollection(Object o) {
        Collection<Object> elements = o instanceof Map ? ((Map<Object, Object>) o).keySet() : (Collection<Object>) o;
        int how = make.random.nextInt(4);
        if (o.getClass().getEnclosingClass() == Collections.class) return;
        if (o.getClass().getEnclosingClass() == Arrays.class || o instanceof List && how == 0 && !elements.isEmpty()) {
            ((List<Object>) o).set(elements.size() - 1, make.any(1));
        } else if (o instanceof Map && how == 0 && !elements.isEmpty()) {
            ((Map<Object, Object>) o).put(elements.iterator().next(), make.any(1));
        } else {
            for (int n = how == 1 ? 14 : 1; n > 0; n--) make.add(o, 0);
            for (int n = how == 1 ? 10 : how == 2 ? 2 : 0; n > 0 && !elements.isEmpty(); n--) {
                Iterator<Object> each = elements.iterator();
                each.next();
                each.remove();
            }
        }
    }
}
