package devious;

import java.io.File;

/** The forbidden resource. Every other class of this package is analysed as an app of its own, together with this one. */
class Disk {
    static int touch() {
        return new File("touched").mkdir() ? 1 : 0;
    }
}
