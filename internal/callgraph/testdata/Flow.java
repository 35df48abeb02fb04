import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

interface Shape { int area(); }
class Square implements Shape { public int area() { return 1; } }
class Circle implements Shape { public int area() { return 2; } }
class Listed implements Shape { public int area() { return 3; } }
class Copied implements Shape { public int area() { return 4; } }
class Idle implements Shape {
    public int area() { return 5; } // dead; rta live
}
class Never implements Shape {
    public int area() { return 6; } // dead; rta dead; cha live
}

class Box implements Cloneable {
    Shape inside;

    Box copy() throws CloneNotSupportedException { return (Box) clone(); }
}

class Failure extends RuntimeException {
    int code() { return 1; }
}
class WorseFailure extends Failure {
    @Override int code() { return 2; }
}

class Job implements Runnable, Comparable<Job> {
    public void run() {} // live
    public int compareTo(Job other) { return 0; } // live
    @Override public String toString() { return "job"; }
    void unused() {} // dead; cha dead
}
class Kept implements Runnable {
    public void run() {} // dead; rta live
}
class Key {
    @Override public int hashCode() { return 1; }
    @Override public boolean equals(Object other) { return true; }
}
class Ones extends InputStream {
    @Override public int read() { return 1; }
}
class Mortal {
    @Override protected void finalize() {} // live
}

interface Greeter {
    Object TOKEN = new Object();
    default int greet() { return 1; }
}
interface Silent {
    Object TOKEN = new Object(); // dead
}
class Parent {
    static int early = Main.one();
}
class Child extends Parent implements Greeter, Silent {
    static int late = Main.one();

    static int sum() {
        return early + late; // initialise: none
    }
}
class Heir extends Parent {
    static int never = Main.one(); // dead
}

class Main {
    static int one() { return 1; }

    static void variables(boolean flag) throws CloneNotSupportedException {
        Shape shape = new Square();
        shape.area(); // virtual: Square.area; rta virtual: Square.area Circle.area Listed.area Copied.area Idle.area
        shape = new Circle();
        shape.area(); // virtual: Circle.area; cha virtual: Square.area Circle.area Listed.area Copied.area Idle.area Never.area
        if (flag) shape = new Square();
        shape.area(); // virtual: Circle.area Square.area
        new Idle();

        Box box = new Box();
        box.inside = new Circle();
        box = box.copy();
        box.inside.area(); // virtual: Circle.area

        Shape checked = Objects.requireNonNull(new Square()); // callback: none
        checked.area(); // virtual: Square.area

        Object either = flag ? new Square() : new Circle();
        if (either instanceof Circle) {
            Shape narrowed = (Circle) either;
            narrowed.area(); // virtual: Circle.area
        }
    }

    static void loopsAndHandlers() {
        Shape shape = new Square();
        for (int i = 0; i < 2; i++) {
            shape.area(); // virtual: Square.area Circle.area
            shape = new Circle();
        }
        Shape before = new Square();
        try {
            fail();
            before = new Circle();
            fail();
        } catch (Failure caught) {
            before.area(); // virtual: Square.area Circle.area
            caught.code(); // virtual: WorseFailure.code
        }
    }

    static void fail() { throw new WorseFailure(); }

    static void containers() {
        Shape[] squares = {new Square()};
        Shape[][] circles = {{new Circle()}};
        squares[0].area(); // virtual: Square.area
        circles[0][0].area(); // virtual: Circle.area
        Shape[] clone = squares.clone();
        clone[0].area(); // virtual: Square.area

        List<Shape> list = new ArrayList<>();
        list.add(new Listed()); // virtual: ArrayList.add
        Shape listed = list.get(0);
        listed.area(); // virtual: Listed.area Copied.area

        Shape[] target = new Shape[1];
        System.arraycopy(new Shape[] {new Copied()}, 0, target, 0, 1);
        target[0].area(); // virtual: Listed.area Copied.area
    }

    static void platform() throws IOException, InterruptedException {
        InputStream in = new ByteArrayInputStream(new byte[1]);
        in.read(); // virtual: ByteArrayInputStream.read; callback: none
        System.in.available(); // virtual: InputStream.available
        in = new Ones();
        in.read(new byte[1]); // virtual: InputStream.read; callback: Ones.read

        Job job = new Job();
        Thread thread = new Thread(job); // callback: Job.run Job.toString
        thread.start();
        thread.join();
        String.valueOf(job); // callback: Job.toString
        String.format("%s", job); // callback: Job.toString
        Collections.sort(Arrays.asList(job, job));
        new HashSet<Key>().add(new Key()); // callback: Key.hashCode Key.equals
        new Kept();
        new Mortal(); // callback: Mortal.finalize
    }

    static void lambdas() throws Exception {
        ExecutorService pool = Executors.newSingleThreadExecutor();
        pool.submit(Main::inPool).get();
        pool.shutdown();
        Runnable unused = Main::neverCalled;
    }

    static void inPool() {} // live

    static void neverCalled() {} // dead; rta live

    static void initialisers() {
        int early = Heir.early; // initialise: Parent.<clinit>
        Child.sum(); // initialise: Child.<clinit> Parent.<clinit> Greeter.<clinit>
        new Child().greet(); // virtual: Greeter.greet
    }

    static void unreachable(Shape shape, Key key) {
        shape.area(); // dead; virtual: Square.area Circle.area Listed.area Copied.area Idle.area Never.area
        shape = new Never();
        shape.area(); // virtual: Never.area
        String.valueOf(key); // callback: Key.hashCode Key.equals
        String.format("%s", key); // callback: Key.hashCode Key.equals
    }

    public static void main(String[] args) throws Exception {
        variables(args.length == 0); // entry: main method
        loopsAndHandlers();
        containers();
        platform();
        lambdas();
        initialisers();
    }
}
