package paper;

/** FREEME's Figures 4.3 and 4.4: g uses the camera, which cuts the chain into those under b and under d. */
@SuppressWarnings("deprecation")
class Chains {
    // blocked
    public static void main(String[] args) {
        System.exit(a(args.length));
    }

    // blocked: hardware
    // chain: ->c( ->g( Landroid/hardware/Camera;->open(
    static int a(int n) {
        return b(n) + c(n) + d(n);
    }

    // offloadable
    // root
    static int b(int n) {
        int sum = 0;
        for (int i = 0; i < n; i++) sum += e(i) * f(i);
        return sum;
    }

    // blocked: hardware
    // chain: ->g( Landroid/hardware/Camera;->open(
    static int c(int n) {
        int sum = 0;
        for (int i = 0; i < n; i++) sum += g(i);
        return sum;
    }

    // offloadable
    // root
    static int d(int n) {
        int product = 1;
        for (int i = 1; i < n; i++) product = product * h(i) % 1000003;
        return product;
    }

    // offloadable
    static int e(int n) {
        int steps = 0;
        for (; n > 1; steps++) n = n % 2 == 0 ? n / 2 : 3 * n + 1;
        return steps;
    }

    // offloadable
    static int f(int n) {
        return n < 2 ? n : f(n - 1) + f(n - 2);
    }

    // blocked: hardware
    // chain: Landroid/hardware/Camera;->open(
    static int g(int n) {
        return android.hardware.Camera.open(n) == null ? c(n - 1) : 1;
    }

    // offloadable
    static int h(int n) {
        int root = 0;
        while (root * root < n) root++;
        return root;
    }
}
