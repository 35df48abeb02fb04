package dexwright.runtime.offload;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.security.NoSuchAlgorithmException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;

/**
 * One call's exchange with the server. It runs on a thread of its own, because neither a name's look-up nor a write
 * has a time-out, and because Android forbids sockets on the main thread.
 */
final class Link implements Runnable {
    /** The bytes of a call besides its request and reply. */
    static final int OVERHEAD = Frames.OVERHEAD;

    private static final String TLS = "tls://";
    /** For each address to accept, and for the greeting. Only the reply may take longer. */
    private static final int STEP_MILLIS = 10000;

    static final class Reply {
        byte[] bytes;
        /** With the frames, and after compression. */
        long sent, received;
        long serverNanos;
    }

    private final String server;
    private final InetAddress from;
    private final byte[] secret, build, request;
    private final int id;
    private final boolean compress;

    private final CountDownLatch done = new CountDownLatch(1);
    private Reply reply;
    private String failure = "connection lost";
    private Socket socket;
    private boolean closed;

    private Link(String server, InetAddress from, byte[] secret, byte[] build, int id, byte[] request, boolean compress) {
        this.server = server;
        this.from = from;
        this.secret = secret;
        this.build = build;
        this.id = id;
        this.request = request;
        this.compress = compress;
    }

    /**
     * Returns or throws within the time-out, and leaves the thread's interrupt flag as it would be otherwise. A reason
     * that begins with "refused: " would be the same for every call of that method to that server.
     */
    static Reply exchange(String server, InetAddress fromOrNull, byte[] secret, byte[] build, int id, byte[] request,
            boolean compress, int timeoutMillis) throws StayLocal {
        long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(timeoutMillis);
        Link link = new Link(server, fromOrNull, secret, build, id, request, compress);
        try {
            Thread thread = new Thread(link, "dexwright-link");
            thread.setDaemon(true);
            thread.start();
            if (!link.await(deadline)) throw new StayLocal("time-out");
        } catch (OutOfMemoryError e) {
            throw new StayLocal("out of memory");
        } finally {
            link.close();
        }
        if (link.reply == null) throw new StayLocal(link.failure);
        return link.reply;
    }

    private boolean await(long deadline) {
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    return done.await(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
        } finally {
            if (interrupted) Thread.currentThread().interrupt();
        }
    }

    @Override
    public void run() {
        try {
            reply = talk();
        } catch (StayLocal e) {
            failure = e.getMessage();
        } catch (SocketTimeoutException e) {
            failure = "time-out";
        } catch (OutOfMemoryError e) {
            failure = "out of memory";
        } catch (Throwable e) {
            // The first value of failure stands. Whatever left this thread would end the app.
        } finally {
            done.countDown();
        }
    }

    private Reply talk() throws IOException, NoSuchAlgorithmException, StayLocal {
        boolean tls = server.startsWith(TLS);
        InetSocketAddress address = parse(tls ? server.substring(TLS.length()) : server);
        Socket plain = connect(address);
        plain.setTcpNoDelay(true);
        plain.setSoTimeout(STEP_MILLIS);
        try (Socket open = tls ? secure(plain, address) : plain) {
            Frames frames = new Frames(new BufferedInputStream(open.getInputStream()), new BufferedOutputStream(open.getOutputStream()), secret);
            frames.greet(build);
            open.setSoTimeout(0);
            frames.send(id, request, compress);
            return frames.receive();
        }
    }

    private static InetSocketAddress parse(String address) throws StayLocal {
        int colon = address.lastIndexOf(':');
        String host = address.substring(0, Math.max(colon, 0));
        if (host.startsWith("[") && host.endsWith("]")) host = host.substring(1, host.length() - 1);
        try {
            if (!host.isEmpty()) return InetSocketAddress.createUnresolved(host, Integer.parseInt(address.substring(colon + 1)));
        } catch (IllegalArgumentException e) {
            // The port is no number, or out of range.
        }
        throw new StayLocal("bad server address");
    }

    private Socket connect(InetSocketAddress address) throws StayLocal {
        InetAddress[] candidates;
        try {
            candidates = InetAddress.getAllByName(address.getHostString());
        } catch (IOException | SecurityException e) {
            throw new StayLocal("no server");
        }
        for (InetAddress to : candidates) {
            Socket attempt = renew();
            try {
                if (from != null && !to.isLoopbackAddress() && from instanceof Inet4Address == to instanceof Inet4Address) {
                    attempt.bind(new InetSocketAddress(from, 0));
                }
                attempt.connect(new InetSocketAddress(to, address.getPort()), STEP_MILLIS);
                return attempt;
            } catch (IOException | SecurityException e) {
                // The next address may do.
            }
        }
        throw new StayLocal("no server");
    }

    private static Socket secure(Socket plain, InetSocketAddress address) throws StayLocal {
        String host = address.getHostString();
        try {
            SSLSocket tls = (SSLSocket) ((SSLSocketFactory) SSLSocketFactory.getDefault()).createSocket(plain, host, address.getPort(), true);
            // Older Androids lack the parameter, and the JDK's default verifier refuses every name.
            boolean android = "Dalvik".equals(System.getProperty("java.vm.name"));
            if (!android) {
                SSLParameters parameters = tls.getSSLParameters();
                parameters.setEndpointIdentificationAlgorithm("HTTPS");
                tls.setSSLParameters(parameters);
            }
            tls.startHandshake();
            if (!android || HttpsURLConnection.getDefaultHostnameVerifier().verify(host, tls.getSession())) return tls;
        } catch (IOException | RuntimeException e) {
            // The platform's words would be too many and too varied for a reason.
        }
        throw new StayLocal("TLS failed");
    }

    /** Replaces the socket, unless the caller has given up. */
    private synchronized Socket renew() throws StayLocal {
        if (closed) throw new StayLocal("time-out");
        closeSocket();
        socket = new Socket(Proxy.NO_PROXY);
        return socket;
    }

    /** Ends any read or write that is blocked. */
    private synchronized void close() {
        closed = true;
        closeSocket();
    }

    private void closeSocket() {
        try {
            if (socket != null) socket.close();
        } catch (IOException e) {
            // Nothing more will be read from it.
        }
    }
}
