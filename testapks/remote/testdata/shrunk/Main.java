/** R8 drops this enum's array of values, and gives each constant's field the type of its body. */
public final class Main {
    enum Op {
        ADD {
            @Override
            int apply(int n) {
                return n + ++uses;
            }
        },
        MULTIPLY {
            @Override
            int apply(int n) {
                return n * ++uses;
            }
        };

        int uses;

        abstract int apply(int n);
    }

    static int twice(Op op, int n) {
        return op.apply(op.apply(n));
    }

    public static void main(String[] args) {
        System.out.println(twice(Op.ADD, 1) + " " + twice(Op.MULTIPLY, 2) + " " + Op.ADD.uses);
    }
}
