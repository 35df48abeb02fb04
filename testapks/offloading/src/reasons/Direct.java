package reasons;

import android.content.*;
import android.database.sqlite.SQLiteDatabase;
import android.graphics.BitmapFactory;
import android.hardware.*;
import android.location.LocationManager;
import android.media.AudioRecord;
import android.os.*;
import android.view.View;
import android.widget.*;
import java.io.*;
import java.lang.reflect.Method;
import java.net.URL;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.zip.ZipFile;

/** Each reason for blocking, by one call. These are only analysed, never run. */
@SuppressWarnings("deprecation")
class Direct {
    static class Dial extends View {
        Dial(Context context) { super(context); }
    }

    static class App extends android.app.Application {
        int starts;
    }

    // blocked: device
    static int starts(Context context) { return ((App) context.getApplicationContext()).starts++; }

    static int startsOf(Object app) { return ((App) app).starts; }

    // blocked: device
    static int startsByAHelper(Context context) { return startsOf(context.getApplicationContext()); }

    // blocked: threads
    static int lockedApp(Context context) { synchronized (context.getApplicationContext()) { return 1; } }

    // blocked: ui
    static String describe(View view) { return "in " + view; }

    // blocked: hardware
    static Object camera() { return Camera.open(); }

    // blocked: hardware
    static Object sensor(SensorManager sensors) { return sensors.getDefaultSensor(1); }

    // blocked: hardware
    static Object location(LocationManager locations) { return locations.getLastKnownLocation("gps"); }

    // blocked: hardware
    static void vibrate(Vibrator vibrator) { vibrator.vibrate(100); }

    // blocked: hardware
    static void microphone(AudioRecord record) { record.startRecording(); }

    // blocked: ui
    static void label(TextView view) { view.setText("done"); }

    // blocked: ui
    static int width(View view) { return view.getWidth(); }

    // blocked: ui
    static void toast(Toast toast) { toast.show(); }

    // blocked: ui
    static void inherited(Dial dial) { dial.invalidate(); }

    // blocked: files
    static Object open(String name) throws IOException { return new FileInputStream(name); }

    // blocked: files
    static boolean exists(File file) { return file.exists(); }

    // blocked: files
    static Object printToFile(String name) throws IOException { return new PrintWriter(name); }

    // blocked: files
    static Object streamToFile(String name) throws IOException { return new PrintStream(name); }

    // blocked: files
    static Object formatToFile(String name) throws IOException { return new Formatter(name); }

    // blocked: files
    static Object scanFile(File file) throws IOException { return new Scanner(file); }

    // blocked: files
    static Object zip(String name) throws IOException { return new ZipFile(name); }

    // blocked: files
    static Object allBytes(Path path) throws IOException { return Files.readAllBytes(path); }

    // blocked: files
    static Object privateFile(Context context) throws IOException { return context.openFileInput("notes"); }

    // blocked: files
    static void database(SQLiteDatabase database) { database.execSQL("vacuum"); }

    // blocked: files
    static Object picture(String name) { return BitmapFactory.decodeFile(name); }

    // blocked: files device
    static int preference(SharedPreferences preferences) { return preferences.getInt("level", 0); }

    // blocked: threads
    static void start(Thread thread) { thread.start(); }

    // blocked: threads
    static void await(Object lock) throws InterruptedException { lock.wait(); }

    // blocked: threads
    static void wake(Dial lock) { lock.notifyAll(); }

    // blocked: threads
    static Object local(ThreadLocal<String> local) { return local.get(); }

    // blocked: threads
    static Object take(BlockingQueue<String> queue) throws InterruptedException { return queue.take(); }

    // blocked: threads
    static void release(CountDownLatch latch) { latch.countDown(); }

    // blocked: threads
    static boolean interrupted() { return Thread.interrupted(); }

    // blocked: threads ui
    static void post(Handler handler) { handler.sendEmptyMessage(1); }

    // blocked: threads
    static void lock(int[] shared) { synchronized (shared) { shared[0]++; } }

    static volatile boolean ready;

    static void announce() { ready = true; }

    // blocked: threads
    static void spin() { while (!ready) continue; }

    // blocked
    static int identity(Object o) { return System.identityHashCode(o); }

    // blocked: device
    static Object zone() { return TimeZone.getDefault(); }

    // blocked: device
    static Object locale() { return Locale.getDefault(); }

    // blocked: device
    static long clock() { return System.currentTimeMillis(); }

    // blocked: device
    static Object today() { return new Date(); }

    // blocked: device
    static Object calendar() { return Calendar.getInstance(); }

    // blocked: device
    static long uptime() { return SystemClock.uptimeMillis(); }

    // blocked: device
    static String property() { return System.getProperty("user.dir"); }

    // blocked: device
    static String environment() { return System.getenv("HOME"); }

    // blocked
    static Object propertyAsNumber() { return Integer.getInteger("level"); }

    // blocked
    static boolean propertyAsFlag() { return Boolean.getBoolean("debug"); }

    // blocked: device hardware
    static String model() { return Build.MODEL; }

    // blocked: device hardware
    static Object network(URL url) throws IOException { return url.openStream(); }

    // blocked: device ui
    static void broadcast(Context context, Intent intent) { context.sendBroadcast(intent); }

    // blocked
    static void exit() { System.exit(1); }

    // blocked
    static void print() { System.out.println("done"); }

    // blocked
    static Object program(String name) throws IOException { return Runtime.getRuntime().exec(name); }

    // blocked: unseen
    static Object reflect(Method method) throws Exception { return method.invoke(null); }

    // blocked: unseen
    static Object named(String name) throws Exception { return Class.forName(name); }

    // blocked: unseen
    static Object load(ClassLoader loader, String name) throws Exception { return loader.loadClass(name); }

    // blocked: unseen
    static int absent() { return Absent.answer(); }

    // blocked: unlisted
    static Object uncovered() { return javax.xml.validation.SchemaFactory.newInstance("schema"); }

    // blocked: files
    // chain: ->exists( Ljava/io/File;->exists(
    static boolean shortestChain(File file) { return far(file) || exists(file); }

    static boolean far(File file) { return farther(file); }

    static boolean farther(File file) { return file.delete(); }
}

/** The app is packed without this class. */
class Absent {
    static int answer() { return 42; }
}
