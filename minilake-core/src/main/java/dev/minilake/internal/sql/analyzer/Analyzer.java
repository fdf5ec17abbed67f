package dev.minilake.internal.sql.analyzer;

import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.sql.ast.Expression;
import dev.minilake.internal.sql.ast.Name;
import dev.minilake.internal.sql.ast.Query;
import dev.minilake.internal.sql.ast.QueryBody;
import dev.minilake.internal.sql.ast.Relation;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Plan;
import dev.minilake.internal.sql.plan.Typing;
import dev.minilake.sql.DataType;
import dev.minilake.sql.DataType.Field;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Resolves the names and types in one statement, as Spark does in ANSI mode. Every column it makes has its own id. */
public final class Analyzer {
    private Surroundings context;

    public Analyzer(Environment environment) {
        this.context = new Surroundings(new Analysis(), environment, Map.of(), null);
    }

    public AnalyzedQuery query(Query query) {
        return guarded(() -> {
            AnalyzedQuery rows = new Queries(context).query(query);
            return query.body() instanceof QueryBody.Frame
                    ? rows
                    : rows.on(FallibleKeys.spared(context, rows.plan(), true));
        });
    }

    /** The columns of a query that this has analyzed, each with its comment and metadata. */
    public List<Field> describe(AnalyzedQuery query) {
        return new AnalyzedFrame(context, query.named(List.of())).columns();
    }

    public From relation(Relation relation) {
        return guarded(() -> new Relations(context).relation(relation));
    }

    public AnalyzedFrame frame(Relation relation) {
        return guarded(() -> new FrameSteps(context).frame(relation));
    }

    /** Reads a relation that the caller has found itself. */
    public From relation(Environment.Relation relation) {
        return guarded(() -> new Relations(context).read(relation));
    }

    /** An expression over one row: no aggregate, window or generator. */
    public Expr expression(Expression expression, Scope scope) {
        return guarded(() ->
                context.expressions(scope).scalar(expression, "this place").expr());
    }

    public Expr condition(Expression condition, Scope scope) {
        return guarded(() -> context.expressions(scope).condition(condition, "WHERE"));
    }

    /** An expression over one row, as Spark spells it. */
    public String text(Expression expression, Scope scope) {
        return guarded(
                () -> context.expressions(scope).scalar(expression, "WHERE").text());
    }

    /** Computes an expression that reads no column. */
    public Expr.Literal constant(Expression expression) {
        Expr expr = expression(expression, Scope.EMPTY);
        return expr instanceof Expr.Literal literal
                ? literal
                : new Expr.Literal(context.environment().evaluate(expr), expr.type());
    }

    /** A built-in function or an operator, such as {@code <=>}, with its coercions. */
    public Expr invoke(String function, Expr... args) {
        return context.invoke(function, args);
    }

    /**
     * The rows of an INSERT. A cell may be DEFAULT, and is converted on its own: {@code assign} gets its column's
     * index.
     */
    public AnalyzedQuery values(
            QueryBody.Values values, IntFunction<Expr> defaultOf, BiFunction<Integer, Expr, Expr> assign) {
        return guarded(() -> new InlineTables(context).assigned(values, defaultOf, assign));
    }

    /** Does {@code work} with the names of a WITH clause visible. */
    public <T> T with(Query.@Nullable With with, Supplier<T> work) {
        Surroundings enclosing = context;
        try {
            context = with == null ? enclosing : guarded(() -> new CommonTables(enclosing, with, true).context());
            return work.get();
        } finally {
            context = enclosing;
        }
    }

    /** Checks a function's body, and gives its result type: for a table function, a struct of its columns. */
    public DataType check(Environment.Routine routine) {
        List<Expr> parameters = routine.parameters().stream()
                .<Expr>map(parameter -> newColumn(parameter.type()))
                .toList();
        Routines routines = new Routines(context.expressions(Scope.EMPTY));
        return Types.plain(guarded(() -> routine.table()
                ? DataType.struct(routines.tableBody(routine, parameters).columns())
                : routines.scalarBody(routine, parameters).type()));
    }

    /** The steps on local rows that Spark computes while it plans a query, where they may fail. */
    public List<LocalChain> localChains(Plan query) {
        return LocalChains.of(context.analysis().local, query);
    }

    /** Each VALUES so far that may fail, which Spark computes already while it analyzes. */
    public List<LocalChain> fallibleValues() {
        return context.analysis().local.fallibleValues();
    }

    /** Whether a result column of that name is an expression without an alias. */
    public boolean isMadeUp(String column) {
        return context.analysis().isMadeUp(column);
    }

    public List<String> name(Name name) {
        return context.name(name);
    }

    public Expr.Column newColumn(DataType type) {
        return context.newColumn(new Typing(Types.plain(type), true));
    }

    /** New columns that no plan produces yet. */
    public Scope scope(List<String> qualifier, List<Field> columns) {
        return Scope.of(
                qualifier,
                columns.stream().map(Field::name).toList(),
                context.newColumns(columns.stream().map(Typing::of).toList()));
    }

    /** The depth limit fits a default stack; a caller may have less. */
    private static <T> T guarded(Supplier<T> work) {
        try {
            return work.get();
        } catch (StackOverflowError e) {
            throw Analysis.tooDeep();
        }
    }
}
