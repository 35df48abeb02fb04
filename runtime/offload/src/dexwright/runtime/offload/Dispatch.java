package dexwright.runtime.offload;

/** What the prologue of a planned method calls. */
public final class Dispatch {
    private static Plan plan;

    private Dispatch() {}

    private static synchronized Plan plan() {
        if (plan == null) {
            plan = Plan.parse(Built.plan());
        }
        return plan;
    }

    public static Call enter(int id) {
        Planned method = plan().methods[id];
        if (System.getProperty("dexwright.offload", plan().decide).equals("never")
                || !method.mainThread && Thread.currentThread().getName().equals("main")) {
            return null;
        }
        Call call = new Call(method);
        int count = method.isStatic ? 0 : 1;
        String name = method.name;
        for (int i = name.indexOf('(') + 1; name.charAt(i) != ')'; i++) {
            count += name.charAt(i) == '[' ? 0 : 1;
            i = name.charAt(i) == 'L' ? name.indexOf(';', i) : i;
        }
        call.args = new Object[count];
        return call;
    }

    public static boolean attempt(Call call) {
        try {
            Request request = Request.gather(call.method, Dispatch.class.getClassLoader(), call.args);
            request.apply(Link.exchange(System.getProperty("dexwright.server", plan().server), null, Built.secret(), plan().build,
                    call.method.id, request.bytes(), false, 30000).bytes, call);
            return true;
        } catch (Throwable local) {
            return false;
        }
    }

    public static void leave(Call call) {}
}
