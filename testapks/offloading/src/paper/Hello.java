package paper;

/** FREEME's Figure 4.5. */
class Hello {
    static String b = "world";
    static final String a = "Hello";
    String c;
    String unread;

    // offloadable
    // reads: arg0 this.c
    // writes: none
    void m(String s) {
        String s1 = s + c;
        if (s1.isEmpty()) throw new IllegalArgumentException();
    }

    // offloadable
    // reads: arg0 Lpaper/Hello;->b:Ljava/lang/String;
    // writes: none
    String m1(String s) {
        String s1 = s + a;
        return m3(s1);
    }

    // offloadable
    // reads: arg0 Lpaper/Hello;->b:Ljava/lang/String;
    // writes: none
    static String m3(String s) {
        String s1 = s + b;
        return s1;
    }

    public static void main(String[] args) {
        Hello hello = new Hello();
        hello.c = args[0];
        hello.unread = args[1];
        hello.m(args[2]);
        System.out.println(hello.m1(args[3]) + hello.unread);
    }
}
