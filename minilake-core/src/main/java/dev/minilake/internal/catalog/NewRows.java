package dev.minilake.internal.catalog;

import dev.minilake.internal.engine.Operation;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Plan;
import dev.minilake.sql.DataType;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Rows for a table. A storage takes them once: as a query for DuckDB, or computed in Java if they are few. */
public final class NewRows {
    private final Supplier<String> sql;
    private final @Nullable Plan plan;

    private NewRows(Supplier<String> sql, @Nullable Plan plan) {
        this.sql = sql;
        this.plan = plan;
    }

    public static NewRows of(String sql) {
        return new NewRows(() -> sql, null);
    }

    public static NewRows of(Operation operation, Plan plan) {
        return new NewRows(() -> operation.runner().sql(plan), plan);
    }

    public String sql() {
        return sql.get();
    }

    /** Empty unless the rows can be computed in Java, and need no cast to have these types. */
    public Optional<List<@Nullable Object[]>> local(Operation operation, List<DataType> types) {
        return plan != null && plan.output().stream().map(Expr::type).toList().equals(types)
                ? operation.runLocally(plan)
                : Optional.empty();
    }
}
