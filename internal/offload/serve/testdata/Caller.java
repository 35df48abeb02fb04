package dexwright.runtime.offload;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;

/**
 * Makes a call for each line of its input, and prints the result, or a refusal after an exclamation mark. Its arguments
 * are the plan's file and the secret. A line has the server, the time-out, the method's id, flags and the argument.
 */
public class Caller {
    public static void main(String[] args) throws Exception {
        Plan plan = Plan.parse(new String(Files.readAllBytes(Paths.get(args[0])), StandardCharsets.UTF_8));
        BufferedReader lines = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line; (line = lines.readLine()) != null; ) {
            try {
                System.out.println(call(plan, args[1], line.split(" ", 5)));
            } catch (StayLocal e) {
                System.out.println("!" + e.getMessage());
            }
        }
    }

    private static String call(Plan plan, String secret, String[] fields) throws StayLocal {
        int id = Integer.parseInt(fields[2]);
        String flags = fields[3];
        boolean raw = flags.contains("raw"), interrupt = flags.contains("interrupt");
        Object[] args = {fields[4]};
        Request request = raw ? null : Request.gather(plan.methods[id], Caller.class.getClassLoader(), args);
        byte[] bytes = flags.contains("large") ? new byte[32 << 20] : raw ? fields[4].getBytes(StandardCharsets.UTF_8) : request.bytes();
        if (interrupt) Thread.currentThread().interrupt();
        Link.Reply reply = Link.exchange(fields[0], null, (flags.contains("stranger") ? "another" : secret).getBytes(StandardCharsets.UTF_8),
                flags.contains("old") ? new byte[16] : plan.build, id, bytes, flags.contains("deflate"), Integer.parseInt(fields[1]));
        if (Thread.interrupted() != interrupt) return "the interrupt flag has changed";
        if (flags.contains("sizes")) return (reply.sent + reply.received - Link.OVERHEAD) + " bytes for " + reply.bytes.length;
        if (raw) return new String(reply.bytes, StandardCharsets.UTF_8);
        Call call = new Call(plan.methods[id]);
        request.apply(reply.bytes, call);
        return String.valueOf(call.thrown != null ? call.thrown : call.result);
    }
}
