package dev.minilake.internal.sql.analyzer;

import dev.minilake.internal.base.error.Position;
import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.base.value.FieldMetadata;
import dev.minilake.internal.sql.ast.Expression;
import dev.minilake.internal.sql.ast.FrameStep;
import dev.minilake.internal.sql.ast.Relation;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Plan;
import dev.minilake.sql.DataType.Field;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** A DataFrame that is analyzed. It can be run, and can stand once in a tree of the same analysis. */
public final class AnalyzedFrame implements FrameStep.Supplied {
    private final Surroundings context;
    private final From from;

    AnalyzedFrame(Surroundings context, From from) {
        this.context = context;
        this.from = from;
    }

    From from() {
        return from;
    }

    /** The columns, each with its metadata. */
    public List<Field> columns() {
        return from.scope().columns().stream()
                .map(entry -> FieldMetadata.on(
                        entry.column().typing().named(entry.name()),
                        context.analysis().lineage.metadata(entry.column())))
                .toList();
    }

    /** The steps so far, to be looked at. {@link #query} gives the plan to run. */
    public Plan plan() {
        return from.plan();
    }

    public List<String> names() {
        return from.scope().names();
    }

    /** The column at an index, for a step that reads this frame. */
    public Expression column(int index) {
        return new Expression.InputColumn(index + 1, Position.NONE);
    }

    /** Whether the expression can be computed from each row alone. */
    public boolean takes(Expression expression) {
        try {
            return !context.expressions(from.scope()).resolve(expression).expr().contains(Expr.Aggregate.class);
        } catch (SqlError e) {
            return false;
        }
    }

    /** Whether a filter or a sort finds the expression's columns, among these or those that earlier steps left out. */
    public boolean reaches(Expression expression) {
        try {
            new Expressions(context, LeftOut.reachingBack(context, from.scope())).resolve(expression);
            return true;
        } catch (SqlError e) {
            return !e.errorClass().orElse("").startsWith("UNRESOLVED_COLUMN");
        }
    }

    /** Another step on these rows, to be run apart from the tree that holds this frame. */
    public AnalyzedFrame then(UnaryOperator<Relation> step) {
        return new AnalyzedFrame(context, new Relations(context).relation(step.apply(this)));
    }

    /** The same columns, with their rows taken from a copy. */
    public AnalyzedFrame readFrom(Plan.Source copy) {
        List<Expr.Column> stored = inAnyOrder().plan().output();
        return new AnalyzedFrame(
                context,
                new From(new Plan.Scan(copy, stored), new Scope(from.scope().columns(), List.of())));
    }

    /** For each column's name, that of its table. */
    public Map<String, List<String>> qualifiers() {
        return from.scope().columns().stream()
                .collect(Collectors.toMap(Scope.Entry::name, Scope.Entry::qualifier, (first, second) -> first));
    }

    /** The same rows, whose columns go by the {@link #qualifiers} of the frame that they are a copy of. */
    public AnalyzedFrame qualified(Map<String, List<String>> qualifiers) {
        List<Scope.Entry> columns = from.scope().columns().stream()
                .map(column -> new Scope.Entry(
                        qualifiers.getOrDefault(column.name(), column.qualifier()), column.name(), column.column()))
                .toList();
        return new AnalyzedFrame(context, new From(from.plan(), new Scope(columns, List.of())));
    }

    /** The same rows, behind a step that no optimizer moves a condition across. */
    public AnalyzedFrame fenced() {
        return new AnalyzedFrame(context, new From(ViewReads.fenced(from.plan()), from.scope()));
    }

    /** Says that Spark's driver holds these rows, as it does those of {@code createDataFrame}. */
    public AnalyzedFrame local() {
        context.analysis().local.add(from.plan());
        return this;
    }

    /** Says that Spark leaves the steps from here on to its executors. */
    public AnalyzedFrame distributed() {
        context.analysis().local.distribute(from.plan());
        return this;
    }

    /** The query of just the frame's columns. */
    public AnalyzedQuery query() {
        AnalyzedQuery written = inAnyOrder();
        AnalyzedQuery rows = written.on(FallibleKeys.spared(context, written.plan(), true));
        return context.outer() == null
                ? rows.on(context.analysis().local.replace(rows.plan(), new RowOrder(context).apply(rows.plan())))
                : rows;
    }

    AnalyzedQuery inAnyOrder() {
        Set<Expr.Column> seen = new HashSet<>();
        List<Plan.Computed> output = from.scope().output().stream()
                .map(column -> seen.add(column) ? new Plan.Computed(column, column) : context.computed(column))
                .toList();
        return new AnalyzedQuery(
                context.tidy(new Plan.Project(from.plan(), output)),
                names(),
                from.scope().columns().stream().map(Scope.Entry::qualifier).toList());
    }
}
