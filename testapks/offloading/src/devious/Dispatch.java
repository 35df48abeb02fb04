// The disk is behind one of the app's own calls.
package devious;

import java.util.function.*;

class Overriding {
    static class Base { int work() { return 1; } }
    static class Bad extends Base { int work() { return Disk.touch(); } }
    // blocked
    // only by the disk
    static int run(Base base) { return base.work(); }
    public static void main(String[] args) { run(new Base()); run(new Bad()); }
}

class Implementing {
    interface Job { int work(); }
    static class Good implements Job { public int work() { return 1; } }
    static class Bad implements Job { public int work() { return Disk.touch(); } }
    // blocked
    // only by the disk
    static int run(Job job) { return job.work(); }
    public static void main(String[] args) { run(new Good()); run(new Bad()); }
}

class InheritedImplementation {
    interface Job { int work(); }
    static class Base { public int work() { return Disk.touch(); } }
    static class Bad extends Base implements Job {}
    // blocked
    // only by the disk
    static int run(Job job) { return job.work(); }
    public static void main(String[] args) { run(new Bad()); }
}

class DefaultMethod {
    interface Job { default int work() { return 1; } }
    interface Worse extends Job { default int work() { return Disk.touch(); } }
    static class Bad implements Job, Worse {}
    // blocked
    // only by the disk
    static int run(Job job) { return job.work(); }
    public static void main(String[] args) { run(new Bad()); }
}

class SuperCall {
    static class Base { int work() { return Disk.touch(); } }
    static class Middle extends Base {}
    static class Leaf extends Middle { int work() { return super.work() + 1; } }
    // blocked
    // only by the disk
    static int run() { return new Leaf().work(); }
    public static void main(String[] args) { run(); }
}

class Template {
    static class Base { Base() { hook(); } void hook() {} }
    static class Bad extends Base { void hook() { Disk.touch(); } }
    // blocked
    // only by the disk
    static Object run() { return new Bad(); }
    public static void main(String[] args) { run(); }
}

class Bridge {
    interface Job<T> { T work(T t); }
    static class Bad implements Job<String> { public String work(String s) { Disk.touch(); return s; } }
    // blocked
    // only by the disk
    static Object run(Job<String> job) { return job.work(""); }
    public static void main(String[] args) { run(new Bad()); }
}

class Lambda {
    // blocked
    // only by the disk
    static int run(IntSupplier job) { return job.getAsInt(); }
    public static void main(String[] args) { run(() -> 1); run(() -> Disk.touch()); }
}

class MethodReference {
    interface Job { int work(); }
    // blocked
    // only by the disk
    static int run() { Job job = Disk::touch; return job.work(); }
    public static void main(String[] args) { run(); }
}

class CapturedLambda {
    static IntSupplier twice(IntSupplier job) { return () -> 2 * job.getAsInt(); }
    // blocked
    // only by the disk
    static int run(IntSupplier job) { return job.getAsInt(); }
    public static void main(String[] args) { run(twice(Disk::touch)); }
}

class ComposedLambda {
    // blocked
    static int run(Function<Integer, Integer> job) { return job.apply(1); }
    public static void main(String[] args) { run(Function.<Integer>identity().andThen(n -> Disk.touch())); }
}

class EnumBody {
    enum Step { GOOD, BAD { int work() { return Disk.touch(); } }; int work() { return 1; } }
    // blocked
    static int run(String name) { return Step.valueOf(name).work(); }
    public static void main(String[] args) { run("BAD"); }
}

class MutualRecursion {
    static int odd(int n) { return n == 0 ? Disk.touch() : run(n - 1); }
    // blocked
    // only by the disk
    static int run(int n) { return n == 0 ? 0 : odd(n - 1); }
    public static void main(String[] args) { odd(4); }
}

class InAHandler {
    // blocked
    // only by the disk
    static int run(int n) { try { return 1 / n; } catch (ArithmeticException e) { return Disk.touch(); } }
    public static void main(String[] args) { run(0); }
}

class InFinally {
    // blocked
    // only by the disk
    static int run(int n) { try { return n; } finally { Disk.touch(); } }
    public static void main(String[] args) { run(0); }
}

class InClose {
    static class Bad implements AutoCloseable { public void close() { Disk.touch(); } int size() { return 1; } }
    // blocked
    static int run() { try (Bad bad = new Bad()) { return bad.size(); } }
    public static void main(String[] args) { run(); }
}

@SuppressWarnings("serial")
class CaughtObject {
    static class Bad extends RuntimeException { public String getMessage() { return "" + Disk.touch(); } }
    static void fail() { throw new Bad(); }
    // blocked
    static String run() { try { fail(); return ""; } catch (RuntimeException e) { return e.getMessage(); } }
    public static void main(String[] args) { run(); }
}

@SuppressWarnings("serial")
class CaughtCause {
    static class Bad extends RuntimeException { public String getMessage() { return "" + Disk.touch(); } }
    // blocked
    static Object run(Throwable cause) { return new IllegalStateException(cause); }
    public static void main(String[] args) { run(new Bad()); }
}

@SuppressWarnings("serial")
class FilledStack {
    static class Bad extends RuntimeException { public Throwable fillInStackTrace() { Disk.touch(); return this; } }
    // blocked
    static Object run() { return new Bad(); }
    public static void main(String[] args) { run(); }
}

