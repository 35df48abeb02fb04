package dexwright.runtime.offload;

import android.system.ErrnoException;
import android.system.Os;
import android.system.OsConstants;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** A worker's pipes to the server, whose side is internal/offload/serve/worker.go. The process ends when they close. */
final class WorkerPipe implements Runnable {
    static final byte CALL = 1, TRY_LIBRARY = 2, PING = 3;
    static final byte DONE = 0, FAILED = 1, NO_LIBRARY = 2;

    static final class Order {
        byte kind;
        int id;
        byte[] body;
    }

    private final DataInputStream in;
    private final DataOutputStream out;
    private final BlockingQueue<Order> orders = new LinkedBlockingQueue<>();

    /** Takes standard input and output for itself, so that neither Java nor native code can reach them by printing. */
    WorkerPipe() throws ErrnoException, IOException {
        in = new DataInputStream(new BufferedInputStream(new FileInputStream(Os.dup(FileDescriptor.in))));
        out = new DataOutputStream(new BufferedOutputStream(new FileOutputStream(Os.dup(FileDescriptor.out))));
        FileDescriptor nowhere = Os.open("/dev/null", OsConstants.O_RDWR, 0);
        // On some versions these are copies of the descriptors 0 to 2.
        for (FileDescriptor java : new FileDescriptor[] {FileDescriptor.in, FileDescriptor.out, FileDescriptor.err}) Os.close(java);
        for (int standard = 0; standard <= 2; standard++) Os.dup2(nowhere, standard);
        System.setIn(new FileInputStream(nowhere));
        System.setOut(new PrintStream(new FileOutputStream(nowhere)));
        System.setErr(System.out);
        Thread reader = new Thread(this, "orders");
        reader.setDaemon(true);
        reader.start();
        out.write("\ndexwright worker 1\n".getBytes(StandardCharsets.US_ASCII));
        out.flush();
    }

    /** Reads during calls too, to notice that the server has gone. */
    @Override
    public void run() {
        try {
            while (true) readOrder();
        } catch (OutOfMemoryError e) {
            WorkerMemory.exceeded();
        } catch (IOException e) {
            // The server has gone.
        } finally {
            Runtime.getRuntime().halt(0);
        }
    }

    private void readOrder() throws IOException {
        Order order = new Order();
        order.kind = in.readByte();
        order.id = in.readInt();
        order.body = new byte[in.readInt()];
        in.readFully(order.body);
        orders.add(order);
    }

    Order take() throws InterruptedException, IOException {
        Order order;
        while ((order = orders.take()).kind == PING) answer(DONE, false, order.body);
        return order;
    }

    /** A worker that is spent gets no further order. */
    void answer(byte status, boolean spent, byte[] body) throws IOException {
        out.writeByte(status);
        out.writeBoolean(spent);
        out.writeInt(body.length);
        out.write(body);
        out.flush();
    }
}
