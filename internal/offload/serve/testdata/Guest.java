import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Scanner;

/** A planned method that does on the server whatever its argument says. */
public class Guest {
    private static int calls;

    private static native int count();

    private static native void misbehave(int how);

    public static String plain(String order) throws Exception {
        String[] words = order.split(" ");
        switch (words[0]) {
            case "count":
                return "call " + ++calls;
            case "pid":
                return String.valueOf(android.system.Os.getpid());
            case "print":
                System.out.println("private words");
                System.err.println("private words");
                return "input " + System.in.read();
            case "property":
                return "was " + System.setProperty("left", "behind");
            case "locale":
                boolean was = Locale.getDefault().equals(Locale.KOREA);
                Locale.setDefault(Locale.KOREA);
                return "was " + was;
            case "thread":
                int others = Thread.activeCount() - 1;
                new java.util.Timer().schedule(new Later(), 600000);
                return "others " + others;
            case "resource":
                InputStream in = Guest.class.getResourceAsStream(words[1]);
                return in == null ? "none" : new Scanner(in).nextLine();
            case "optional":
                try {
                    System.loadLibrary(words[1]);
                    return "loaded";
                } catch (UnsatisfiedLinkError e) {
                    return "went on without it";
                }
            case "hoard":
                List<byte[]> hoard = new ArrayList<>();
                while (hoard.add(new byte[1 << 20])) {}
                return "";
            case "exit":
                System.exit(3);
                return "";
            case "hang":
                new java.io.File(words[1]).createNewFile();
                Thread.sleep(600000);
                return "";
            default:
                return order;
        }
    }

    private static class Later extends java.util.TimerTask {
        @Override
        public void run() {}
    }

    /** It loads no library unless told to, like an app that does so elsewhere. */
    public static String withNative(String order) {
        if (order.equals("load")) System.loadLibrary("guest");
        misbehave(order.equals("hoard") ? 1 : order.equals("crash") ? 2 : 0);
        return "call " + count();
    }
}
