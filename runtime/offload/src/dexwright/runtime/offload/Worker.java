package dexwright.runtime.offload;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import java.util.zip.ZipFile;

/**
 * A process of dexwright serve, which runs one call at a time. Its arguments are the folder that the server has
 * filled, and the memory limit in bytes.
 */
public final class Worker {
    private static final int WATCH_MILLIS = 10;
    private static final long STACK_BYTES = 16 << 20;

    private final File folder;
    private final long memoryLimit;
    private final Plan plan;
    private final ZipFile resources;
    private final WorkerFramework framework;
    private final WorkerMemory memory;
    private final ThreadGroup calls = new ThreadGroup("calls");

    private Worker(File folder, long memoryLimit) throws IOException {
        this.folder = folder;
        this.memoryLimit = memoryLimit;
        try (RandomAccessFile file = new RandomAccessFile(new File(folder, "plan"), "r")) {
            byte[] text = new byte[(int) file.length()];
            file.readFully(text);
            plan = Plan.parse(new String(text, StandardCharsets.UTF_8));
        }
        resources = new ZipFile(new File(folder, "resources.zip"));
        framework = new WorkerFramework(folder, resources);
        memory = new WorkerMemory();
    }

    public static void main(String[] args) throws Exception {
        Worker worker = new Worker(new File(args[0]), Long.parseLong(args[1]));
        WorkerPipe pipe = new WorkerPipe();
        List<Object> settings = settings();
        try {
            while (true) worker.serve(pipe, settings);
        } catch (OutOfMemoryError e) {
            WorkerMemory.exceeded();
        } finally {
            Runtime.getRuntime().halt(1);
        }
    }

    /** What the platform keeps for the whole process, and one call could leave for the next. */
    private static List<Object> settings() {
        return Arrays.asList(System.getProperties().clone(), Locale.getDefault(), TimeZone.getDefault().getID(), System.out, System.err);
    }

    private void serve(WorkerPipe pipe, List<Object> settings) throws IOException, InterruptedException {
        Job job = new Job(pipe.take());
        Thread thread = new Thread(calls, job, "call", STACK_BYTES);
        long allowed = memory.growth() + memoryLimit;
        thread.start();
        do {
            thread.join(WATCH_MILLIS);
            if (memory.growth() > allowed) WorkerMemory.exceeded();
        } while (thread.isAlive());
        boolean spent = job.loader == null || job.loader.askedForLibrary || calls.activeCount() > 0
                || !settings.equals(settings()) || memory.growth() > memoryLimit / 4;
        pipe.answer(job.status, spent, job.answer);
    }

    private final class Job implements Runnable {
        private final WorkerPipe.Order order;
        WorkerLoader loader;
        byte status;
        byte[] answer;

        Job(WorkerPipe.Order order) {
            this.order = order;
        }

        @Override
        public void run() {
            try {
                answer = order.kind == WorkerPipe.CALL ? call(plan.methods[order.id]) : tryLibrary();
                status = WorkerPipe.DONE;
            } catch (StayLocal e) {
                fail(WorkerPipe.FAILED, e.getMessage());
            } catch (OutOfMemoryError e) {
                WorkerMemory.exceeded();
            } catch (Throwable e) {
                // A call's message may hold the app's data.
                fail(WorkerPipe.FAILED, order.kind == WorkerPipe.CALL ? e.getClass().getName() : e.toString());
            }
            if (order.kind != WorkerPipe.CALL || loader == null) return;
            if (loader.unsureOfResource) fail(WorkerPipe.FAILED, "a resource may differ on the phone");
            if (loader.missingLibrary != null) fail(WorkerPipe.NO_LIBRARY, loader.missingLibrary);
        }

        private byte[] call(Planned method) throws Throwable {
            loader = new WorkerLoader(folder, framework, resources, method.libraries.length > 0);
            Thread.currentThread().setContextClassLoader(loader);
            framework.begin(loader);
            try {
                for (String library : method.libraries) loader.load(library);
                return Execution.run(method, loader, order.body);
            } finally {
                framework.end();
            }
        }

        private byte[] tryLibrary() throws Throwable {
            loader = new WorkerLoader(folder, framework, resources, true);
            loader.load(new String(order.body, StandardCharsets.UTF_8));
            return new byte[0];
        }

        private void fail(byte how, String reason) {
            status = how;
            answer = reason.getBytes(StandardCharsets.UTF_8);
        }
    }
}
