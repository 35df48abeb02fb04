import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.EnumSet;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;

class Named {
    static int loaded = Main.one();

    public Named() {}
    public Named(int ignored) {} // dead
    public void chosen() {}
    public void other() {} // dead
}
class Loaded {
    public static void start() {}
}
class Built {
    public Built(String name) {}
    void use() {}
}
class Made {
    void use() {}
}
class Listing {
    public static void first() {}
    public static void second() {}
}
class Handled {
    static void target() {} // live
}

interface Plugin { void plug(); }
class Computed implements Plugin { public void plug() {} }

interface Service { void serve(); }
class Real implements Service { public void serve() {} }
class Forwarder implements InvocationHandler {
    public Object invoke(Object proxy, Method method, Object[] args) { return null; }
}

enum Colour { RED }
enum Size { BIG }

interface Part { void fit(); }
class Injected implements Part { public void fit() {} }
class Holder {
    Part injected;
}
interface State { void step(); }
class Updated implements State { public void step() {} }
class Machine {
    volatile State state;
}

interface Cargo extends Serializable { void unload(); }
class Crate implements Cargo { public void unload() {} }
class Ancestor {
    Ancestor() {}
}
class Saved extends Ancestor implements Serializable {
    Cargo cargo;

    private void writeObject(ObjectOutputStream out) throws IOException { out.defaultWriteObject(); } // live
    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException { in.defaultReadObject(); } // live
    private Object readResolve() { return this; } // live
}

class Main {
    static int one() { return 1; }

    static <T> T factory(Class<T> type) throws Exception {
        return type.getDeclaredConstructor().newInstance(); // reflective: Made.<init>
    }

    static void constants() throws Exception {
        Class<?> named = Class.forName("Named"); // reflective: Named.<clinit>
        Object made = named.newInstance(); // reflective: Named.<init> Named.<clinit>
        named.getMethod("chosen").invoke(made); // reflective: Named.chosen
        Class<?> loaded = Main.class.getClassLoader().loadClass("Loaded");
        loaded.getDeclaredMethod("start").invoke(null); // reflective: Loaded.start
        Built built = Built.class.getConstructor(String.class).newInstance(""); // reflective: Built.<init>
        built.use(); // virtual: Built.use
        factory(Made.class).use(); // virtual: Made.use
        for (Method method : Listing.class.getDeclaredMethods()) {
            method.invoke(null); // reflective: Listing.first Listing.second
        }
        String.class.getMethod("length").invoke(""); // reflective: ?
        Enum.valueOf(Colour.class, "RED"); // reflective: Colour.values Colour.<clinit>
        EnumSet.allOf(Size.class); // reflective: Size.values Size.<clinit>
    }

    static void handles() throws Throwable {
        MethodHandle handle = MethodHandles.lookup().findStatic(Handled.class, "target", MethodType.methodType(void.class));
        handle.invokeExact(); // reflective: ?
    }

    static void computed(String suffix) throws Exception {
        Class<?> unknown = Class.forName("Comp" + suffix); // reflective: Named.<clinit> ?
        Plugin plugin = (Plugin) unknown.newInstance();
        plugin.plug(); // virtual: Computed.plug
    }

    static void proxies() {
        Service service = (Service) Proxy.newProxyInstance(Main.class.getClassLoader(), new Class<?>[] {Service.class}, new Forwarder());
        service.serve(); // virtual: Forwarder.invoke Proxy.serve ?
        service = new Real();
        service.serve(); // virtual: Real.serve
    }

    static void fields() throws Exception {
        Holder holder = new Holder();
        Field field = Holder.class.getDeclaredField("injected");
        field.set(holder, new Injected());
        holder.injected.fit(); // virtual: Injected.fit

        Machine machine = new Machine();
        AtomicReferenceFieldUpdater.newUpdater(Machine.class, State.class, "state").set(machine, new Updated());
        machine.state.step(); // virtual: Updated.step
    }

    static void streams() throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Saved saved = new Saved();
        saved.cargo = new Crate();
        ObjectOutputStream out = new ObjectOutputStream(bytes);
        out.writeObject(saved); // reflective: Saved.writeObject
        ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray()));
        saved = (Saved) in.readObject();
        saved.cargo.unload(); // virtual: Crate.unload
    }

    static void unreachable(Method method) throws Exception {
        method.invoke(null); // dead; reflective: ?
    }

    public static void main(String[] args) throws Throwable {
        constants();
        handles();
        computed("uted");
        proxies();
        fields();
        streams();
    }
}
