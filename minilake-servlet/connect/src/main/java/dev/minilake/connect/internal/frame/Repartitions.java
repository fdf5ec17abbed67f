package dev.minilake.connect.internal.frame;

import dev.minilake.connect.proto.Expressions;
import dev.minilake.connect.proto.Relations;
import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.sql.analyzer.AnalyzedFrame;
import dev.minilake.internal.sql.analyzer.Dependent;
import dev.minilake.internal.sql.ast.Expression;
import dev.minilake.internal.sql.ast.FrameStep;
import dev.minilake.internal.sql.ast.Relation;
import dev.minilake.sql.DataType;
import java.util.List;

/** {@code repartition} and {@code coalesce}. They move no row, but say which partition it would be in. */
final class Repartitions {
    private Repartitions() {}

    /** Rows are dealt out in turn, and {@code coalesce} joins neighbouring partitions. */
    static Relation byCount(Relation rows, Relations.Repartition plan) {
        Relation input = plan.getShuffle() ? new FrameStep.Shuffled(rows, List.of()) : rows;
        int count = positive(plan.getNumPartitions());
        if (count == 1) {
            return new FrameStep.Repartitioned(input, null);
        } else if (plan.getShuffle()) {
            return modulo(new FrameStep.Repartitioned(input, null), Trees.call("monotonically_increasing_id"), count);
        }
        long before = count(plan.getInput());
        if (before <= count) {
            return Dependent.on(input, AnalyzedFrame::distributed);
        }
        Expression end = Trees.binary("*", Trees.binary("+", Trees.ownCall("partition"), number(1)), number(count));
        return modulo(input, Trees.call("div", Trees.binary("-", end, number(1)), number(before)), count);
    }

    /** Without a number, Spark gathers a small frame in one partition. Ranges, which it samples, are unknown. */
    static Relation byKeys(Decoder decoder, Relation input, Relations.RepartitionByExpression plan) {
        int count = plan.hasNumPartitions() ? positive(plan.getNumPartitions()) : 1;

        List<Expression> keys = plan.getPartitionExprsList().stream()
                .map(key -> decoder.expression(
                        key.hasSortOrder() ? key.getSortOrder().getChild() : key))
                .toList();

        Expression hash = Trees.call("hash", keys.toArray(Expression[]::new));
        boolean hashes =
                count > 1 && plan.getPartitionExprsList().stream().noneMatch(Expressions.Expression::hasSortOrder);
        return Dependent.on(input, frame -> {
            AnalyzedFrame shuffled = frame.then(rows -> new FrameStep.Shuffled(rows, keys));
            // For a single partition, Spark only resolves the keys.
            Relation rows = plan.getNumPartitions() == 1 ? frame : shuffled;
            return hashes && frame.takes(hash)
                    ? modulo(rows, hash, count)
                    : new FrameStep.Repartitioned(rows, count > 1 ? Trees.literal(null, DataType.INT) : null);
        });
    }

    /** The number of partitions that the plan last asked for, or 1. */
    static int count(Relations.Relation plan) {
        if (plan.getRange().hasNumPartitions()) {
            return positive(plan.getRange().getNumPartitions());
        } else if (plan.hasRepartitionByExpression()) {
            return Math.max(plan.getRepartitionByExpression().getNumPartitions(), 1);
        } else if (plan.getRepartition().getShuffle()) {
            return plan.getRepartition().getNumPartitions();
        }
        int before =
                Plans.inputs(plan).stream().findFirst().map(Repartitions::count).orElse(1);
        return plan.hasRepartition() ? Math.min(before, plan.getRepartition().getNumPartitions()) : before;
    }

    private static Relation modulo(Relation input, Expression value, int count) {
        return new FrameStep.Repartitioned(input, Trees.cast(Trees.call("pmod", value, number(count)), DataType.INT));
    }

    private static int positive(int count) {
        if (count <= 0) {
            throw SqlError.of("ILLEGAL_ARGUMENT", "Number of partitions (%d) must be positive.", count);
        }
        return count;
    }

    private static Expression number(long value) {
        return Trees.literal(value, DataType.BIGINT);
    }
}
