package dexwright.runtime.offload;

import java.util.*;

/** Written cases. Each prints its name and what became of the call, and throws if the heap is not as it should be. */
final class Cases {
    private final Side phone = new Side(), local = new Side(), server = new Side();
    private byte[] request, reply;

    private Cases() {}

    public static void main(String[] args) throws Exception {
        new Cases().all();
    }

    private static Planned plan(String method, String reads, String writes) {
        return Side.plan("Lapp/Calls;->" + method + "(Ljava/lang/Object;)Ljava/lang/Object;", reads, writes);
    }

    private void all() throws Exception {
        run("chain", "chain", "arg0.*", "arg0.*");
        run("sparse", "sparse", "arg0.any[]", "arg0.any[]");
        System.out.println("  " + request.length + " bytes out, " + reply.length + " back");
        run("bump", "bump", "", "arg0.i arg0.any.*");
        System.out.println("  " + hex(request) + "\n  " + hex(reply));
        run("bump", "bump", "arg0.i", "arg0.any.*");
        run("bump", "bump", "arg0.any.*", "arg0.i");
        run("nested", "nested", "", "arg0.*");
        run("passed", "passed", "", "arg0[]");
        run("thrown", "thrown", "", "arg0[]");
        run("thrown", "overflow", "", "");
        run("thrown", "finalized", "", "");
        run("thrown", "view", "", "");
        for (String maker : new String[] {"passed", "identityKeys", "lostKey", "subclass", "gaussian"}) run(maker, "same", "arg0.*", "");
        run("subclass", "same", "arg0", "");
        run("sharedArray", "sharedArray", "", "arg0.*");
        run("counted", "counted", "", "arg0.* " + Side.CELL + "count:I");
        run("grown", "grown", "", "arg0.*");
        run("entries", "entries", "", "arg0.any.*");
        run("group", "same", "arg0", "");
        receiver();
        trace();
        changedMeanwhile();
        undone();
        awaited();
        damagedRequests();
        run("spoiled", "same", "", "");
    }

    private static String hex(byte[] bytes) {
        return new java.math.BigInteger(1, bytes).toString(16);
    }

    private static void expect(String difference) {
        if (difference != null) throw new AssertionError(difference);
    }

    private Object[] make(Side side, String maker) throws Exception {
        side.cellField("made").set(null, 0);
        side.cellField("count").set(null, 0);
        return new Object[] {side.call("app.Calls", maker).result};
    }

    private void run(String maker, String method, String reads, String writes) throws Exception {
        Planned plan = plan(method, reads, writes);
        Object[] there = make(phone, maker), here = make(local, maker);
        Picture before = phone.picture(null, there, null);
        Call got = new Call(plan);
        try {
            Request gathered = Request.gather(plan, phone.loader, there);
            gathered.apply(reply = Execution.run(plan, server.loader, request = gathered.bytes()), got);
        } catch (StayLocal e) {
            expect(phone.picture(before, there, null).differsFrom(before));
            System.out.println(method + "(" + maker + "): " + e.getMessage());
            return;
        }
        Picture localBefore = local.picture(null, here, null);
        expect(phone.picture(before, there, got).differsFrom(local.picture(localBefore, here, local.call("app.Calls", method, here))));
        System.out.println(method + "(" + maker + "): remote");
    }

    private String attempt(Planned plan, Object[] args, Call into) {
        try {
            Request gathered = Request.gather(plan, phone.loader, args);
            gathered.apply(Execution.run(plan, server.loader, gathered.bytes()), into);
            return "remote";
        } catch (StayLocal e) {
            return e.getMessage();
        }
    }

    private void receiver() throws Exception {
        Planned plan = Side.plan("Lapp/Cell;->twice()I", "this.i", "");
        plan.isStatic = false;
        Call call = new Call(plan);
        System.out.println("twice: " + attempt(plan, make(phone, "bump"), call) + " " + call.bits);
        System.out.println("super.twice: " + attempt(plan, make(phone, "sub"), call));
    }

    /** The trace of an exception goes on with the frames of the phone's callers. */
    private void trace() throws Exception {
        final Planned plan = plan("thrown", "", "arg0[]");
        final Object[] args = make(phone, "thrown");
        final Call call = new Call(plan);
        phone.call("app.Calls", "caller", new java.util.concurrent.Callable<String>() {
            @Override
            public String call() {
                return attempt(plan, args, call);
            }
        });
        StackTraceElement[] frames = call.thrown.getStackTrace();
        System.out.println("trace: " + frames[0].getMethodName() + ", " + frames[1].getMethodName());
    }

    private void changedMeanwhile() throws Exception {
        for (String field : new String[] {"i", "j"}) {
            Planned plan = plan("bump", "", "arg0.i arg0.any.*");
            Object[] args = make(phone, "bump");
            Request gathered = Request.gather(plan, phone.loader, args);
            phone.cellField(field).set(args[0], 77);
            String outcome = "remote";
            try {
                gathered.apply(Execution.run(plan, server.loader, gathered.bytes()), new Call(plan));
            } catch (StayLocal e) {
                outcome = e.getMessage();
            }
            System.out.println(field + " changed meanwhile: " + outcome + ", " + phone.cellField(field).get(args[0]));
        }
    }

    /** Runs out of memory at each call of a key's hashCode in turn, when other changes have been made. */
    private void undone() throws Exception {
        Planned plan = plan("brittle", "", "arg0.*");
        server.cellField("count").set(null, 0);
        for (int failing = 1; ; failing++) {
            Object[] args = make(phone, "brittle");
            Picture before = phone.picture(null, args, null);
            phone.cellField("count").set(null, failing);
            String outcome = attempt(plan, args, new Call(plan));
            phone.cellField("count").set(null, 0);
            if (outcome.equals("remote")) {
                System.out.println("undone: " + (failing > 3));
                return;
            }
            expect(phone.picture(before, args, null).differsFrom(before));
        }
    }

    private void awaited() throws Exception {
        Planned plan = plan("same", "", "");
        plan.awaits = new String[] {"Lapp/Late;"};
        System.out.println("before its initialiser: " + attempt(plan, new Object[1], new Call(plan)));
        Initialisers.started("Lapp/Late;");
        System.out.println("after it: " + attempt(plan, new Object[1], new Call(plan)));
    }

    /** Nothing but StayLocal may come of a damaged request, and one that is cut short never runs. */
    private void damagedRequests() throws Exception {
        Planned plan = plan("brittle", "", "arg0.*");
        byte[] whole = Request.gather(plan, phone.loader, make(phone, "brittle")).bytes();
        int ranCut = 0, refused = 0;
        for (int i = 0; i < 2 * whole.length; i++) {
            byte[] damaged = Arrays.copyOf(whole, Math.min(i, whole.length));
            if (i >= whole.length) damaged[i - whole.length] ^= (byte) 0xff;
            try {
                Execution.run(plan, server.loader, damaged);
                if (i < whole.length) ranCut++;
            } catch (StayLocal e) {
                refused++;
            }
        }
        System.out.println("cut requests that ran: " + ranCut + ", others refused: " + (refused > whole.length));
    }
}
