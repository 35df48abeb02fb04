import java.lang.reflect.*;

/** Knows the app only by reflection, so that it can run beside any part of it. */
public class Server {
    public static void main(String[] args) throws Exception {
        System.out.println(call("shapes", 3) + " " + call("tables", 2) + " " + call("platform") + " " + call("caught", 0) + " " + call("names"));

        Field factor = Class.forName("Noisy").getDeclaredField("factor");
        factor.setAccessible(true);
        factor.setInt(null, 21);
        System.out.println(callIn("Noisy", "scale", 2));
        System.out.println(Class.forName("Item").getDeclaredFields()[0].getType() + ", " + Class.forName("Polygon").getDeclaredFields().length);

        // The app never gives a Blob to shapes, and its area is blocked. It must not pass for a square's.
        Field unsafe = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
        unsafe.setAccessible(true);
        Object blob = unsafe.getType().getMethod("allocateInstance", Class.class).invoke(unsafe.get(null), Class.forName("Blob"));
        Method area = Class.forName("Square").getMethod("area");
        area.setAccessible(true);
        try {
            System.out.println(area.invoke(blob));
        } catch (InvocationTargetException e) {
            System.out.println(e.getCause());
        }
    }

    static Object call(String name, Object... args) throws Exception {
        return callIn("Work", name, args);
    }

    static Object callIn(String owner, String name, Object... args) throws Exception {
        for (Method m : Class.forName(owner).getDeclaredMethods()) {
            if (m.getName().equals(name)) {
                m.setAccessible(true);
                return m.invoke(null, args);
            }
        }
        throw new NoSuchMethodException(name);
    }
}
