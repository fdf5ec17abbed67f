package dev.minilake.internal.statement.context;

import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.engine.Operation;
import dev.minilake.internal.engine.duckdb.DuckRows;
import dev.minilake.internal.engine.duckdb.PlanLimits;
import dev.minilake.internal.sql.analyzer.AnalyzedQuery;
import dev.minilake.internal.sql.analyzer.Analyzer;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.internal.sql.plan.FailingConstants;
import dev.minilake.internal.sql.plan.NarrowDecimals;
import dev.minilake.internal.sql.plan.Plan;
import dev.minilake.internal.sql.types.TextBytes;
import dev.minilake.internal.statement.session.Cursor;
import dev.minilake.sql.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Computes a statement's queries and constants: in Java if they are small, and otherwise in DuckDB. */
public final class Evaluator {
    private final Operation operation;
    private final Analyzer analyzer;

    Evaluator(Operation operation, Analyzer analyzer) {
        this.operation = operation;
        this.analyzer = analyzer;
    }

    /** The value of an expression that reads no column, though it may hold a subquery. */
    public Expr.Literal evaluate(Expr expr) {
        if (expr instanceof Expr.Literal literal) {
            return literal;
        }
        Optional<List<@Nullable Object[]>> local = runLocally(List.of(expr));
        return new Expr.Literal(
                local.isPresent() ? local.get().get(0)[0] : operation.runner().evaluate(expr), expr.type());
    }

    /** Fails as Spark does while it plans a query, whether or not the result needs what fails. */
    public void computeAhead(Plan query) {
        computeLocalSteps(query);
        foldConstants(query);
    }

    /** As {@link #computeAhead}, for a query that is only planned, and so will not fail by itself. */
    public void planOnly(Plan query) {
        analyzer.localChains(query).forEach(new LocalChecks(operation)::compute);
        foldConstants(query);
    }

    /** The part of {@link #computeAhead} that concerns local rows. */
    public void computeLocalSteps(Plan query) {
        analyzer.localChains(query).forEach(new LocalChecks(operation)::check);
    }

    /** The part that concerns constants. It also holds a query that runs in Java to DuckDB's limits. */
    public void foldConstants(Plan query) {
        PlanLimits.check(query);
        List<Expr> constants = FailingConstants.of(query);
        if (!constants.isEmpty() && runLocally(constants).isEmpty()) {
            operation.runner().evaluate(Exprs.exact(DataType.BOOLEAN, "hash($*) = 0", constants));
        }
    }

    private Optional<List<@Nullable Object[]>> runLocally(List<Expr> constants) {
        List<Plan.Computed> columns = new ArrayList<>();
        constants.forEach(expr -> columns.add(new Plan.Computed(new Expr.Column(columns.size(), expr.typing()), expr)));
        return operation.runLocally(new Plan.Project(new Plan.OneRow(), columns));
    }

    /** Starts a query; the cursor reads its rows as they come. */
    public Cursor query(AnalyzedQuery query) {
        if (Plan.isEmpty(query.plan())) {
            return Cursor.of(query.columns(), List.of());
        }
        computeAhead(query.plan());
        Plan shown = TextBytes.shown(query.plan());
        Optional<List<@Nullable Object[]>> local = operation.runLocally(shown);
        if (local.isPresent()) {
            Cursor known = Cursor.of(query.columns(), local.get());
            return Cursor.live(query.columns(), known::next, known::close);
        }
        DuckRows rows = start(shown);
        return Cursor.live(query.columns(), rows::next, rows::close);
    }

    private DuckRows start(Plan plan) {
        Plan narrow = NarrowDecimals.attempt(plan);
        try {
            return operation.runner().query(narrow);
        } catch (SqlError e) {
            if (!e.is("NUMERIC_VALUE_OUT_OF_RANGE") || narrow == plan) {
                throw e;
            }
            return operation.runner().query(plan);
        }
    }
}
