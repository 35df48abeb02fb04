package state;

import java.util.*;

/** The classes and statics that the judged methods work on. */
class Types {
    static final int[] PRIMES = {2, 3, 5, 7, 11, 13, 17, 19};
    static final int[] SQUARES = squares(), EVENS = {0, 2, 4};
    static final Map<String, Integer> NUMERALS = new HashMap<>();
    static final Node NIL = new Node();

    /** These are final, and only their content changes. */
    static final int[] COUNTS = new int[4], LEAKED = {1, 2, 3, 4};
    static final Deque<String> LOG = new ArrayDeque<>();
    static final Link CONFIG = new Link();

    static int level, total;
    static Node head;

    static {
        NUMERALS.put("w1", 1);
        NUMERALS.put("w2", 5);
    }

    static int[] squares() {
        int[] table = new int[8];
        for (int i = 0; i < table.length; i++) table[i] = i * i;
        return table;
    }

    static int[] leak() { return LEAKED; }

    /** Its final field depends on when it is initialised. */
    static class Late {
        static final int LEVEL = level;
    }

    static class Link {
        int value, unread;
        Link next;
    }

    static class Tree {
        int key, size;
        Tree low, high;
    }

    enum Colour {
        RED(3), GREEN(5), BLUE(7) {
            @Override int shade(int n) { return n - uses; }
        };

        final int weight;
        int uses;

        Colour(int weight) { this.weight = weight; }

        int shade(int n) { return n * weight; }
    }

    interface Sized {
        int size();

        default int twice() { return 2 * size(); }
    }

    abstract static class Shape implements Sized {
        int scale, id;

        void grow() { scale++; }
    }

    static class Square extends Shape {
        int side;

        @Override public int size() { return scale * side * side; }
    }

    static class Oblong extends Square {
        /** It hides the one in Shape. */
        int id;
        int length;

        @Override public int size() { return super.size() + length + id; }

        @Override void grow() { length += ((Shape) this).id; }
    }

    static class Group extends Shape {
        Shape first, second;

        @Override public int size() { return first.size() + second.size(); }

        @Override void grow() { first.grow(); }
    }

    /** The platform calls its methods. */
    static class Key implements Comparable<Key>, Cloneable {
        int rank, hashed;
        String name;

        @Override public int compareTo(Key other) { return rank - other.rank; }

        @Override public boolean equals(Object o) { return o instanceof Key && ((Key) o).rank == rank; }

        @Override public int hashCode() { hashed++; return rank; }

        @Override public String toString() { return name + level; }

        Key copy() throws CloneNotSupportedException { return (Key) clone(); }
    }

    /** It has state of its own, and the platform's. */
    @SuppressWarnings("serial")
    static class Tally extends ArrayList<Integer> {
        int added;

        @Override public boolean add(Integer n) { added++; return super.add(n); }
    }

    @SuppressWarnings("serial")
    static class Failure extends Exception {
        final Node at;

        Failure(Node at) { this.at = at; }
    }
}
