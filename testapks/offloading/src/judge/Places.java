package judge;

import java.util.*;

/** The places that some paths name, in the heap as it is now. */
final class Places {
    /** The indices in the frame, and the statics, from which the paths start. */
    final Set<Integer> frame = new TreeSet<>();
    final Set<String> statics = new TreeSet<>();
    final Census owners = new Census();
    /** The slots of each of the owners. */
    final List<BitSet> slots = new ArrayList<>();
    private final Set<Object> closed = Collections.newSetFromMap(new IdentityHashMap<Object, Boolean>());
    private final boolean withPrefixes;

    Places(String[] paths, boolean withPrefixes, Object[] values, ClassLoader loader) throws ReflectiveOperationException {
        this.withPrefixes = withPrefixes;
        for (String path : paths) {
            int end = endOfRoot(path);
            String root = path.substring(0, end);
            Object start;
            if (root.startsWith("L")) {
                if (withPrefixes || end == path.length()) statics.add(root);
                start = Heap.staticField(loader, root).get(null);
            } else {
                int index = root.equals("this") ? 0 : 1 + Integer.parseInt(root.substring("arg".length()));
                frame.add(index);
                start = values[index];
            }
            follow(start, path.substring(end));
        }
    }

    private static int endOfRoot(String path) {
        if (!path.startsWith("L")) return endOfStep(path);
        int type = path.indexOf(':') + 1;
        while (path.charAt(type) == '[') type++;
        return 1 + (path.charAt(type) == 'L' ? path.indexOf(';', type) : type);
    }

    private static int endOfStep(String steps) {
        int end = 1;
        while (end < steps.length() && steps.charAt(end) != '.' && steps.charAt(end) != '[') end++;
        return end;
    }

    private void follow(Object o, String steps) throws IllegalAccessException {
        boolean all = steps.equals(".*");
        if (Heap.isValue(o) || steps.isEmpty() || all && !closed.add(o)) return;
        String step = steps.substring(0, endOfStep(steps)), rest = all ? steps : steps.substring(step.length());
        for (int slot = 0, n = Heap.slots(o); slot < n; slot++) {
            if (!all && !Heap.step(o, slot).equals(step)) continue;
            if (all || withPrefixes || rest.isEmpty()) add(o, slot);
            if (!rest.isEmpty()) follow(Heap.get(o, slot), rest);
        }
    }

    private void add(Object o, int slot) {
        owners.add(o, "", 0);
        if (slots.size() < owners.objects.size()) slots.add(new BitSet());
        slots.get(owners.number(o)).set(slot);
    }
}
