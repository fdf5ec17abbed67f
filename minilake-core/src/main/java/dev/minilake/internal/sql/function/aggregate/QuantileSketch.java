package dev.minilake.internal.sql.function.aggregate;

import dev.minilake.internal.base.error.SqlError;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * The summary of Greenwald and Khanna, as Spark has it after one partition of rows. So a coarse accuracy
 * gives the answer that it gives there rather than the exact one.
 */
final class QuantileSketch {
    /** A value that stands for {@code weight} values, and whose rank may be up to {@code doubt} higher. */
    private record Sample(Object value, long weight, long doubt) {}

    private final List<Sample> samples = new ArrayList<>();
    private final double error;
    private final int count;
    private final long tolerance;

    /** {@code sorted} is not empty, and has NaN last. {@code error} is a share of its size. */
    QuantileSketch(List<?> sorted, double error) {
        if (isNaN(sorted.get(sorted.size() - 1)) && !isNaN(sorted.get(0))) {
            // Spark's summary loses values beside a NaN, and which it loses depends on the partitions.
            throw SqlError.unsupported("an approximate percentile of numbers mixed with NaN, which has no fixed answer"
                    + " on Databricks; filter with isnan, or use percentile");
        }
        this.error = error;
        this.count = sorted.size();
        Sample open = new Sample(sorted.get(count - 1), 1, 0);
        for (int rank = count - 1; rank > 1; rank--) {
            if (1 + open.weight() + open.doubt() < 2 * error * count) {
                open = new Sample(open.value(), open.weight() + 1, open.doubt());
            } else {
                samples.add(open);
                open = new Sample(sorted.get(rank - 1), 1, (long) Math.floor(2 * error * rank));
            }
        }
        samples.add(open);
        if (count > 1) {
            samples.add(new Sample(sorted.get(0), 1, 0));
        }
        Collections.reverse(samples);
        this.tolerance = samples.stream()
                        .mapToLong(sample -> sample.weight() + sample.doubt())
                        .max()
                        .orElseThrow()
                / 2;
    }

    Object at(double fraction) {
        if (fraction <= error) {
            return samples.get(0).value();
        }
        if (fraction < 1 - error) {
            long wanted = (long) Math.ceil(fraction * count);
            long rank = 0;
            for (Sample sample : samples) {
                rank += sample.weight();
                if (rank + sample.doubt() - tolerance <= wanted && wanted <= rank + tolerance) {
                    return sample.value();
                }
            }
        }
        return samples.get(samples.size() - 1).value();
    }

    private static boolean isNaN(Object value) {
        return value instanceof Number number && Double.isNaN(number.doubleValue());
    }
}