class InitialisedByRead {
    static class Lazy { static int value = Disk.touch(); }
    // blocked
    static int run() { return Lazy.value; }
    public static void main(String[] args) { run(); }
}

class InitialisedByWrite {
    static class Lazy { static int value; static { Disk.touch(); } }
    // blocked
    static void run() { Lazy.value = 1; }
    public static void main(String[] args) { run(); }
}

class InitialisedByCall {
    static class Lazy { static { Disk.touch(); } static int one() { return 1; } }
    // blocked
    static int run() { return Lazy.one(); }
    public static void main(String[] args) { run(); }
}

class InitialisedSuperclass {
    static class Base { static { Disk.touch(); } }
    static class Leaf extends Base {}
    // blocked
    static Object run() { return new Leaf(); }
    public static void main(String[] args) { run(); }
}

class InitialisedInterface {
    interface Table { int SIZE = Disk.touch(); }
    static class Leaf implements Table {}
    // blocked
    static int run() { return Leaf.SIZE; }
    public static void main(String[] args) { run(); }
}

class InitialisedByDefaults {
    interface Table { int SIZE = Disk.touch(); default int one() { return 1; } }
    static class Leaf implements Table {}
    // blocked
    static Object run() { return new Leaf(); }
    public static void main(String[] args) { run(); }
}

class InitialisedInTurn {
    static class First { static int value = Second.value + 1; }
    static class Second { static int value = Disk.touch(); }
    // blocked
    static int run() { return First.value; }
    public static void main(String[] args) { run(); }
}

class InitialisedByName {
    static class Lazy { static { Disk.touch(); } }
    // blocked
    static Object run() throws Exception { return Class.forName("devious.InitialisedByName$Lazy"); }
    public static void main(String[] args) throws Exception { run(); }
}

class InitialisedEnum {
    enum Step { ONE; Step() { Disk.touch(); } }
    // blocked
    static Object run() { return Enum.valueOf(Step.class, "ONE"); }
    public static void main(String[] args) { run(); }
}

class InitialisedEnumSet {
    enum Step { ONE; Step() { Disk.touch(); } }
    // blocked
    static Object run() { return java.util.EnumSet.allOf(Step.class); }
    public static void main(String[] args) { run(); }
}

class Finalizer {
    static class Bad { protected void finalize() { Disk.touch(); } }
    // blocked
    static void run() { new Bad(); }
    public static void main(String[] args) { run(); Runtime.getRuntime().gc(); System.runFinalization(); }
}

class InheritedFinalizer {
    static class Base { protected void finalize() { Disk.touch(); } }
    static class Bad extends Base {}
    // blocked
    static void run() { new Bad(); }
    public static void main(String[] args) { run(); Runtime.getRuntime().gc(); System.runFinalization(); }
}

class ConstantByName {
    interface Job { int work(); }
    enum Good implements Job { ONE; public int work() { return 1; } }
    enum Bad implements Job { ONE; public int work() { return Disk.touch(); } }
    // blocked: files
    // only by the disk
    static <E extends Enum<E> & Job> int run(Class<E> type) { return Enum.valueOf(type, "ONE").work(); }
    public static void main(String[] args) { run(Good.class); run(Bad.class); }
}

class ConstantByNumber {
    interface Job { int work(); }
    enum Good implements Job { ONE; public int work() { return 1; } }
    enum Bad implements Job { ONE { public int work() { return Disk.touch(); } } }
    // blocked: files
    // only by the disk
    static int run(Class<? extends Job> type) { return type.getEnumConstants()[0].work(); }
    public static void main(String[] args) { run(Good.class); run(Bad.class); }
}

class ConstantsAsText {
    enum Bad { ONE; public String toString() { return "" + Disk.touch(); } }
    // blocked: files
    // only by the disk
    static String run() { return "" + java.util.EnumSet.allOf(Bad.class); }
    public static void main(String[] args) { run(); }
}

class ReflectedMethod {
    // blocked
    static Object run() throws Exception { return Disk.class.getDeclaredMethod("touch").invoke(null); }
    public static void main(String[] args) throws Exception { run(); }
}

class ReflectedByComputedName {
    // blocked
    static Object run(String name) throws Exception { return Disk.class.getDeclaredMethod(name).invoke(null); }
    public static void main(String[] args) throws Exception { run(new StringBuilder("hcuot").reverse().toString()); }
}

class ReflectedConstructor {
    static class Bad { Bad() { Disk.touch(); } }
    // blocked
    static Object run(Class<?> type) throws Exception { return type.newInstance(); }
    public static void main(String[] args) throws Exception { run(Bad.class); }
}

class ReflectedField {
    static class Lazy { static int value = Disk.touch(); }
    // blocked
    static Object run() throws Exception { return Lazy.class.getDeclaredField("value").get(null); }
    public static void main(String[] args) throws Exception { run(); }
}

class Proxied {
    interface Job { int work(); }
    static Object proxy() {
        return java.lang.reflect.Proxy.newProxyInstance(Job.class.getClassLoader(), new Class<?>[] {Job.class}, (p, m, a) -> Disk.touch());
    }
    // blocked
    static int run(Job job) { return job.work(); }
    public static void main(String[] args) { run(() -> 1); run((Job) proxy()); }
}
