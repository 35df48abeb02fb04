package dexwright.runtime.offload;

import java.util.*;

/** Random graphs with random plans, and damaged replies. It fails by throwing, and prints what it has covered. */
final class Trial {
    private static final String RUN = "Lapp/Mutator;->run(Lapp/Cell;Ljava/lang/Object;Ljava/lang/String;Ljava/lang/String;J)Ljava/lang/Object;";
    private static final String[] ROOTS = {
        "arg0", "arg0", "arg1", Side.CELL + "head:Lapp/Cell;", Side.CELL + "shared:Ljava/lang/Object;", Side.CELL + "count:I",
    };
    private static final String[] WAYS = {".next", ".next", ".any", ".items[]"};
    private static final String[] ENDS = {"", ".*", ".*", "[]", ".items[]", ".any", ".next", ".z", ".b", ".c", ".s", ".i", ".j", ".f", ".d", ".fixed"};

    private final Side phone = new Side(), local = new Side(), server = new Side();

    private Trial() {}

    /** Takes "graphs" or "damage", and how many seeds. */
    public static void main(String[] args) throws Exception {
        Trial trial = new Trial();
        Map<String, Integer> counts = new TreeMap<>();
        for (int seed = 0; seed < Integer.parseInt(args[1]); seed++) {
            List<String> outcomes = args[0].equals("graphs") ? Arrays.asList(trial.graph(seed)) : trial.damage(seed);
            for (String outcome : outcomes) counts.put(outcome, counts.containsKey(outcome) ? counts.get(outcome) + 1 : 1);
        }
        for (Map.Entry<String, Integer> count : counts.entrySet()) System.out.println(count.getValue() + " " + count.getKey());
    }

    private static String paths(Random random) {
        StringBuilder paths = new StringBuilder();
        for (int n = 1 + random.nextInt(5); n > 0; n--) {
            paths.append(ROOTS[random.nextInt(ROOTS.length)]);
            for (int steps = random.nextInt(3); steps > 0; steps--) paths.append(WAYS[random.nextInt(WAYS.length)]);
            paths.append(ENDS[random.nextInt(ENDS.length)]).append(' ');
        }
        return paths.toString().trim();
    }

    private static Object[] args(Side side, long seed, int size, String reads, String writes) throws Exception {
        Object[] world = (Object[]) side.call("app.Make", "world", seed, size).result;
        return new Object[] {world[0], world[1], reads, writes, seed};
    }

    private String graph(int seed) throws Exception {
        Random random = new Random(seed * 7919L);
        String reads = paths(random), writes = paths(random);
        Planned plan = Side.plan(RUN, reads + " arg2 arg3", writes);
        Object[] there = args(phone, seed, 1 + seed % 6, reads, writes), here = args(local, seed, 1 + seed % 6, reads, writes);
        Picture before = phone.picture(null, there, null), localBefore = local.picture(null, here, null);
        Call got = new Call(plan), want = local.call("app.Mutator", "run", here);
        if (want.thrown != null && !want.thrown.getClass().getName().startsWith("app.")) throw new AssertionError("seed " + seed, want.thrown);
        try {
            Request request = Request.gather(plan, phone.loader, there);
            request.apply(Execution.run(plan, server.loader, request.bytes()), got);
        } catch (StayLocal e) {
            expect(seed, phone.picture(before, there, null).differsFrom(before));
            return "local: " + e.getMessage();
        }
        expect(seed, phone.picture(before, there, got).differsFrom(local.picture(localBefore, here, want)));
        return got.thrown != null ? "threw" : "returned";
    }

    private static void expect(int seed, String difference) {
        if (difference != null) throw new AssertionError("seed " + seed + ":\n" + difference);
    }

    /** Cuts a reply at every length, and changes every byte. What is accepted all the same must keep to the plan. */
    private List<String> damage(int seed) throws Exception {
        String writes = seed % 2 == 0 ? "arg0.any arg0.i arg0.items[]" : "arg0.items.* arg0.any.*";
        Planned plan = Side.plan(RUN, "arg0.j arg2 arg3 " + ROOTS[5], writes);
        Object[] args = args(phone, seed, 1, "arg0.j", writes);
        byte[] reply = Execution.run(plan, server.loader, Request.gather(plan, phone.loader, args).bytes());
        Picture before = phone.picture(null, args, null);
        List<String> outcomes = new ArrayList<>();
        Random random = new Random(seed);
        for (int i = 0; i < 2 * reply.length; i++) {
            boolean cut = i < reply.length;
            byte[] damaged = Arrays.copyOf(reply, Math.min(i, reply.length));
            if (!cut) damaged[i - reply.length] ^= (byte) (1 << random.nextInt(8));
            Object count = phone.cellField("count").get(null), j = phone.cellField("j").get(args[0]);
            Request request = Request.gather(plan, phone.loader, args);
            Call call = new Call(plan);
            try {
                request.apply(damaged, call);
            } catch (StayLocal e) {
                expect(seed, call.result != null || call.thrown != null ? "a refused reply gave an outcome" : phone.picture(before, args, null).differsFrom(before));
                outcomes.add(cut ? "cut" : "refused");
                continue;
            }
            boolean kept = count.equals(phone.cellField("count").get(null)) && (seed % 2 == 1 || j.equals(phone.cellField("j").get(args[0])));
            expect(seed, cut ? "a reply was accepted that was cut at " + i : kept ? null : "byte " + (i - reply.length) + " led to a write outside the plan");
            outcomes.add("well-formed");
            args = args(phone, seed, 1, "arg0.j", writes);
            before = phone.picture(null, args, null);
        }
        return outcomes;
    }
}
