import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/**
 * A game's loop without a screen, for the model of operations: like the engine in the paper, it goes on whatever is
 * left undrawn. Its parts differ on purpose in what an instruction costs. The argument is the number of frames.
 */
class Main {
    static final int SIZE = 64;

    static final class Vector {
        float x, y;

        Vector(float x, float y) {
            this.x = x;
            this.y = y;
        }

        void addScaled(Vector other, float scale) {
            x += other.x * scale;
            y += other.y * scale;
        }
    }

    interface Behaviour {
        void act(Sprite sprite, float time);
    }

    static final class Orbit implements Behaviour {
        public void act(Sprite sprite, float time) {
            sprite.speed.x = (float) Math.cos(time + sprite.id);
            sprite.speed.y = (float) Math.sin(time + sprite.id);
        }
    }

    static final class Fall implements Behaviour {
        public void act(Sprite sprite, float time) {
            sprite.speed.addScaled(new Vector(0, 9.8f), 0.016f);
        }
    }

    static final class Sprite {
        final int id;
        final Vector place, speed = new Vector(1, 1);
        final Behaviour behaviour;
        float glow;
        int hits;

        Sprite(int id, Random random) {
            this.id = id;
            place = new Vector(SIZE * random.nextFloat(), SIZE * random.nextFloat());
            behaviour = id % 2 == 0 ? new Orbit() : new Fall();
        }

        void bounce() {
            if (place.y > SIZE) speed.y = -Math.abs(speed.y);
        }
    }

    final List<Sprite> sprites = new ArrayList<>();
    final float[] water = new float[SIZE * SIZE], light = new float[SIZE * SIZE], depths = new float[400];
    final byte[] pixels = new byte[SIZE * SIZE];
    final short[] sound = new short[2048];
    final double[] camera = new double[16 * 16], turn = new double[16 * 16], view = new double[16 * 16];
    final FloatBuffer vertices = FloatBuffer.allocate(1024);
    final Map<Integer, Sprite> byId = new HashMap<>();
    final StringBuilder caption = new StringBuilder();
    long checksum;
    double score;

    Main() {
        Random random = new Random(1);
        for (int i = 0; i < 400; i++) {
            sprites.add(new Sprite(i, random));
            byId.put(i, sprites.get(i));
        }
        for (int i = 0; i < water.length; i++) water[i] = random.nextFloat();
        for (int i = 0; i < turn.length; i++) turn[i] = camera[i] = random.nextGaussian();
    }

    void move(float time) {
        for (Sprite sprite : sprites) {
            sprite.behaviour.act(sprite, time);
            sprite.place.addScaled(sprite.speed, 0.016f);
            sprite.bounce();
        }
    }

    void collide() {
        Sprite[] near = sprites.toArray(new Sprite[0]);
        for (int i = 0; i < 100; i++) {
            for (int j = 0; j < i; j++) touch(near[i], near[j]);
        }
    }

    static void touch(Sprite a, Sprite b) {
        float dx = a.place.x - b.place.x, dy = a.place.y - b.place.y;
        if (dx * dx + dy * dy < 900) {
            a.hits++;
            b.glow += 1 / (1 + dx * dx);
        }
    }

    void ripple() {
        for (int i = SIZE; i < water.length - SIZE; i++) {
            water[i] = 0.2f * (water[i] + water[i - 1] + water[i + 1] + water[i - SIZE] + water[i + SIZE]);
        }
    }

    void shine() {
        for (int y = 0; y < SIZE; y += 2) {
            for (int x = 0; x < SIZE; x++) light[y * SIZE + x] = (float) (1 / Math.sqrt(1 + x * x + y * y));
        }
    }

    void paint(int frame) {
        for (int y = 0; y < SIZE; y++) {
            for (int x = 0; x < SIZE; x++) pixels[y * SIZE + x] = (byte) ((x ^ y) * frame >> 2 & 0x7f | (x + y) / (frame + 1));
        }
    }

    void mix(int frame) {
        for (int voice = 1; voice < 3; voice++) {
            for (int i = 0; i < sound.length; i++) sound[i] += (short) (i * voice % (frame + 50) * 100 - 2500);
        }
    }

    void aim() {
        for (int row = 0; row < 16; row++) {
            for (int column = 0; column < 16; column++) {
                double sum = 0;
                for (int k = 0; k < 16; k++) sum += camera[row * 16 + k] * turn[k * 16 + column];
                view[row * 16 + column] = sum;
            }
        }
    }

    void upload() {
        for (int i = 0; i < sprites.size(); i++) {
            Vector place = sprites.get(i).place;
            vertices.put(2 * i, place.x);
            vertices.put(2 * i + 1, place.y);
        }
    }

    void sortByDepth() {
        for (int i = 0; i < depths.length; i++) depths[i] = i * 7919 % 401;
        Arrays.sort(depths);
    }

    void label(int frame) {
        for (int i = 0; i < 60; i++) {
            caption.setLength(0);
            caption.append("sprite ");
            caption.append(1000 + frame + i);
        }
    }

    void tally() {
        for (int i = 0; i < 400; i++) score += byId.get(i).glow;
    }

    void sync() {
        for (int i = 0; i < pixels.length; i++) checksum = (checksum ^ pixels[i]) * 0x100000001b3L + (checksum >>> 29);
    }

    void grow(int depth, float length) {
        score += length;
        if (depth == 0) return;
        grow(depth - 1, length * 0.7f);
        grow(depth - 1, length * 0.6f);
    }

    void spark() {
        Vector wind = new Vector(0, 0);
        for (int i = 0; i < 1000; i++) wind.addScaled(new Vector(i, -i), 0.001f);
        score += wind.x;
    }

    public static void main(String[] args) {
        Main scene = new Main();
        int frames = args.length > 0 ? Integer.parseInt(args[0]) : 1;
        for (int frame = 0; frame < frames; frame++) {
            scene.move(frame * 0.016f);
            scene.collide();
            scene.ripple();
            scene.shine();
            scene.paint(frame);
            scene.mix(frame);
            scene.aim();
            scene.upload();
            scene.sortByDepth();
            scene.label(frame);
            scene.tally();
            scene.sync();
            scene.grow(11, 1);
            scene.spark();
        }
        System.out.println(scene.checksum + " " + scene.score);
    }
}
