import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;

/** Calls each method of Cases and Greeter down every way of its prologue, and prints what differs between the ways. */
public class Main {
    interface Greeter {
        default String greet(long times, String name) { return name + times; }
    }

    static class Cases implements Greeter {
        static final Object LOCK = new Object();
        int base = 5;

        static void nothing() {}
        static boolean not(boolean z) { return !z; }
        static byte negate(byte b) { return (byte) -b; }
        static char next(char c) { return (char) (c + 1); }
        static short twice(short s) { return (short) (2 * s); }
        static long shift(long j, int i) { return j << i; }
        static float half(float f) { return f / 2; }
        static double root(double d) { return Math.sqrt(d); }
        static int[] pair(int i) { return new int[] {i, i}; }
        static Object same(Object o) { return o; }
        static List<String> none() { return null; }
        private int add(int i) { return base + i; }
        static int divide(int i) { return 1 / (i - i); }

        String all(boolean z, byte b, char c, short s, int i, long j, float f, double d, String t, long k, double e, long l) {
            return "" + base + z + b + c + s + i + j + f + d + t + k + e + l;
        }

        static int loopFirst(int i) {
            while (i < 100) { i *= 3; }
            return i;
        }

        static int tryFirst(String t) {
            try { return Integer.parseInt(t); } catch (NumberFormatException e) { return -1; }
        }

        static int uncaught(String t) {
            try { return Integer.parseInt(t); } catch (ArithmeticException e) { return -1; }
        }

        static int locked(String t) {
            synchronized (LOCK) { return t.charAt(99); }
        }
    }

    static final Object[] VALUES = {true, (byte) -7, '\uff00', (short) -300, 7, 1L << 40, 1.5f, 2.25, "text"};

    static Object valueOf(Class<?> type) throws Exception {
        for (int i = 0; type.isPrimitive(); i++) {
            if (VALUES[i].getClass().getField("TYPE").get(null) == type) { return VALUES[i]; }
        }
        return "text";
    }

    static String outcome(Method method, Object[] args) throws Exception {
        try {
            return Arrays.deepToString(new Object[] {method.invoke(new Cases(), args)});
        } catch (InvocationTargetException e) {
            for (StackTraceElement frame : e.getCause().getStackTrace()) {
                if (frame.getClassName().equals("Main$Cases")) { return e.getCause() + " at " + frame; }
            }
            throw e;
        }
    }

    public static void main(String[] argv) throws Exception {
        Class<?> dispatch = argv.length == 0 ? null : Class.forName("dexwright.runtime.offload.Dispatch");
        TreeMap<String, Method> methods = new TreeMap<>();
        for (Class<?> c : new Class<?>[] {Cases.class, Greeter.class}) {
            for (Method method : c.getDeclaredMethods()) { methods.put(method.getName(), method); }
        }
        for (Method method : methods.values()) {
            method.setAccessible(true);
            List<Object> args = new ArrayList<>();
            for (Class<?> type : method.getParameterTypes()) { args.add(valueOf(type)); }
            for (int way = 0; way < 6; way++) {
                if (way == 5 && dispatch != null) { dispatch.getField("target").set(null, method); }
                System.out.println(method.getName() + " " + outcome(method, args.toArray()));
            }
        }
        if (dispatch != null) {
            System.out.println(dispatch.getField("open").get(null) + " open, " + dispatch.getField("remote").get(null) + " remote, after "
                    + Class.forName("dexwright.runtime.offload.Initialisers").getField("last").get(null));
        }
    }
}
