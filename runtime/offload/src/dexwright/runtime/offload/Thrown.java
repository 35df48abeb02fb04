package dexwright.runtime.offload;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.Externalizable;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.ObjectStreamConstants;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The part of an exception that Throwable keeps, for one that the call made. No constructor may run again and no method sets
 * the message, so both sides go through Throwable's serialized form, which is a documented API.
 */
final class Thrown implements ObjectStreamConstants {
    private static final String RUNTIME = "dexwright.runtime.";

    /** The message, the cause, and the suppressed exceptions. */
    Object[] refs;
    private boolean hasCause, suppresses;
    /** Whether the frames end at the planned method, so that the phone's follow. */
    private boolean continues;
    private StackTraceElement[] frames;

    private Thrown() {}

    /** Throws if the error may be due to the server's heap, stack or classes. */
    static void refuseServers(Throwable t) throws StayLocal {
        if (t instanceof OutOfMemoryError) throw (OutOfMemoryError) t;
        if (t instanceof VirtualMachineError || t instanceof LinkageError) throw new StayLocal("the server met a " + t.getClass().getName());
    }

    /** Takes an exception apart on the server, which spoils it. */
    static Thrown of(Throwable t, Shape shape) throws StayLocal, IOException {
        refuseServers(t);
        refuseCustom(shape);
        for (Class<?> c = shape.base; c != Throwable.class; c = c.getSuperclass()) {
            for (Field field : c.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers())) throw new StayLocal("cannot send a " + shape.base.getName());
            }
        }
        Thrown thrown = new Thrown();
        Throwable[] suppressed = t.getSuppressed();
        thrown.refs = new Object[2 + suppressed.length];
        System.arraycopy(suppressed, 0, thrown.refs, 2, suppressed.length);
        thrown.readFields(t);
        try {
            t.initCause(null);
        } catch (IllegalStateException alreadySet) {
            thrown.hasCause = true;
        }
        t.addSuppressed(new Throwable());
        thrown.suppresses = t.getSuppressed().length > suppressed.length;
        thrown.cut(t.getStackTrace());
        return thrown;
    }

    private static void refuseCustom(Shape shape) throws StayLocal {
        Class<?> type = shape.type;
        boolean custom = !shape.base.getName().startsWith("java.") || Externalizable.class.isAssignableFrom(type)
            || Classes.declares(type, Throwable.class, "readObject", ObjectInputStream.class)
            || Classes.declares(type, Throwable.class, "writeObject", ObjectOutputStream.class)
            || Classes.declares(type, Throwable.class, "initCause", Throwable.class)
            || Classes.declares(type, Throwable.class, "setStackTrace", StackTraceElement[].class);
        for (String name : new String[] {"readResolve", "writeReplace", "readObjectNoData", "getStackTrace"}) {
            custom |= Classes.declares(type, Throwable.class, name);
        }
        if (custom) throw new StayLocal("cannot send a " + type.getName());
    }

    /** Finds the message and the cause, whatever the app's overrides of their getters say. */
    private void readFields(final Throwable t) throws IOException {
        new ObjectOutputStream(new ByteArrayOutputStream()) {
            private boolean past;

            {
                enableReplaceObject(true);
            }

            @Override
            protected Object replaceObject(Object o) {
                if (o == t) return o;
                // Throwable's own fields come first, in the order cause, detailMessage, stackTrace.
                if (!past && o instanceof Throwable) refs[1] = o;
                else if (!past && o instanceof String) refs[0] = o;
                else past = true;
                return null;
            }
        }.writeObject(t);
    }

    private void cut(StackTraceElement[] all) {
        int end = 0;
        while (end < all.length && !all[end].getClassName().startsWith(RUNTIME)) end++;
        continues = end < all.length;
        while (continues && end > 0 && all[end - 1].getClassName().equals("java.lang.reflect.Method")) end--;
        frames = Arrays.copyOf(all, end);
    }

    void write(Output out) {
        out.flag(hasCause);
        out.flag(suppresses);
        out.flag(continues);
        out.count(frames.length);
        for (StackTraceElement frame : frames) {
            out.name(frame.getClassName());
            out.name(frame.getMethodName());
            out.flag(frame.getFileName() != null);
            if (frame.getFileName() != null) out.name(frame.getFileName());
            out.number(frame.getLineNumber());
        }
    }

    static Thrown read(Input in) throws StayLocal {
        Thrown thrown = new Thrown();
        thrown.hasCause = in.flag();
        thrown.suppresses = in.flag();
        thrown.continues = in.flag();
        thrown.frames = new StackTraceElement[in.count()];
        for (int i = 0; i < thrown.frames.length; i++) {
            thrown.frames[i] = new StackTraceElement(in.name(), in.name(), in.flag() ? in.name() : null, (int) in.number());
        }
        return thrown;
    }

    /** Makes an exception with a message, from a stream that is written here and names no other class. */
    Throwable make(final Shape shape, final String message) throws StayLocal, IOException, ClassNotFoundException {
        refuseCustom(shape);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream form = new DataOutputStream(bytes);
        form.writeShort(STREAM_MAGIC);
        form.writeShort(STREAM_VERSION);
        form.write(TC_OBJECT);
        // The object's handle follows those of the classes' descriptions, and of the four fields' types.
        int handle = baseWireHandle + 1 + 4;
        if (shape.type != Throwable.class) {
            describe(form, shape.type);
            handle++;
        }
        describe(form, Throwable.class, "cause", "Ljava/lang/Throwable;", "detailMessage", "Ljava/lang/String;",
            "stackTrace", "[Ljava/lang/StackTraceElement;", "suppressedExceptions", "Ljava/util/List;");
        form.write(TC_NULL);
        // A cause that is not yet set is the exception itself.
        form.write(TC_REFERENCE);
        form.writeInt(handle);
        for (String placeholder : new String[] {"message", "frames", "suppressed"}) {
            form.write(TC_STRING);
            form.writeUTF(placeholder);
        }
        return (Throwable) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())) {
            {
                enableResolveObject(true);
            }

            @Override
            protected Class<?> resolveClass(ObjectStreamClass description) {
                return description.getName().equals(shape.type.getName()) ? shape.type : Throwable.class;
            }

            @Override
            protected Object resolveObject(Object o) {
                if ("message".equals(o)) return message;
                if ("frames".equals(o)) return new StackTraceElement[0];
                return "suppressed".equals(o) ? suppresses ? new ArrayList<Throwable>() : null : o;
            }
        }.readObject();
    }

    private static void describe(DataOutputStream form, Class<?> type, String... fields) throws IOException {
        form.write(TC_CLASSDESC);
        form.writeUTF(type.getName());
        form.writeLong(ObjectStreamClass.lookup(type).getSerialVersionUID());
        form.write(SC_SERIALIZABLE);
        form.writeShort(fields.length / 2);
        for (int i = 0; i < fields.length; i += 2) {
            form.write(fields[i + 1].charAt(0));
            form.writeUTF(fields[i]);
            form.write(TC_STRING);
            form.writeUTF(fields[i + 1]);
        }
        form.write(TC_ENDBLOCKDATA);
    }

    /** Gives an exception from {@link #make} the rest, once the references are known. */
    void finish(Throwable t, Signature method) {
        if (hasCause) t.initCause((Throwable) refs[1]);
        for (int i = 2; i < refs.length; i++) t.addSuppressed((Throwable) refs[i]);
        List<StackTraceElement> trace = new ArrayList<>(Arrays.asList(frames));
        if (continues) {
            StackTraceElement[] here = new Throwable().getStackTrace();
            int at = 0;
            while (at < here.length && here[at].getClassName().startsWith(RUNTIME)) at++;
            // The server's last frame is the planned method's, at the right line. A native one has no frame here.
            boolean isNative = frames.length > 0 && frames[frames.length - 1].isNativeMethod();
            if (!isNative && at < here.length && here[at].getClassName().equals(method.owner.getName()) && here[at].getMethodName().equals(method.name)) at++;
            trace.addAll(Arrays.asList(here).subList(at, here.length));
        }
        t.setStackTrace(trace.toArray(new StackTraceElement[0]));
    }
}
