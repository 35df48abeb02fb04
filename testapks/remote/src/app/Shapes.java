package app;

/** Recursion, cycles, a long chain, and overriding. */
class Shapes {
    static final class Tree {
        Tree parent, left, right;
        final int key;
        String label;

        Tree(Tree parent, int key) {
            this.parent = parent;
            this.key = key;
        }

        Tree insert(int added) {
            if (added == key) return this;
            if (added < key) return left == null ? left = new Tree(this, added) : left.insert(added);
            return right == null ? right = new Tree(this, added) : right.insert(added);
        }

        @Override public String toString() {
            return "(" + left + " " + key + label + "^" + (parent == null ? "" : parent.key) + " " + right + ")";
        }
    }

    static final class Link {
        Link next;
        int value;
    }

    static Link reverse(Link head) {
        Link reversed = null;
        while (head != null) {
            Link next = head.next;
            head.next = reversed;
            reversed = head;
            head = next;
        }
        return reversed;
    }

    static long fibonacci(int n) {
        return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
    }

    int side = 3;

    long area(int scale) {
        long area = 0;
        for (int row = 0; row < side * scale; row++) area += side * scale;
        return area;
    }

    static final class Cube extends Shapes {
        @Override long area(int scale) {
            System.out.print("six faces: ");
            return 6 * super.area(scale);
        }
    }

    static void run() {
        Tree root = new Tree(null, 50);
        for (int key : new int[] {20, 70, 30, 20, 50}) root.insert(key).label = "#" + key;
        System.out.println(root + " " + (root.left.right.parent.parent == root));
        Link first = new Link(), last = first;
        for (int i = 1; i < 5000; i++) {
            last = last.next = new Link();
            last.value = i;
        }
        System.out.println((reverse(first) == last) + " " + last.next.value + " " + first.next);
        System.out.println(fibonacci(18));
        System.out.println(new Cube().area(2));
    }
}
