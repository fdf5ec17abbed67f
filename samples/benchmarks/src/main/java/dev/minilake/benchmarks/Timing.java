package dev.minilake.benchmarks;

import java.util.Arrays;

/** Medians of work that is too long, or too much outside the JVM, for JMH. */
final class Timing {
    /** What is timed. */
    interface Work {
        void run() throws Exception;
    }

    private Timing() {}

    /** Prints the median of that many runs, and returns it in milliseconds. */
    static double report(String name, int runs, Work work) throws Exception {
        double[] millis = new double[runs];
        for (int i = 0; i < runs; i++) {
            long start = System.nanoTime();
            work.run();
            millis[i] = (System.nanoTime() - start) / 1e6;
        }
        Arrays.sort(millis);
        System.out.printf("%-50s %10.3f ms%n", name, millis[runs / 2]);
        return millis[runs / 2];
    }
}
