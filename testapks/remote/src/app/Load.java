package app;

import dalvik.system.VMDebug;
import java.io.*;
import java.util.Random;

/** For each line of input, which has the calls, the rounds and the bytes, prints the wall and CPU nanoseconds of one such call. */
final class Load {
    static long digest(byte[] data, int rounds) {
        long hash = 0;
        for (int i = 0; i < rounds; i++) hash = hash * 31 + data[i % data.length];
        return hash;
    }

    static void run() throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        for (String line; (line = in.readLine()) != null; ) {
            String[] words = line.split(" ");
            int calls = Integer.parseInt(words[0]), rounds = Integer.parseInt(words[1]);
            byte[] data = new byte[Integer.parseInt(words[2])];
            new Random(1).nextBytes(data);
            long wall = System.nanoTime(), cpu = VMDebug.threadCpuTimeNanos();
            for (int i = 0; i < calls; i++) digest(data, rounds);
            System.out.println((System.nanoTime() - wall) / calls + " " + (VMDebug.threadCpuTimeNanos() - cpu) / calls);
        }
    }
}
