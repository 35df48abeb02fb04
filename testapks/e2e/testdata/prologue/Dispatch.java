package dexwright.runtime.offload;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;

/** Stands in for the runtime. It sends a prologue down each of its local ways in turn, unless a test names a target. */
public final class Dispatch {
    /** The method that the next call is of. Reflection then plays the server. */
    public static Method target;
    /** The calls that have begun on the phone and not been left. */
    public static int open;
    public static int remote;

    private static final Error FAILURE = new Error();
    private static int turn;
    private static boolean serving;

    private Dispatch() {}

    public static Call enter(int id) {
        if (serving) {
            return null;
        }
        int way = target != null ? 4 : (turn++ & 0xffff) % 5;
        if (way == 0) {
            throw FAILURE;
        } else if (way == 1) {
            return null;
        }
        Call call = new Call();
        call.id = way;
        // The test gives each method the number of its arguments as its id.
        call.args = way == 2 ? null : new Object[id];
        open++;
        return call;
    }

    public static boolean attempt(Call call) throws IllegalAccessException {
        Object[] args = call.args;
        call.args = null;
        if (call.id == 3) {
            throw FAILURE;
        } else if (target == null) {
            return false;
        }
        Method method = target;
        target = null;
        serving = true;
        try {
            int first = args.length - method.getParameterTypes().length;
            keep(call, method.invoke(first == 0 ? null : args[0], Arrays.copyOfRange(args, first, args.length)));
        } catch (InvocationTargetException e) {
            call.thrown = e.getCause();
        }
        serving = false;
        open--;
        remote++;
        return true;
    }

    private static void keep(Call call, Object result) {
        call.result = result;
        if (result instanceof Number) {
            call.bits = ((Number) result).longValue();
            call.real = ((Number) result).doubleValue();
            call.single = ((Number) result).floatValue();
        } else if (result instanceof Character) {
            call.bits = (Character) result;
        } else if (Boolean.TRUE.equals(result)) {
            call.bits = 1;
        }
    }

    public static void leave(Call call) {
        if (call.left) {
            Runtime.getRuntime().halt(9);
        }
        call.left = true;
        open--;
        throw FAILURE;
    }
}
