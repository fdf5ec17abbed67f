package dev.minilake.benchmarks;

import java.util.Arrays;

/** Medians of work that is too long, or too much outside the JVM, for JMH. */
final class Timing {
    /** What is timed. */
    interface Work {
        void run() throws Exception;
    }

    private Timing() {}

    /** The median milliseconds of each piece of work. They take turns, so that a busy machine slows all alike. */
    static double[] inTurn(int rounds, Work... works) throws Exception {
        double[][] times = new double[works.length][rounds];
        for (int round = 0; round < rounds; round++) {
            for (int i = 0; i < works.length; i++) {
                long start = System.nanoTime();
                works[i].run();
                times[i][round] = (System.nanoTime() - start) / 1e6;
            }
        }
        return Arrays.stream(times).mapToDouble(Timing::median).toArray();
    }

    static double median(double[] values) {
        return Arrays.stream(values).sorted().toArray()[values.length / 2];
    }

    static void compare(String first, double firstTime, String second, double secondTime) {
        System.out.printf(
                "%s: %.2f ms; %s: %.2f ms; ratio %.2f%n", first, firstTime, second, secondTime, firstTime / secondTime);
    }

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
