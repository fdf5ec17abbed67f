package dev.minilake.internal.statement.explain;

import dev.minilake.ErrorCode;
import dev.minilake.MiniLakeException;
import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.catalog.CatalogError;
import dev.minilake.internal.catalog.Policies;
import dev.minilake.internal.sql.analyzer.AnalyzedQuery;
import dev.minilake.internal.sql.ast.DataStatement;
import dev.minilake.internal.sql.ast.Query;
import dev.minilake.internal.sql.ast.Statement;
import dev.minilake.internal.sql.ast.TableStatement;
import dev.minilake.internal.sql.plan.Plan;
import dev.minilake.internal.statement.context.Listing;
import dev.minilake.internal.statement.context.StatementContext;
import dev.minilake.internal.statement.dml.DataStatements;
import dev.minilake.internal.statement.session.Cursor;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** EXPLAIN, which plans a statement and runs none of it. */
public final class Explanations {
    private static final String NOTE =
            "MiniLake's typed plan, which DuckDB optimizes and runs. It is not Spark's or Photon's.";

    private final StatementContext context;

    private Explanations(StatementContext context) {
        this.context = context;
    }

    public static Cursor run(StatementContext context, Statement.Explain explain) {
        Listing listing = new Listing("plan");
        try {
            return listing.add(new Explanations(context).text(explain, context.evaluator()::planOnly))
                    .cursor();
        } catch (SqlError | CatalogError e) {
            MiniLakeException failure = e instanceof CatalogError error ? error.inSql() : e;
            // As in Spark, a statement that does not resolve is a result. A refusal to answer is not.
            if ((e instanceof SqlError error && error.is("UNSUPPORTED_FEATURE.MINILAKE"))
                    || e.errorCode() == ErrorCode.PERMISSION_DENIED) {
                throw e;
            }
            listing.add("Error occurred during query planning: ");
            String.valueOf(failure.getMessage()).lines().forEach(listing::add);
            return listing.cursor();
        }
    }

    /** As {@code DataFrame.explain}, for which a query that cannot be planned is an error. */
    public static String of(StatementContext context, Query query, String mode) {
        return new Explanations(context)
                .text(new Statement.Explain(mode, new Statement.Select(query)), context.evaluator()::planOnly);
    }

    /** The plan of a query, of which nothing is computed. */
    public static String analyzed(StatementContext context, Query query) {
        return new Explanations(context).text(new Statement.Explain(null, new Statement.Select(query)), plan -> {});
    }

    private String text(Statement.Explain explain, Consumer<Plan> planner) {
        Statement statement = explain.statement();
        Query query = query(statement);
        AnalyzedQuery result = query == null ? null : context.analyzer().query(query);
        List<Plan> plans = result != null
                ? List.of(result.plan())
                : statement instanceof DataStatement data && !(data instanceof DataStatement.CopyInto)
                        ? DataStatements.plans(context, data)
                        : List.of();
        if (statement instanceof Statement.Select || statement instanceof DataStatement.Insert) {
            plans.forEach(planner);
        }
        // The expressions would show the bodies of row filters and masks.
        PlanText writer = new PlanText(context.reads().stream().noneMatch(table -> new Policies(table).any()));
        String tree = writer.of(
                statement instanceof Statement.Select
                        ? null
                        : statement.getClass().getSimpleName(),
                plans);
        String logical = switch (Objects.requireNonNullElse(explain.mode(), "")) {
            case "EXTENDED", "LOGICAL" -> "== Analyzed Logical Plan ==\n" + schema(result) + tree + "\n";
            case "COST" -> "== Optimized Logical Plan ==\nMiniLake estimates no sizes.\n\n";
            case "CODEGEN" -> "Found 0 WholeStageCodegen subtrees.\n\n";
            default -> "";
        };
        String tables = context.reads().stream()
                .map(table -> "Table: " + table.name() + "\n")
                .distinct()
                .collect(Collectors.joining());
        return logical + "== Physical Plan ==\n" + tree + "\n" + tables + NOTE + "\n";
    }

    private static @Nullable Query query(Statement statement) {
        if (statement instanceof Statement.Select select) {
            return select.query();
        } else if (statement instanceof TableStatement.CreateView create) {
            return create.query().tree();
        }
        return statement instanceof TableStatement.CreateTable create ? create.query() : null;
    }

    private static String schema(@Nullable AnalyzedQuery result) {
        return result == null
                ? ""
                : result.columns().stream()
                        .map(column -> column.name() + ": " + Types.simpleName(column.type()))
                        .collect(Collectors.joining(", ", "", "\n"));
    }
}
