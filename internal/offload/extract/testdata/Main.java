import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The app. Server calls the same methods of Work in an extracted dex. */
public class Main {
    public static void main(String[] args) {
        System.out.println(Work.shapes(3) + " " + Work.tables(2) + " " + Work.platform() + " " + Work.caught(0) + " " + Work.names());
        System.out.println(Noisy.scale(2) + Work.count(new ArrayList<Item>()) + Work.unrelated(1));
        System.out.println(new Blob().area());
    }
}

class Work {
    static int shapes(int n) {
        Shape[] all = {new Square(n), new Tile(n), new Dot()};
        int sum = 0;
        for (Shape shape : all) sum += shape.doubled();
        return sum + (new Object() instanceof Blob ? 1 : 0);
    }

    static int tables(int n) {
        switch (Level.valueOf("HIGH")) {
        case HIGH: return Squares.TABLE[n] + EnumSet.allOf(Level.class).size();
        default: return -1;
        }
    }

    static String platform() {
        Set<Key> keys = new HashSet<>();
        for (int i = 0; i < 9; i++) keys.add(new Key(i % 3));
        List<Key> sorted = new ArrayList<>(keys);
        Collections.sort(sorted);
        return sorted.toString() + new Counter().next();
    }

    static int caught(int n) {
        try {
            if (n == 0) throw new Narrow();
            return 0;
        } catch (Unthrown e) {
            return 1;
        } catch (Wide e) {
            return 2;
        }
    }

    static String names() {
        class Local {}
        return new Local().getClass().getSimpleName() + Key.Part.class.getSimpleName() + new Object() {}.getClass().getSimpleName();
    }

    static int count(List<Item> items) { return items.size() + 1; }
    static int unrelated(int n) { return new Unrelated().hashCode() * n; }
}

interface Shape {
    int area();
    default int doubled() { return 2 * area(); }
}

abstract class Polygon implements Shape {
    int side;
    Tag tag;
}

class Square extends Polygon {
    Square(int side) { this.side = side; }
    public int area() { return side * side; }
    int perimeter() { return 4 * side; }
}

class Tile extends Square {
    Tile(int side) { super(side); }
}

class Dot implements Shape {
    public int area() { return 0; }
    public int doubled() { return 7; }
}

class Blob extends Square {
    Blob() { super(1); }
    public int area() { System.out.println("blob"); return 1; }
}

class Key implements Comparable<Key> {
    static class Part {}

    final int n;

    Key(int n) { this.n = n; }
    public int hashCode() { return n; }
    public boolean equals(Object o) { return o instanceof Key && ((Key) o).n == n; }
    public int compareTo(Key o) { return o.n - n; }
    public String toString() { return "k" + n; }
}

class Squares {
    static final int[] TABLE = new int[5];
    static { for (int i = 0; i < 5; i++) TABLE[i] = i * i + Offsets.FIRST[0]; }
}

class Offsets {
    static final int[] FIRST = {100};
}

class Noisy {
    static int factor = 5;
    static { System.out.println("initialised"); }
    static int scale(int n) { return n * factor; }
}

class Counter {
    int n;
    synchronized int next() { return ++n; }
}

enum Level { LOW, HIGH }
class Tag {}
class Item { Detail detail; }
class Detail {}
class Unrelated { public int hashCode() { return 1; } }
class Wide extends RuntimeException {}
class Narrow extends Wide {}
class Unthrown extends RuntimeException {}

/** Loading its library fails unless all that JNI_OnLoad asks for is there. */
class Native {
    static { System.loadLibrary("work"); }

    static native int plus(int n);
    static native int spare();
}

class Packaged {
    static int asset(int n) { return Packaged.class.getResourceAsStream("/assets/data.txt") == null ? 0 : n; }
    static void load() { System.loadLibrary("other"); }
}

class Listener {
    static void hear() { System.out.println("heard"); }
}
