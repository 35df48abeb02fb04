package reasons;

import java.io.File;

/** Methods that natives.c implements. */
class Natives {
    static int scale;
    int count, unread;

    public static void main(String[] args) {
        System.loadLibrary("natives");
        scale = args.length;
        setLimit(throughPure(1) + throughFile() + callsPure(2) + new Natives().field() + staticField() + sum(new int[3]));
        callsBlocked();
        callsByName(args[0]);
    }

    // offloadable
    // native reads: none
    // native writes: none
    static native int pure(int n);

    // offloadable
    // native reads: calls limit
    // native writes: calls
    static native int counted(int n);

    // offloadable
    // native writes: limit
    static native void setLimit(int n);

    // offloadable
    // native reads: calls limit
    // native writes: calls
    static int throughPure(int n) { return pure(n) + counted(n); }

    // offloadable
    static native int allocates(int n);

    // offloadable
    // needs: arg0[]
    static native int sum(int[] values);

    // offloadable
    // changes: arg0[]
    static native void negate(int[] values);

    // offloadable
    // native writes: label
    static native void setLabel(int n);

    // offloadable
    // native reads: label
    // native writes: none
    static native int labelLength();

    // offloadable
    // native writes: seed
    static native int draw();

    // offloadable
    // needs: this.count
    // changes: this.count
    native int field();

    // offloadable
    // needs: Lreasons/Natives;->scale:I
    static native int staticField();

    // offloadable
    // needs: Lreasons/Natives;->scale:I
    static native int callsPure(int n);

    // blocked: files
    // chain: open
    static native int file();

    // blocked: files
    // chain: ->file( open
    static int throughFile() { return file(); }

    // blocked: files
    static native int fileInAHelper(int n);

    // blocked
    static native int fileThroughATable(int n);

    // blocked
    static native void fileInAComparator(int[] values);

    // blocked: files
    static native int systemCall();

    // blocked
    static native int systemCallThroughLibc();

    // blocked: hardware
    static native int driver(int descriptor);

    // blocked: ui
    static native void window();

    // blocked: device
    static native long clock();

    // blocked: device
    static native long create(int size);

    // blocked: device
    static native long createOrFail(int size);

    // blocked: device unseen
    static native void destroy(long handle);

    // blocked: device unseen
    static native long grow(long handle);

    // blocked: device unseen
    static native void clear(long handle, int size);

    // blocked: device unseen
    static native int measure(long handle);

    // blocked: device unseen
    static native void print(long handle, int n);

    // blocked: threads
    static native void thread();

    // blocked: files
    // chain: ->erase( Ljava/io/File;->
    static native void callsBlocked();

    // blocked: files
    static native boolean callsThePlatform(File file);

    // blocked: unseen files
    static native void callsByName(String name);

    // blocked: unseen
    static native int unresolved(long address);

    // blocked: unlisted
    static native int unknownImport();

    // blocked: unseen
    static native int unbound();

    // blocked: unseen
    static int throughUnbound() { return unbound(); }

    static int scaled(int n) { return n * scale; }

    static void erase() { new File("notes").delete(); }
}
