package app;

import java.util.*;

/** Native image filters. The server has a build of libfilters, and none of libeffects. */
final class Filters {
    static {
        System.loadLibrary("filters");
    }

    static final class Effects {
        static {
            System.loadLibrary("effects");
        }

        static native void invert(int[] pixels);
    }

    final int width = 32;
    int[] pixels = new int[width * 24];

    static native void blur(int[] from, int[] to, int width);

    /** Carries its rounding error from one call to the next, in a global. */
    static native void dither(int[] pixels);

    void soften(int passes) {
        for (int i = 0; i < passes; i++) {
            int[] blurred = new int[pixels.length];
            blur(pixels, blurred, width);
            pixels = blurred;
        }
    }

    void posterize() {
        dither(pixels);
    }

    void negative() {
        Effects.invert(pixels);
    }

    static void run() {
        Filters image = new Filters();
        Random random = new Random(2);
        for (int i = 0; i < image.pixels.length; i++) image.pixels[i] = random.nextInt(256);
        for (int i = 0; i < 2; i++) {
            image.soften(2);
            System.out.print(Arrays.hashCode(image.pixels) + " ");
            image.negative();
            System.out.print(Arrays.hashCode(image.pixels) + " ");
            image.posterize();
            System.out.println(Arrays.hashCode(image.pixels));
        }
    }
}
