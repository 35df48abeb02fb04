package state;

class Node {
    int value, other;
    long wide;
    boolean flag;
    Node next, left, right;
    int[] data;
    Object payload;

    // offloadable
    // reads: this.value
    // writes: none
    int doubled() { return 2 * value; }

    // offloadable
    // reads: this.next.left.value
    // writes: none
    int nested() { return next.left.value; }

    // offloadable
    // reads: arg1 this.wide
    // writes: this.wide
    void add(long unread, long amount) { wide += amount; }

    // offloadable
    // reads: arg0.value this.next.other
    // writes: this.next.other
    void take(Node from) { next.other += from.value; }

    // offloadable
    int height(int limit) { return limit <= 0 ? value : Math.max(left.height(limit - 2), right.height(limit - 3)) + other; }

    Node self() { return this; }

    Node getNext() { return next; }

    void setNext(Node node) { next = node; }
}
