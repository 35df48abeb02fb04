import java.util.ArrayList;

/** The comment on a line lists the operations that it must run, and how often if not once. */
class Main {
    static class Names extends ArrayList<String> {
        private static final long serialVersionUID = 1;
    }

    interface Shape {
        double area(float scale, Object unit);
    }

    static class Square implements Shape {
        double side = 2;

        public double area(float scale, Object unit) {
            return side * scale; // FieldReference_double Convert_float_double Multi_double_double Return_double
        }
    }

    static class Unprobed {
        static void help(int n) {}
    }

    static int total;

    static float scale(float a, float b) {
        return a * b; // Multi_float_float Return_float
    }

    static void same(Object a, Object b, int n, float x) {
        if (a == b) // Equal_Object_Object BlockGoto_if
            total = 1;
        if (a == null) // Equal_Object_null BlockGoto_if
            total = 2;
        if (n == 0) // Equal_int_int BlockGoto_if
            total = 3;
        if (x < 2) // Assign_32bit_constant Less_float_float BlockGoto_if
            total = 4;
    }

    // With so many registers the probes take the top of the frame, not the bottom.
    static void wide(int n, Object a, long b, long c, long d, long e, long f, int m) {
        if (a == null) // Equal_Object_null BlockGoto_if
            total = 5;
        if (m == n) // Equal_int_int BlockGoto_if
            total = (int) (b + c + d + e + f);
    }

    static void fill(char[] to, char[] from) {
        for (int i = 0; i < 5; i++)
            to[i] = from[i]; // ArrayReference_char*5 ArrayAssign_char*5
    }

    static void calls(Shape shape, Names names, float scale, double x, int n) {
        shape.area(scale, names); // MethodInvocation_interface Parameter_float Parameter_Object
        Math.sqrt(x); // java.lang.Math.sqrt(double)
        names.size(); // java.util.ArrayList.size()
        shape.toString(); // java.lang.Object.toString()
        Unprobed.help(n); // Main$Unprobed.help(int)
        total++; // StaticReference_int Increment StaticAssign_int
    }

    static int divide(int a, int b) {
        return a / b; // Division_int_int
    }

    public static void main(String[] args) {
        scale(2, 3);
        same(args, "", 1, 3);
        wide(1, args, 1, 2, 3, 4, 5, 6);
        fill(new char[5], new char[5]);
        calls(new Square(), new Names(), 1, 2, 3);
        try {
            divide(1, 0);
        } catch (ArithmeticException expected) {
            total = 0;
        }
    }
}
