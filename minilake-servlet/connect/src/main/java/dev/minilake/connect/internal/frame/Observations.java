package dev.minilake.connect.internal.frame;

import dev.minilake.connect.internal.session.ClientOperation;
import dev.minilake.connect.internal.value.Literals;
import dev.minilake.connect.proto.Base.ExecutePlanResponse.ObservedMetrics;
import dev.minilake.connect.proto.Relations;
import dev.minilake.internal.sql.analyzer.AnalyzedFrame;
import dev.minilake.internal.sql.analyzer.Dependent;
import dev.minilake.internal.sql.ast.Expression;
import dev.minilake.internal.sql.ast.Relation;
import dev.minilake.internal.sql.plan.Callee;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.internal.sql.plan.Plan;
import dev.minilake.sql.DataType.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code observe}. The metrics are a query of their own, on a copy of the rows if they could differ the second time.
 */
final class Observations {
    private Observations() {}

    static Relation observe(Decoder decoder, Relation input, Relations.Relation plan) {
        Relations.CollectMetrics asked = plan.getCollectMetrics();
        List<Expression> metrics = decoder.expressions(asked.getMetricsList());
        return Dependent.on(input, frame -> {
            List<Field> columns =
                    frame.then(rows -> Trees.group(rows, List.of(), metrics)).columns();
            ClientOperation operation = decoder.operation().orElse(null);
            if (operation == null) {
                return frame.distributed();
            }
            Plan rows = frame.query().plan();
            AnalyzedFrame steady = isRepeatable(rows)
                    ? frame
                    : frame.readFrom(
                            new LazySource(() -> decoder.context().runner().hold(rows)));
            @Nullable
            Object[] values = decoder.collect(steady.then(same -> Trees.group(same, List.of(), metrics)))
                    .get(0);
            ObservedMetrics.Builder observed = ObservedMetrics.newBuilder()
                    .setName(asked.getName())
                    .setPlanId(plan.getCommon().getPlanId());
            for (int i = 0; i < values.length; i++) {
                observed.addKeys(columns.get(i).name())
                        .addValues(Literals.write(values[i], columns.get(i).type()));
            }
            operation.observe(observed.build());
            return steady.distributed();
        });
    }

    /** A user's function would notice a second call, whatever it says of itself. */
    private static boolean isRepeatable(Plan plan) {
        return plan.expressions().stream()
                        .allMatch(expr -> Exprs.isDeterministic(expr)
                                && !expr.contains(part -> part instanceof Expr.Subquery
                                        || (part instanceof Expr.Call call && call.callee() instanceof Callee.Java)))
                && plan.inputs().stream().allMatch(Observations::isRepeatable);
    }
}
