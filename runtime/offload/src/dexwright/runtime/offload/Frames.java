package dexwright.runtime.offload;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/** The client's side of one connection's frames. docs/serve.md has the protocol. */
final class Frames {
    private static final int MAGIC = 0x4458574f;
    private static final byte VERSION = 1;
    private static final int NONCE = 16, TAG = 32, HELLO = 53, GREETING = 26, HEAD = 18, SHA_BLOCK = 64;
    private static final byte GO_ON = 0, OTHER_BUILD = 1, WRONG_SECRET = 2, OTHER_VERSION = 3;
    private static final byte REQUEST = 1, RESULT = 2, REFUSAL = 3;
    private static final int DEFLATED = 1, MAY_DEFLATE = 2;
    private static final int LONGEST_REASON = 300;
    private static final byte[] NOTHING = {};

    /** The bytes of a call besides its two bodies. */
    static final int OVERHEAD = HELLO + GREETING + 2 * HEAD + 6 * TAG;

    private final DataInputStream in;
    private final OutputStream out;
    private final MessageDigest sha;
    private final byte[] key;
    /** The client's, then the server's. */
    private final byte[] nonces = new byte[2 * NONCE];
    private int limit;
    private long sent, received;

    Frames(InputStream in, OutputStream out, byte[] secret) throws NoSuchAlgorithmException {
        this.in = new DataInputStream(in);
        this.out = out;
        sha = MessageDigest.getInstance("SHA-256");
        key = Arrays.copyOf(secret.length > SHA_BLOCK ? sha.digest(secret) : secret, SHA_BLOCK);
    }

    /** Returns once the server has shown that it has the secret and this build. */
    void greet(byte[] build) throws IOException, StayLocal {
        byte[] nonce = new byte[NONCE];
        new SecureRandom().nextBytes(nonce);
        byte[] hello = ByteBuffer.allocate(HELLO).putInt(MAGIC).put(VERSION).put(nonce).put(sha.digest(build)).array();
        write(hello, tag('h', hello, NOTHING));

        ByteBuffer greeting = ByteBuffer.wrap(read(GREETING));
        if (greeting.getInt() != MAGIC) throw badReply();
        byte version = greeting.get(), status = greeting.get();
        if (version != VERSION && status == OTHER_VERSION) throw new StayLocal("refused: another protocol version");
        byte[] tag = read(TAG);
        if (status == WRONG_SECRET && Arrays.equals(tag, new byte[TAG])) throw new StayLocal("refused: wrong secret");
        ByteBuffer.wrap(nonces).put(nonce);
        greeting.get(nonces, NONCE, NONCE);
        check(tag, 'g', greeting.array(), NOTHING);
        if (status == OTHER_BUILD) throw new StayLocal("refused: another build");
        if (status != GO_ON || version != VERSION) throw badReply();
        limit = greeting.getInt();
    }

    void send(int id, byte[] request, boolean compress) throws IOException, StayLocal {
        if (request.length > limit) throw new StayLocal("request too large");
        byte[] body = compress ? deflate(request) : request;
        int flags = (body != request ? DEFLATED : 0) | (compress ? MAY_DEFLATE : 0);
        byte[] head = ByteBuffer.allocate(HEAD).put(REQUEST).put((byte) flags).putLong(id).putInt(body.length).putInt(request.length).array();
        write(head, tag('q', head, NOTHING), body, tag('Q', head, body));
    }

    Link.Reply receive() throws IOException, StayLocal {
        byte[] head = read(HEAD);
        check(read(TAG), 'r', head, NOTHING);
        ByteBuffer fields = ByteBuffer.wrap(head);
        byte kind = fields.get(), flags = fields.get();
        long nanos = fields.getLong();
        int length = fields.getInt(), inflated = fields.getInt();
        if (length < 0 || length > inflated || inflated > (kind == RESULT ? limit : LONGEST_REASON)) throw badReply();
        if (flags != DEFLATED && (flags != 0 || length != inflated)) throw badReply();
        byte[] body = read(length);
        check(read(TAG), 'R', head, body);
        if (flags == DEFLATED) body = inflate(body, inflated);
        if (kind == REFUSAL) throw new StayLocal(new String(body, StandardCharsets.US_ASCII));
        if (kind != RESULT || nanos < 0) throw badReply();
        Link.Reply reply = new Link.Reply();
        reply.bytes = body;
        reply.sent = sent;
        reply.received = received;
        reply.serverNanos = nanos;
        return reply;
    }

    private void write(byte[]... parts) throws IOException {
        for (byte[] part : parts) {
            out.write(part);
            sent += part.length;
        }
        out.flush();
    }

    private byte[] read(int length) throws IOException {
        byte[] bytes = new byte[length];
        in.readFully(bytes);
        received += length;
        return bytes;
    }

    private void check(byte[] tag, char letter, byte[] fields, byte[] body) throws StayLocal {
        byte[] wanted = tag(letter, fields, body);
        int difference = 0;
        for (int i = 0; i < TAG; i++) difference |= tag[i] ^ wanted[i];
        if (difference != 0) throw badReply();
    }

    /** HMAC as in RFC 2104, since a host's ART has no javax.crypto.Mac. */
    private byte[] tag(char letter, byte[] fields, byte[] body) {
        sha.update(padded(0x36));
        sha.update((byte) letter);
        sha.update(nonces);
        sha.update(fields);
        byte[] inner = sha.digest(body);
        sha.update(padded(0x5c));
        return sha.digest(inner);
    }

    private byte[] padded(int pad) {
        byte[] block = key.clone();
        for (int i = 0; i < block.length; i++) block[i] ^= (byte) pad;
        return block;
    }

    /** Returns its argument unless it can be made shorter. */
    private static byte[] deflate(byte[] plain) {
        Deflater deflater = new Deflater();
        try {
            deflater.setInput(plain);
            deflater.finish();
            byte[] packed = new byte[plain.length];
            int length = 0;
            while (!deflater.finished() && length < packed.length) length += deflater.deflate(packed, length, packed.length - length);
            return length < packed.length ? Arrays.copyOf(packed, length) : plain;
        } finally {
            deflater.end();
        }
    }

    private static byte[] inflate(byte[] packed, int length) throws StayLocal {
        Inflater inflater = new Inflater();
        try {
            inflater.setInput(packed);
            byte[] plain = new byte[length];
            for (int done = 0, more; done < length; done += more) {
                more = inflater.inflate(plain, done, length - done);
                if (more == 0) throw badReply();
            }
            if (inflater.inflate(new byte[1]) != 0 || !inflater.finished()) throw badReply();
            return plain;
        } catch (DataFormatException e) {
            throw badReply();
        } finally {
            inflater.end();
        }
    }

    private static StayLocal badReply() {
        return new StayLocal("bad reply");
    }
}
