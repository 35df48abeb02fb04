package app;

/** Two methods that are called on the main thread. The plan lets only one leave it. */
final class Greeter {
    static String stays(String name, int times) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < times; i++) text.append("Hello, ").append(name).append("! ");
        return text.toString();
    }

    static String leaves(String name, int times) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < times; i++) text.append("Goodbye, ").append(name).append("! ");
        return text.toString();
    }

    static void run() {
        System.out.println(stays("Ada", 2) + leaves("Ada", 2));
    }
}
