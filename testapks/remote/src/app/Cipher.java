package app;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.*;
import java.util.Arrays;

/** XTEA in counter mode. */
final class Cipher {
    private static final int DELTA = 0x9e3779b9;
    private final int[] key = new int[4];
    private long counter;

    Cipher(byte[] secret) {
        ByteBuffer.wrap(secret).asIntBuffer().get(key);
    }

    static byte[] stretch(String password, int rounds) {
        try {
            MessageDigest sha = MessageDigest.getInstance("SHA-256");
            byte[] digest = password.getBytes(StandardCharsets.UTF_8);
            for (int i = 0; i < rounds; i++) digest = sha.digest(digest);
            return digest;
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    private long nextBlock() {
        int left = (int) (counter >>> 32), right = (int) counter++;
        for (int round = 0, sum = 0; round < 32; round++) {
            left += (right << 4 ^ right >>> 5) + right ^ sum + key[sum & 3];
            sum += DELTA;
            right += (left << 4 ^ left >>> 5) + left ^ sum + key[sum >>> 11 & 3];
        }
        return (long) left << 32 | right & 0xffffffffL;
    }

    /** Input and output may be the same array. */
    void process(byte[] input, byte[] output) {
        long block = 0;
        for (int i = 0; i < input.length; i++, block >>>= 8) {
            if (i % 8 == 0) block = nextBlock();
            output[i] = (byte) (input[i] ^ block);
        }
    }

    static void run() {
        byte[] secret = stretch("correct horse", 100), plain = Archive.text(200).getBytes(StandardCharsets.UTF_8);
        byte[] data = new byte[plain.length];
        Cipher sender = new Cipher(secret), receiver = new Cipher(secret);
        for (int message = 0; message < 2; message++) {
            sender.process(plain, data);
            System.out.print(Arrays.hashCode(data) + " " + sender.counter + " ");
            receiver.process(data, data);
            System.out.println(Arrays.equals(data, plain));
        }
    }
}
