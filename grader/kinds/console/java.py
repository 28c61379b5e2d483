"""The shim for Java: a class that replaces `System.in`, and then calls the program's `main`."""

ENTRY = "GraderConsole.java"

# `watching` fills in MAIN_CLASS.
SOURCE = r"""
import java.lang.reflect.*;

public class GraderConsole extends java.io.InputStream {
    private final java.io.InputStream given = System.in;
    private final java.io.PrintStream screen = System.out;
    private boolean stops, byWords, isWithinLine, hasEnded;
    private int lines;

    private void mark(char letter) {
        System.out.flush();
        screen.write(new byte[] {30, 31, (byte) letter}, 0, 3);
        screen.flush();
    }

    @Override public int read() throws java.io.IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 255;
    }

    @Override public synchronized int read(byte[] to, int start, int most) throws java.io.IOException {
        if (most == 0) return 0;
        if (hasEnded) return -1;
        if (!stops && lines >= 10000) return given.read(to, start, most);
        int next = given.read(), count = 0;
        hasEnded = next < 0;
        if (hasEnded || !isWithinLine) {
            lines++;
            mark(stops && hasEnded ? 'S' : 'W');
            if (stops && hasEnded) Runtime.getRuntime().halt(0);
        }
        for (; next >= 0; next = given.read()) {
            to[start + count++] = (byte) next;
            isWithinLine = next != '\n' && !(byWords && next == ' ');
            if (!isWithinLine || count == most) break;
        }
        return hasEnded ? -1 : count;
    }

    public static void main(String[] arguments) throws Throwable {
        GraderConsole console = new GraderConsole();
        int mode = console.given.read();
        console.stops = mode == 'S';
        console.byWords = mode == 'W';
        while (console.given.read() > '\n') continue;
        System.setIn(console);
        console.mark('R');
        Class<?> program = Class.forName("MAIN_CLASS", false, GraderConsole.class.getClassLoader());
        Method main;
        try {
            main = program.getMethod("main", String[].class);
        } catch (NoSuchMethodException missing) {
            // The shorter forms of Java 25.
            try {
                main = program.getDeclaredMethod("main", String[].class);
            } catch (NoSuchMethodException alsoMissing) {
                main = program.getDeclaredMethod("main");
            }
        }
        main.setAccessible(true);
        Object owner = null;
        if (!Modifier.isStatic(main.getModifiers())) {
            Constructor<?> constructor = program.getDeclaredConstructor();
            constructor.setAccessible(true);
            owner = constructor.newInstance();
        }
        try {
            main.invoke(owner, main.getParameterCount() == 0 ? new Object[0] : new Object[] {arguments});
        } catch (InvocationTargetException wrapped) {
            StackTraceElement[] frames = wrapped.getCause().getStackTrace();
            int own = frames.length;
            while (own > 0 && frames[own - 1].getClassName().matches("GraderConsole|.*\\.reflect\\..*"))
                own--;
            wrapped.getCause().setStackTrace(java.util.Arrays.copyOf(frames, own));
            throw wrapped.getCause();
        }
    }
}
"""
