package judge;

import java.io.*;
import java.lang.reflect.*;
import java.util.*;

/** A method, with the state that is claimed for it. It is one line of tab-separated lists. */
final class Task {
    final String dex, owner, name;
    /** The methods of Make for the receiver, which is "static" if there is none, and for the arguments. */
    final String[] makers;
    final String[] reads, writes, remade;

    private Task(String[] fields) {
        dex = fields[0];
        owner = fields[1];
        name = fields[2];
        makers = words(fields[3]);
        reads = words(fields[4]);
        writes = words(fields[5]);
        remade = words(fields[6]);
    }

    static String[] words(String list) {
        return list.isEmpty() ? new String[0] : list.split(" ");
    }

    static List<Task> read(String file) throws IOException {
        List<Task> tasks = new ArrayList<>();
        try (BufferedReader in = new BufferedReader(new FileReader(file))) {
            for (String line; (line = in.readLine()) != null; ) tasks.add(new Task(line.split("\t", -1)));
        }
        return tasks;
    }

    boolean usesStatics() {
        for (String[] paths : new String[][] {reads, writes}) {
            for (String path : paths) {
                if (path.startsWith("L")) return true;
            }
        }
        return false;
    }

    /** Finds the method, whose name is written like "f(I)V". */
    Method method(ClassLoader loader) throws ReflectiveOperationException {
        for (Method m : Class.forName(owner, true, loader).getDeclaredMethods()) {
            if (!name.startsWith(m.getName() + "(")) continue;
            if (!name.equals(m.getName() + java.lang.invoke.MethodType.methodType(m.getReturnType(), m.getParameterTypes()).toMethodDescriptorString())) continue;
            m.setAccessible(true);
            return m;
        }
        throw new NoSuchMethodException(owner + "." + name);
    }

    /** Calls a method with a frame of its receiver and arguments. Returns its result and its exception. */
    static Object[] call(Method method, Object[] frame) throws IllegalAccessException {
        try {
            return new Object[] {method.invoke(frame[0], Arrays.copyOfRange(frame, 1, frame.length)), null};
        } catch (InvocationTargetException e) {
            return new Object[] {null, e.getCause()};
        }
    }

    /** Returns the objects that each side makes for itself, by their paths: those under remade statics, and the platform's markers. */
    Map<String, Object> constants(ClassLoader loader) throws ReflectiveOperationException {
        Census census = new Census();
        for (Class<?> c : new Class<?>[] {ArrayList.class, HashSet.class, TreeSet.class, Collections.class}) {
            for (Field field : Heap.statics(c)) {
                if (Modifier.isFinal(field.getModifiers())) census.add(field.get(null), c.getName() + "." + field.getName(), 0);
            }
        }
        for (String name : remade) census.add(Heap.staticField(loader, name).get(null), name, 0);
        census.close();
        Map<String, Object> named = new HashMap<>();
        for (int i = 0; i < census.objects.size(); i++) named.put(census.path(i), census.objects.get(i));
        return named;
    }
}
