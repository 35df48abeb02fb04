package judge;

import java.io.*;
import java.lang.reflect.*;
import java.util.*;

/**
 * Calls methods of the analysis's fixtures in a number of states, and prints for each call a line with all that can be reached after
 * it. A line of input is the class that makes the states, a class, its method, and the makers of the receiver and the arguments.
 */
final class Replay {
    private static final String[] STATICS = {"state.Types", "state.Types$Colour", "state.Constants$Base"};
    private final List<Object> objects = new ArrayList<>();
    private final Map<Object, Integer> numbers = new IdentityHashMap<>();
    private final StringBuilder text = new StringBuilder();

    public static void main(String[] args) throws InterruptedException {
        Thread background = new Thread(() -> {
            try (BufferedReader in = new BufferedReader(new InputStreamReader(System.in, "UTF-8"))) {
                for (String line; (line = in.readLine()) != null; ) {
                    for (int state = 0; state < Integer.parseInt(args[0]); state++) System.out.println(new Replay().call(line.split(" "), state));
                }
            } catch (IOException | ReflectiveOperationException e) {
                throw new IllegalStateException(e);
            }
        });
        background.start();
        background.join();
    }

    private String call(String[] words, int state) throws ReflectiveOperationException {
        Class<?> make = Class.forName(words[0]);
        make.getMethod("reset", int.class).invoke(null, state);
        Object[] frame = new Object[words.length - 3];
        for (int i = 0; i < frame.length; i++) {
            if (!words[3 + i].equals("static")) frame[i] = make.getMethod(words[3 + i]).invoke(null);
        }
        // Numbering the objects first shows those that the call cuts off, or replaces with copies.
        note(frame);
        describeAll(make);
        text.setLength(0);
        for (Method method : Class.forName(words[1]).getDeclaredMethods()) {
            if (!method.getName().equals(words[2]) || method.isBridge()) continue;
            method.setAccessible(true);
            try {
                note(method.invoke(frame[0], Arrays.copyOfRange(frame, 1, frame.length)));
            } catch (InvocationTargetException e) {
                text.append("threw");
                note(e.getCause());
            }
            describeAll(make);
            for (Object o : objects) {
                if (!(o instanceof Iterator) || !isPlatform(o.getClass())) continue;
                try {
                    for (Iterator<?> rest = (Iterator<?>) o; rest.hasNext(); ) text.append(' ').append(rest.next());
                } catch (ConcurrentModificationException e) {
                    text.append(" stale");
                }
            }
            return text.toString().replace('\n', ' ');
        }
        throw new NoSuchMethodException(words[2]);
    }

    private void note(Object o) {
        if (o == null || o instanceof String || o instanceof Character || o instanceof Boolean || o instanceof Class
                || o instanceof Number && isPlatform(o.getClass())) {
            text.append(' ').append(o);
            return;
        }
        if (numbers.putIfAbsent(o, objects.size()) == null) objects.add(o);
        text.append(" #").append(numbers.get(o));
    }

    private static boolean isPlatform(Class<?> type) {
        return type.getClassLoader() == Object.class.getClassLoader();
    }

    private void describeAll(Class<?> make) throws ReflectiveOperationException {
        if (make.getName().startsWith("state.")) {
            for (String name : STATICS) fields(Class.forName(name), null);
        }
        for (int i = 0; i < objects.size(); i++) describe(i, objects.get(i));
    }

    private void fields(Class<?> type, Object o) throws IllegalAccessException {
        for (Field field : type.getDeclaredFields()) {
            if (Modifier.isStatic(field.getModifiers()) != (o == null)) continue;
            field.setAccessible(true);
            text.append(' ').append(field.getName());
            note(field.get(o));
        }
    }

    /** The platform's objects are seen as an app sees them. */
    private void describe(int number, Object o) throws IllegalAccessException {
        Class<?> type = o.getClass();
        text.append("; ").append(number).append(' ').append(type.getName());
        if (type.isArray()) {
            for (int i = 0; i < Array.getLength(o); i++) note(Array.get(o, i));
            return;
        }
        for (; !isPlatform(type); type = type.getSuperclass()) fields(type, o);
        if (Modifier.isAbstract(type.getModifiers())) return;
        try {
            if (Collection.class.isAssignableFrom(type)) {
                for (Object element : (Collection<?>) o) note(element);
            } else if (Map.class.isAssignableFrom(type)) {
                for (Map.Entry<?, ?> entry : ((Map<?, ?>) o).entrySet()) {
                    note(entry.getKey());
                    note(entry.getValue());
                }
            } else if (o instanceof Throwable) {
                note(((Throwable) o).getMessage());
                note(((Throwable) o).getCause());
            } else if (o instanceof CharSequence || o instanceof BitSet || o instanceof java.nio.Buffer || o instanceof Enum) {
                text.append(' ').append(o);
            }
        } catch (ConcurrentModificationException e) {
            text.append(" stale");
        }
    }
}
