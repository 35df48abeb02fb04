// The method is handed a stream, and a file is behind it.
package devious;

import java.io.*;
import java.nio.*;
import java.nio.channels.*;
import java.util.*;
import java.util.zip.*;

class PassedOutput {
    // blocked
    static void run(OutputStream out) throws IOException { out.write(1); }
    public static void main(String[] args) throws Exception { run(new ByteArrayOutputStream()); run(new FileOutputStream("touched")); }
}

class PassedInput {
    static InputStream open() throws IOException { new FileOutputStream("touched").close(); return new FileInputStream("touched"); }
    // blocked
    static int run(InputStream in) throws IOException { return in.read(); }
    public static void main(String[] args) throws Exception { run(new ByteArrayInputStream(new byte[1])); run(open()); }
}

class WrappedOutside {
    // blocked
    static void run(DataOutputStream out) throws IOException { out.writeInt(1); }
    public static void main(String[] args) throws Exception { run(new DataOutputStream(new FileOutputStream("touched"))); }
}

class WrappedInside {
    static InputStream open() throws IOException { new FileOutputStream("touched").close(); return new FileInputStream("touched"); }
    // blocked
    static String run(InputStream in) throws IOException { return new BufferedReader(new InputStreamReader(in, "UTF-8")).readLine(); }
    public static void main(String[] args) throws Exception { run(open()); }
}

class ReadByAConstructor {
    // blocked
    static Object run(OutputStream out) throws IOException { return new GZIPOutputStream(out); }
    public static void main(String[] args) throws Exception { run(new FileOutputStream("touched")); }
}

class StreamInAField {
    OutputStream out;
    StreamInAField() throws IOException { out = new FileOutputStream("touched"); }
    // blocked
    static void run(StreamInAField log) throws IOException { log.out.write(1); }
    public static void main(String[] args) throws Exception { run(new StreamInAField()); }
}

class StreamInAList {
    // blocked
    static void run(List<OutputStream> all) throws IOException { all.get(0).write(1); }
    public static void main(String[] args) throws Exception { run(Arrays.asList(new FileOutputStream("touched"))); }
}

class StreamFromThePlatform {
    // blocked
    static void run(OutputStream out) throws IOException { out.write(1); }
    public static void main(String[] args) throws Exception { run(new ByteArrayOutputStream()); run(java.nio.file.Files.newOutputStream(new File("touched").toPath())); }
}

class OwnFileStream {
    static class Log extends FileOutputStream { Log() throws IOException { super("touched"); } }
    // blocked
    static void run(Log log) throws IOException { log.write(1); }
    public static void main(String[] args) throws Exception { run(new Log()); }
}

class OwnFilter {
    static class Log extends FilterOutputStream { Log(OutputStream out) { super(out); } }
    // blocked
    static void run(Log log) throws IOException { log.write(1); }
    public static void main(String[] args) throws Exception { run(new Log(new FileOutputStream("touched"))); }
}

class Redirected {
    static class Log extends FilterOutputStream {
        Log() { super(null); }
        Log to(OutputStream next) { out = next; return this; }
    }
    // blocked: files
    static void run(OutputStream out) throws IOException { new Log().to(out).write(1); }
    public static void main(String[] args) throws Exception { run(new FileOutputStream("touched")); }
}

class OwnStream {
    static class Bad extends OutputStream { public void write(int b) { Disk.touch(); } }
    // blocked
    static void run(OutputStream out) throws IOException { out.write(new byte[1]); }
    public static void main(String[] args) throws Exception { run(new Bad()); }
}

class CopiedTo {
    // blocked
    static void run(ByteArrayOutputStream data, OutputStream out) throws IOException { data.writeTo(out); }
    public static void main(String[] args) throws Exception { run(new ByteArrayOutputStream(), new FileOutputStream("touched")); }
}

class AsAppendable {
    // blocked
    static void run(Appendable out) throws IOException { out.append("a"); }
    public static void main(String[] args) throws Exception { run(new StringBuilder()); run(new FileWriter("touched")); }
}

class AsCloseable {
    // blocked
    static void run(Closeable c) throws IOException { c.close(); }
    public static void main(String[] args) throws Exception { run(new StringReader("")); run(new FileOutputStream("touched")); }
}

class AsDataOutput {
    // blocked
    static void run(DataOutput out) throws IOException { out.writeInt(1); }
    public static void main(String[] args) throws Exception { run(new RandomAccessFile("touched", "rw")); }
}

class AsPrinter {
    // blocked
    static void run(PrintWriter out) throws IOException { out.println(1); }
    public static void main(String[] args) throws Exception { run(new PrintWriter(new StringWriter())); run(new PrintWriter("touched")); }
}

class AsFormatter {
    // blocked
    static void run(Formatter out) throws IOException { out.format("a"); }
    public static void main(String[] args) throws Exception { run(new Formatter("touched")); }
}

class AsScanner {
    static InputStream open() throws IOException { new FileOutputStream("touched").close(); return new FileInputStream("touched"); }
    // blocked
    static boolean run(Scanner in) { return in.hasNext(); }
    public static void main(String[] args) throws Exception { run(new Scanner(open())); }
}

class AsIterator {
    static InputStream open() throws IOException { new FileOutputStream("touched").close(); return new FileInputStream("touched"); }
    // blocked
    static boolean run(Iterator<String> in) { return in.hasNext(); }
    public static void main(String[] args) throws Exception { run(Arrays.asList("").iterator()); run(new Scanner(open())); }
}

class AsLines {
    static InputStream open() throws IOException { new FileOutputStream("touched").close(); return new FileInputStream("touched"); }
    // blocked
    static long run(java.util.stream.Stream<String> lines) { return lines.count(); }
    public static void main(String[] args) throws Exception { run(new BufferedReader(new InputStreamReader(open())).lines()); }
}

class AsProperties {
    static InputStream open() throws IOException { new FileOutputStream("touched").close(); return new FileInputStream("touched"); }
    // blocked
    static void run(InputStream in) throws IOException { new Properties().load(in); }
    public static void main(String[] args) throws Exception { run(open()); }
}

class AsChannel {
    // blocked
    static int run(WritableByteChannel out) throws IOException { return out.write(ByteBuffer.allocate(1)); }
    public static void main(String[] args) throws Exception { run(new FileOutputStream("touched").getChannel()); }
}

class AsMappedBuffer {
    static FileChannel open() throws IOException { return new RandomAccessFile("touched", "rw").getChannel(); }
    // blocked
    static void run(ByteBuffer buffer) { buffer.put((byte) 1); }
    public static void main(String[] args) throws Exception { run(ByteBuffer.allocate(1)); run(open().map(FileChannel.MapMode.READ_WRITE, 0, 1)); }
}
