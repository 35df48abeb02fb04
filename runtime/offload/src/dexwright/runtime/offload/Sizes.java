package dexwright.runtime.offload;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/**
 * Reads the numbers on which a call's cost may depend: the size of each argument, and of the fields of arguments that the
 * plan lists. It runs no code of the app.
 */
final class Sizes {
    private static final int MOST_FIELDS = 8;

    final int arguments;
    /** For each field, the argument that has it, and its name. */
    private final List<Integer> owners = new ArrayList<Integer>();
    private final List<String> names = new ArrayList<String>();
    /** The class last seen for each, and its field or null. */
    private final Class<?>[] classes = new Class<?>[MOST_FIELDS];
    private final Field[] fields = new Field[MOST_FIELDS];

    Sizes(Planned method) {
        int first = method.isStatic ? 0 : 1, count = first;
        String name = method.name;
        for (int i = name.indexOf('(') + 1; name.charAt(i) != ')'; i++) {
            count += name.charAt(i) == '[' ? 0 : 1;
            i = name.charAt(i) == 'L' ? name.indexOf(';', i) : i;
        }
        arguments = count;
        List<String> taken = new ArrayList<String>();
        for (String path : method.reads) {
            String[] steps = path.replace("[]", ".*").split("\\.");
            if (steps.length > 1 && !steps[1].equals("*") && (steps[0].equals("this") || steps[0].startsWith("arg"))
                    && taken.size() < MOST_FIELDS && !taken.contains(steps[0] + "." + steps[1])) {
                taken.add(steps[0] + "." + steps[1]);
                owners.add(steps[0].equals("this") ? 0 : first + Integer.parseInt(steps[0].substring(3)));
                names.add(steps[1]);
            }
        }
    }

    int count() {
        return arguments + names.size();
    }

    double[] of(Object[] args) {
        double[] sizes = new double[count()];
        for (int i = 0; i < arguments; i++) {
            sizes[i] = size(args[i]);
        }
        for (int i = 0; i < names.size(); i++) {
            Object owner = args[owners.get(i)];
            try {
                Field field = owner == null ? null : field(i, owner.getClass());
                sizes[arguments + i] = field == null ? 0 : size(field.get(owner));
            } catch (IllegalAccessException | LinkageError unreadable) {
                // The size of the request stands in for it.
            }
        }
        return sizes;
    }

    private synchronized Field field(int i, Class<?> type) {
        if (classes[i] != type) {
            classes[i] = type;
            fields[i] = null;
            for (Class<?> c = type; fields[i] == null && c != null && !isPlatform(c); c = c.getSuperclass()) {
                try {
                    Field field = c.getDeclaredField(names.get(i));
                    field.setAccessible(true);
                    fields[i] = Modifier.isStatic(field.getModifiers()) ? null : field;
                } catch (NoSuchFieldException inherited) {
                    // A superclass has it.
                }
            }
        }
        return fields[i];
    }

    private static boolean isPlatform(Class<?> type) {
        return type.getClassLoader() == Object.class.getClassLoader();
    }

    private static double size(Object value) {
        if (value == null) {
            return 0;
        }
        Class<?> type = value.getClass();
        if (type.isArray()) {
            return Array.getLength(value);
        } else if (value instanceof Enum) {
            return ((Enum<?>) value).ordinal();
        } else if (value instanceof Boolean) {
            return (Boolean) value ? 1 : 0;
        } else if (type == String.class || type == StringBuilder.class) {
            return ((CharSequence) value).length();
        } else if (type == BigInteger.class) {
            return ((BigInteger) value).bitLength();
        } else if (value instanceof Number && isPlatform(type)) {
            double number = Math.abs(((Number) value).doubleValue());
            return number < Long.MAX_VALUE ? number : Long.MAX_VALUE;
        } else if (type == ArrayList.class || type == java.util.LinkedList.class || type == java.util.ArrayDeque.class
                || type == java.util.HashSet.class || type == java.util.LinkedHashSet.class) {
            // A wrapper or a view would ask the collection behind it, which may be the app's.
            return ((Collection<?>) value).size();
        } else if (type == java.util.HashMap.class || type == java.util.LinkedHashMap.class || type == java.util.TreeMap.class) {
            return ((Map<?, ?>) value).size();
        }
        return 0;
    }
}
