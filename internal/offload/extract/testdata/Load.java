import java.util.Collections;

/** Initialises each class of a dex file, lists its members, and prints whatever that throws. */
public class Load {
    public static void main(String[] args) throws Exception {
        Class<?> dexFile = Class.forName("dalvik.system.DexFile");
        Object file = dexFile.getConstructor(String.class).newInstance(args[0]);
        for (Object name : Collections.list((java.util.Enumeration<?>) dexFile.getMethod("entries").invoke(file))) {
            try {
                Class<?> c = Class.forName((String) name);
                c.getDeclaredFields();
                c.getDeclaredMethods();
                c.getSimpleName();
                c.getAnnotations();
                c.getEnumConstants();
            } catch (Throwable e) {
                while (e.getCause() != null) e = e.getCause();
                System.out.println(name + ": " + e);
            }
        }
        System.out.println("done");
    }
}
