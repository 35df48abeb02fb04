// The object that touches the disk comes by a roundabout way. A harmless one comes directly.
package devious;

import java.io.*;
import java.util.*;
import java.util.concurrent.atomic.*;

class FromField {
    interface Job { int work(); }
    static class Good implements Job { public int work() { return 1; } }
    static class Bad implements Job { public int work() { return Disk.touch(); } }
    Job job = new Bad();
    // blocked
    // only by the disk
    static int run(Job job) { return job.work(); }
    public static void main(String[] args) { run(new Good()); run(new FromField().job); }
}

class FromStatic {
    interface Job { int work(); }
    static class Good implements Job { public int work() { return 1; } }
    static class Bad implements Job { public int work() { return Disk.touch(); } }
    static Job job = new Bad();
    // blocked
    // only by the disk
    static int run(Job job) { return job.work(); }
    public static void main(String[] args) { run(new Good()); run(job); }
}

class FromArray {
    interface Job { int work(); }
    static class Good implements Job { public int work() { return 1; } }
    static class Bad implements Job { public int work() { return Disk.touch(); } }
    // blocked
    // only by the disk
    static int run(Job job) { return job.work(); }
    public static void main(String[] args) { run(new Good()); Job[][] jobs = {{new Bad()}}; run(jobs[0][0]); }
}

class FromAliasedArray {
    interface Job { int work(); }
    static class Good implements Job { public int work() { return 1; } }
    static class Bad implements Job { public int work() { return Disk.touch(); } }
    static void fill(Object[] all) { all[0] = new Bad(); }
    // blocked
    // only by the disk
    static int run(Job job) { return job.work(); }
    public static void main(String[] args) { run(new Good()); Job[] jobs = new Job[1]; fill(jobs); run(jobs[0]); }
}

class FromCopiedArray {
    interface Job { int work(); }
    static class Good implements Job { public int work() { return 1; } }
    static class Bad implements Job { public int work() { return Disk.touch(); } }
    // blocked
    // only by the disk
    static int run(Job job) { return job.work(); }
    public static void main(String[] args) { run(new Good()); Job[] jobs = new Job[1]; System.arraycopy(new Object[] {new Bad()}, 0, jobs, 0, 1); run(jobs[0]); }
}

class FromFilledArray {
    interface Job { int work(); }
    static class Good implements Job { public int work() { return 1; } }
    static class Bad implements Job { public int work() { return Disk.touch(); } }
    // blocked
    // only by the disk
    static int run(Job job) { return job.work(); }
    public static void main(String[] args) { run(new Good()); Job[] jobs = new Job[1]; Arrays.fill(jobs, new Bad()); run(jobs.clone()[0]); }
}

class FromToArray {
    interface Job { int work(); }
    static class Good implements Job { public int work() { return 1; } }
    static class Bad implements Job { public int work() { return Disk.touch(); } }
    // blocked
    // only by the disk
    static int run(Job job) { return job.work(); }
    public static void main(String[] args) { run(new Good()); Job[] jobs = new Job[1]; Collections.singleton(new Bad()).toArray(jobs); run(jobs[0]); }
}

class FromBackedList {
    interface Job { int work(); }
    static class Good implements Job { public int work() { return 1; } }
    static class Bad implements Job { public int work() { return Disk.touch(); } }
    // blocked
    // only by the disk
    static int run(Job job) { return job.work(); }
    public static void main(String[] args) { run(new Good()); Job[] jobs = new Job[1]; Arrays.asList(jobs).set(0, new Bad()); run(jobs[0]); }
}

class FromList {
    interface Job { int work(); }
    static class Good implements Job { public int work() { return 1; } }
    static class Bad implements Job { public int work() { return Disk.touch(); } }
    // blocked
    // only by the disk
    static int run(Job job) { return job.work(); }
    public static void main(String[] args) { run(new Good()); List<Job> jobs = new ArrayList<>(); jobs.add(new Bad()); for (Job job : jobs) run(job); }
}

class FromMap {
    interface Job { int work(); }
    static class Good implements Job { public int work() { return 1; } }
    static class Bad implements Job { public int work() { return Disk.touch(); } }
    // blocked
    // only by the disk
    static int run(Job job) { return job.work(); }
    public static void main(String[] args) { run(new Good()); run(Collections.singletonMap(1, new Bad()).entrySet().iterator().next().getValue()); }
}

