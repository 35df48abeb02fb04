package dexwright.runtime.offload;

import dalvik.system.PathClassLoader;
import java.lang.reflect.*;
import java.math.*;
import java.util.*;

/** A copy of the app, with statics of its own. */
final class Side {
    static final String CELL = "Lapp/Cell;->", MADE = CELL + "made:I";

    final ClassLoader loader = new PathClassLoader(System.getProperty("java.class.path"), Object.class.getClassLoader());

    static Planned plan(String name, String reads, String writes) {
        Planned m = new Planned();
        m.name = name;
        m.isStatic = true;
        m.reads = reads.isEmpty() ? new String[0] : reads.split(" ");
        m.writes = (writes + " " + MADE).trim().split(" ");
        m.remade = new String[] {CELL + "NIL:Lapp/Cell;", CELL + "TABLE:[Ljava/lang/Object;", "resources"};
        return m;
    }

    /** Calls a static method here. */
    Call call(String owner, String name, Object... args) throws ReflectiveOperationException {
        Call call = new Call(null);
        for (Method m : loader.loadClass(owner).getDeclaredMethods()) {
            if (!m.getName().equals(name) || m.getParameterTypes().length != args.length) continue;
            m.setAccessible(true);
            try {
                call.result = m.invoke(null, args);
            } catch (InvocationTargetException e) {
                call.thrown = e.getCause();
            }
            return call;
        }
        throw new NoSuchMethodException(name);
    }

    Field cellField(String name) throws ReflectiveOperationException {
        Field field = loader.loadClass("app.Cell").getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    /** Describes the arguments, the statics, an outcome, and the objects that == could compare them with. */
    Picture picture(Picture earlier, Object[] args, Call outcome) throws ReflectiveOperationException {
        List<Object> roots = new ArrayList<>(Arrays.asList("literal", "", 5, true, Collections.emptyList(), BigInteger.ONE));
        Collections.addAll(roots, BigInteger.valueOf(-1), BigInteger.valueOf(7), BigDecimal.ZERO, BigDecimal.valueOf(0, 4));
        roots.addAll(Arrays.asList(args).subList(0, Math.min(2, args.length)));
        for (String name : new String[] {"shared", "head", "NIL", "TABLE"}) roots.add(cellField(name).get(null));
        if (outcome != null) Collections.addAll(roots, outcome.result, outcome.thrown);
        Picture picture = new Picture(earlier, roots.toArray());
        picture.lines.add(0, "made " + cellField("made").get(null) + ", count " + cellField("count").get(null));
        return picture;
    }
}
