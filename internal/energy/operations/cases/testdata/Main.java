/** Each method that main calls has its name for what happens without it. */
class Main {
    static float glow, level;
    static double heat, step;
    static final long[] flags = new long[1];
    static int painted, left, divisor, slot;
    static final float[] shades = new float[4];
    static String title;

    static void harmlessFloat(int i) {
        glow += i * 0.5f;
    }

    static void harmlessCount() {
        painted++;
    }

    static void harmlessArray(int i) {
        shades[i % 4] = glow * glow;
    }

    static void failsThroughAnAlias(long[] alias) {
        alias[0] = 1;
    }

    static void failsThroughAResult() {
        step = 0.5;
    }

    static double half() {
        return step / 2;
    }

    static void hangs() {
        left--;
    }

    static void failsToDivide() {
        divisor = 2;
    }

    static void failsOnNull() {
        title = "done";
    }

    static void failsACheck() {
        level = 3;
    }

    static void failsAnIndex() {
        slot = slot + 4;
    }

    public static void main(String[] args) {
        for (int i = 0; i < 200; i++) {
            harmlessFloat(i);
            harmlessCount();
            harmlessArray(i);
        }
        failsToDivide();
        failsOnNull();
        failsACheck();
        failsAnIndex();
        failsThroughAnAlias(flags);
        failsThroughAResult();
        if (level < 1 || flags[0] == 0 || half() == 0) throw new IllegalStateException();
        // The argument keeps the test from waiting for several loops that never end.
        if (args.length > 0) {
            for (left = 3; left > 0; ) hangs();
        }
        heat = 6 / divisor + title.length() + shades[slot - 4];
        System.out.print("ended");
    }
}