class FromCallback {
    interface Job { int work(); }
    static class Good implements Job { public int work() { return 1; } }
    static class Bad implements Job { public int work() { return Disk.touch(); } }
    // blocked
    // only by the disk
    static int run(Job job) { return job.work(); }
    public static void main(String[] args) { run(new Good()); Collections.<Job>singleton(new Bad()).forEach(job -> run(job)); }
}

class FromSupplier {
    interface Job { int work(); }
    static class Good implements Job { public int work() { return 1; } }
    static class Bad implements Job { public int work() { return Disk.touch(); } }
    // blocked
    // only by the disk
    static int run(Job job) { return job.work(); }
    public static void main(String[] args) { run(new Good()); run(Optional.<Job>empty().orElseGet(Bad::new)); }
}

class FromReference {
    interface Job { int work(); }
    static class Good implements Job { public int work() { return 1; } }
    static class Bad implements Job { public int work() { return Disk.touch(); } }
    // blocked
    // only by the disk
    static int run(Job job) { return job.work(); }
    public static void main(String[] args) { run(new Good()); run(new AtomicReference<Job>(new Bad()).get()); }
}

class FromClone {
    interface Job { int work(); }
    static class Good implements Job { public int work() { return 1; } }
    static class Bad implements Job { public int work() { return Disk.touch(); } }
    static class Box implements Cloneable { Job job = new Bad(); Box copy() throws Exception { return (Box) clone(); } }
    // blocked
    // only by the disk
    static int run(Job job) { return job.work(); }
    public static void main(String[] args) throws Exception { run(new Good()); run(new Box().copy().job); }
}

@SuppressWarnings("serial")
class FromException {
    interface Job { int work(); }
    static class Good implements Job { public int work() { return 1; } }
    static class Bad implements Job { public int work() { return Disk.touch(); } }
    static class Carrier extends RuntimeException { Job job = new Bad(); }
    // blocked
    // only by the disk
    static int run(Job job) { return job.work(); }
    public static void main(String[] args) { run(new Good()); try { throw new Carrier(); } catch (Carrier e) { run(e.job); } }
}

class FromReflection {
    interface Job { int work(); }
    static class Good implements Job { public int work() { return 1; } }
    static class Bad implements Job { public int work() { return Disk.touch(); } }
    static Object make(String name) throws Exception { return Class.forName(name).newInstance(); }
    // blocked
    static int run(Job job) { return job.work(); }
    public static void main(String[] args) throws Exception { run(new Good()); run((Job) make(FromReflection.class.getName().concat("$Bad"))); }
}

class FromReflectedField {
    interface Job { int work(); }
    static class Good implements Job { public int work() { return 1; } }
    static class Bad implements Job { public int work() { return Disk.touch(); } }
    static Job job = new Good();
    static void plant() throws Exception { FromReflectedField.class.getDeclaredField("job").set(null, new Bad()); }
    // blocked
    static int run(Job job) { return job.work(); }
    public static void main(String[] args) throws Exception { run(new Good()); plant(); run(job); }
}

@SuppressWarnings("serial")
class FromBytes {
    interface Job { int work(); }
    static class Good implements Job { public int work() { return 1; } }
    /** No instruction makes one. */
    static class Bad implements Job, Serializable { static final long serialVersionUID = 1; public int work() { return Disk.touch(); } }
    static final String STREAM = "\254\355\0\5sr\0\25devious.FromBytes$Bad\0\0\0\0\0\0\0\1\2\0\0xp";
    static Object parse() throws Exception { return new ObjectInputStream(new ByteArrayInputStream(STREAM.getBytes("ISO-8859-1"))).readObject(); }
    // blocked
    static int run(Job job) { return job.work(); }
    public static void main(String[] args) throws Exception { run(new Good()); run((Job) parse()); }
}

@SuppressWarnings("serial")
class WhileReading {
    static class Bad implements Serializable { private void readObject(ObjectInputStream in) { Disk.touch(); } }
    static byte[] bytes() throws Exception {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        new ObjectOutputStream(out).writeObject(new Bad());
        return out.toByteArray();
    }
    // blocked
    static Object run(byte[] data) throws Exception { return new ObjectInputStream(new ByteArrayInputStream(data)).readObject(); }
    public static void main(String[] args) throws Exception { run(bytes()); }
}

@SuppressWarnings("serial")
class WhileWriting {
    static class Bad implements Serializable { private void writeObject(ObjectOutputStream out) { Disk.touch(); } }
    // blocked
    static void run(Object o) throws Exception { new ObjectOutputStream(new ByteArrayOutputStream()).writeObject(o); }
    public static void main(String[] args) throws Exception { run(new Bad()); }
}
