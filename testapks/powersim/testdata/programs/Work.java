import java.util.Random;

/** Loops that each lean on other opcodes. The bias sets how often each takes its branch. */
class Work implements Runnable {
    /** The kinds of work, each as often as it is to be picked. */
    static final int[] KINDS = {0, 0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 4, 4, 5, 5, 6, 7, 8, 9, 10, 11};

    static int hits, misses, total;

    final int[] ints = new int[8192];
    final byte[] bytes = new byte[65536];
    final double[] doubles = new double[1030];
    final char[] text = new char[1024];
    Body ring = new Body();
    int kind, size, bias;
    long sum;

    Work() {
        Random random = new Random(7);
        for (int i = 0; i < ints.length; i++) ints[i] = random.nextInt();
        for (int i = 0; i < doubles.length; i++) doubles[i] = random.nextDouble();
        for (int i = 0; i < text.length; i++) text[i] = (char) (32 + random.nextInt(90));
        ring.next = new Body();
        ring.next.next = ring;
    }

    void pick(Random random, int work) {
        kind = KINDS[random.nextInt(KINDS.length)];
        size = work / 8 + random.nextInt(2 * work);
        bias = random.nextInt(256);
    }

    public void run() {
        switch (kind) {
            case 0: sum += hash(size); break;
            case 1: sum += filter(size); break;
            case 2: sum += move(size); break;
            case 3: sum += generate(size); break;
            case 4: sum += divide(size); break;
            case 5: sum += shuffle(size); break;
            case 6: sum += count(size); break;
            case 7: sum += allocate(size); break;
            case 8: sum += call(size / 4); break;
            case 9: sum += interpret(size); break;
            case 10: sum += fold(size); break;
            default: sum += spin(size);
        }
    }

    int hash(int n) {
        int a = 1, b = 2, c = 3;
        for (int i = 0; i < n; i++) {
            a = (a << 5 | a >>> 27) + (b & c | ~b & i) + (a ^ b ^ c) + (b << 30 | b >>> 2) + (c >>> 3 ^ c << 7);
            b = (b ^ a >>> 16) * 0x45d9f3b + (c ^ a >>> 13) * 31;
            if ((a & 255) < bias) c += (a ^ b) + (a >>> 7) - (b << 3);
        }
        return a + b + c;
    }

    int filter(int n) {
        double[] d = doubles;
        double y = 0, peak = 0;
        for (int i = 0; i < n; i++) {
            int k = i & 1023;
            y = 0.1 * d[k] + 0.2 * d[k + 1] + 0.3 * d[k + 2] + 0.2 * d[k + 3] + 0.1 * d[k + 4] + 0.1 * y;
            if ((i & 255) < bias) peak = (peak + y * y) * 0.5;
        }
        return (int) (y + peak);
    }

    int move(int n) {
        Body b = ring;
        for (int i = 0; i < n; i++) {
            b.vx = b.vx * 0.99f + (b.next.x - b.x) * 0.01f + 0.5f;
            b.x = b.x * 0.5f + b.vx;
            if ((i & 255) < bias) b.y = b.y * 0.5f + b.vy;
            b = b.next;
        }
        return (int) b.x;
    }

    long generate(int n) {
        long s = 88172645463325252L, t = 1;
        for (int i = 0; i < n; i++) {
            s = (s ^ s << 13 ^ s >>> 7 ^ s << 17) * 2685821657736338717L + (t ^ t >>> 31) * 6364136223846793005L;
            if ((i & 255) < bias) t += s >>> 11;
        }
        return s + t;
    }

    int divide(int n) {
        int r = 0;
        for (int i = 1; i <= n; i++) {
            r += 1000003 / i + 999983 % i + r / (i + 7) + r % (i + 11);
            if ((i & 255) < bias) r /= 3;
        }
        return r;
    }

    int shuffle(int n) {
        byte[] b = bytes;
        int[] table = ints;
        int crc = -1;
        for (int i = 0; i < n; i++) {
            crc = table[(crc ^ b[i & 4095]) & 255] ^ table[crc >>> 24] ^ table[crc >>> 8 & 255] ^ crc >>> 8;
            if ((i & 255) < bias) b[i & 4095] = (byte) crc;
        }
        return crc;
    }

    int count(int n) {
        for (int i = 0; i < n; i++) {
            total = total + hits - misses;
            if ((i & 255) < bias) hits++;
            else misses += 2;
        }
        return n;
    }

    int allocate(int n) {
        int length = 0;
        for (int i = 0; i < n; i++) {
            if ((i & 1023) < bias) length += new int[4].length;
            length++;
        }
        return length;
    }

    int call(int n) {
        int w = 0;
        for (int i = 0; i < n; i++) {
            w += ring.weight(i);
            if ((i & 255) < bias) w += twice(w);
        }
        return w;
    }

    static int twice(int n) {
        return n + n;
    }

    int interpret(int n) {
        int top = 1;
        for (int i = 0; i < n; i++) {
            switch (i * bias >> 6 & 3) {
                case 0: top += i; break;
                case 1: top *= 3; break;
                case 2: top = -top; break;
                default: top >>= 1;
            }
        }
        return top;
    }

    int fold(int n) {
        int upper = 0;
        for (int i = 0; i < n; i++) {
            char c = text[i & 1023];
            if (c >= 'a' && c <= 'z') c -= 32;
            if (c >= 'A' && c <= 'Z') upper++;
        }
        return upper;
    }

    static int spin(int n) {
        int i = 0;
        while (i < n) i++;
        return i;
    }
}

class Body {
    float x, y, vx = 1, vy = 2;
    int key;
    Body next;

    int weight(int scale) {
        return key * scale + 1;
    }
}
