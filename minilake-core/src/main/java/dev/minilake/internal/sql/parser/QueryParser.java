package dev.minilake.internal.sql.parser;

import dev.minilake.internal.base.error.Position;
import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.sql.ast.Expression;
import dev.minilake.internal.sql.ast.Hint;
import dev.minilake.internal.sql.ast.Query;
import dev.minilake.internal.sql.ast.QueryBody;
import dev.minilake.internal.sql.ast.QueryBody.Select;
import dev.minilake.internal.sql.ast.QueryBody.SetOperator;
import dev.minilake.internal.sql.ast.Relation;
import dev.minilake.internal.sql.ast.SortItem;
import dev.minilake.internal.sql.ast.Window;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Queries: WITH, SELECT, set operations, ordering and limits. */
final class QueryParser extends Grammar {
    private final ExpressionParser expressions;

    QueryParser(Tokens in) {
        super(in);
        this.expressions = new ExpressionParser(in);
    }

    static Select selectAll(Relation from) {
        return Select.of(List.of(new Expression.Star(List.of(), List.of(), from.position())), from, from.position());
    }

    static Query attach(Query.@Nullable With with, Query query) {
        if (with == null) {
            return query;
        }
        return query.with() == null
                ? new Query(
                        with,
                        query.body(),
                        query.distributeBy(),
                        query.orderBy(),
                        query.limit(),
                        query.offset(),
                        query.position())
                : new Query(with, query, List.of(), List.of(), null, null, query.position());
    }

    Query fullQuery() {
        Query.With with = with();
        Query query = organized(setOperations(false));
        return attach(with, in.at("|>") ? new PipeParser(in, query).operators() : query);
    }

    Query.@Nullable With with() {
        if (!in.accept("WITH")) {
            return null;
        }
        boolean recursive = !in.peek(1).is("AS") && !in.peek(1).is("(") && in.accept("RECURSIVE");
        Set<String> names = new HashSet<>();
        return new Query.With(recursive, list(() -> commonTable(names)));
    }

    /** Reads ORDER BY, LIMIT and the like, if any, and applies them to the body. */
    Query organized(QueryBody body) {
        List<Expression> distributeBy = new ArrayList<>();
        List<SortItem> orderBy = ordering(distributeBy);
        QueryBody windowed = body;
        if (body instanceof Select select && select.windows().isEmpty() && in.at("WINDOW")) {
            windowed = new Select(
                    select.distinct(),
                    select.items(),
                    select.from(),
                    select.where(),
                    select.groupBy(),
                    select.having(),
                    windows(),
                    select.qualify(),
                    select.hints(),
                    select.position());
        }
        Expression limit = in.accept("LIMIT", "ALL") ? null : expressionAfter("LIMIT");
        Expression offset = expressionAfter("OFFSET");
        if (distributeBy.isEmpty() && orderBy.isEmpty() && limit == null && offset == null) {
            return Query.of(windowed);
        }
        return new Query(null, windowed, distributeBy, orderBy, limit, offset, body.position());
    }

    @Nullable
    SetOperator setOperator() {
        return switch (in.peek().key()) {
            case "UNION" -> SetOperator.UNION;
            case "INTERSECT" -> SetOperator.INTERSECT;
            case "EXCEPT", "MINUS" -> SetOperator.EXCEPT;
            default -> null;
        };
    }

    /** Reads ALL or DISTINCT after a set operator. */
    boolean keepsDuplicates() {
        return in.atAny("ALL", "DISTINCT") && in.next().is("ALL");
    }

    QueryBody primary() {
        Position position = in.position();
        if (in.at("(")) {
            return parenthesized(this::query);
        }
        if (in.accept("TABLE")) {
            return selectAll(Relation.Table.of(name()));
        }
        if (in.at("VALUES")) {
            QueryBody.Values values = values();
            Relation table = new Relation.Derived(Query.of(values), false, position);
            Relation aliased = new RelationParser(in).aliased(table);
            return aliased instanceof Relation.Aliased ? selectAll(aliased) : values;
        }
        if (in.accept("FROM")) {
            Relation from = new RelationParser(in).from();

            return in.at("SELECT") ? select(from) : selectAll(from);
        }
        return select(null);
    }

    QueryBody.Values values() {
        Position position = in.next().position();
        return new QueryBody.Values(list(() -> cells(expression())), position);
    }

    /** A SELECT; {@code input} is given when its FROM came first. */
    Select select(@Nullable Relation input) {
        Position position = in.position();
        if (!in.accept("SELECT")) {
            throw in.unexpected();
        }
        if (in.at("TRANSFORM", "(") && in.peek(in.afterParentheses(1)).is("USING")) {
            throw unsupported("TRANSFORM with a script");
        }
        List<Hint> hints = hints();
        boolean quantified =
                in.atAny("DISTINCT", "ALL") && !in.closesAt(1) && !in.peek(1).is("FROM");
        boolean distinct = quantified && in.next().is("DISTINCT");
        List<Expression> items = list(this::selectItem);
        RelationParser relations = new RelationParser(in);
        Relation from = input == null && in.accept("FROM") ? relations.from() : input;
        while (in.at("LATERAL", "VIEW")) {
            from = relations.lateralView(from == null ? oneRow(position) : from);
        }
        Expression where = expressionAfter("WHERE");
        QueryBody.GroupBy groupBy = in.at("GROUP") ? new GroupByParser(in).groupBy() : null;
        Expression having = expressionAfter("HAVING");
        Map<String, Window> windows = windows();
        Expression qualify = expressionAfter("QUALIFY");
        windows = windows.isEmpty() ? windows() : windows;
        return new Select(distinct, items, from, where, groupBy, having, windows, qualify, hints, position);
    }

    private List<Hint> hints() {
        List<Hint> hints = new ArrayList<>();
        while (in.accept("/*+")) {
            hints.add(hint());
            while (!in.accept("*/")) {
                in.accept(",");
                hints.add(hint());
            }
        }
        return hints;
    }

    private Hint hint() {
        return new Hint(
                identifier(),
                in.at("(") ? parenthesizedList(() -> in.nested(new PrimaryParser(in)::withSuffixes)) : List.of());
    }

    private static Relation oneRow(Position position) {
        return new Relation.Derived(Query.of(Select.of(List.of(), null, position)), false, position);
    }

    private Expression selectItem() {
        if (in.peek(-1).is(",")
                && in.at("FROM")
                && !in.closesAt(1)
                && !in.peek(1).is("AS")
                && !in.peek(1).is("FROM")) {
            throw error("TRAILING_COMMA_IN_SELECT", "Trailing comma detected in SELECT clause. Remove it.");
        }
        return expressions.named();
    }

    private static List<Expression> cells(Expression row) {
        if (row instanceof Expression.Call call
                && String.join(".", call.name().parts()).equalsIgnoreCase("struct")) {
            return withoutAliases(call.arguments());
        }
        return row instanceof Expression.Row cells ? withoutAliases(cells.items()) : List.of(row);
    }

    private static List<Expression> withoutAliases(List<Expression> cells) {
        return cells.stream()
                .map(cell -> cell instanceof Expression.Alias alias ? alias.expression() : cell)
                .toList();
    }

    private Query.CommonTable commonTable(Set<String> names) {
        Position position = in.position();
        String name = declaredIdentifier();
        if (!names.add(name.toLowerCase(Locale.ROOT))) {
            throw SqlError.of(
                            "DUPLICATED_CTE_NAMES",
                            "CTE definition can't have duplicate names: %s.",
                            SqlError.quote(name))
                    .at(position);
        }
        List<String> columns = in.holdsQuery(0) ? List.of() : optionalIdentifiers();
        Integer maxRecursion = in.accept("MAX", "RECURSION", "LEVEL") ? integer() : null;
        in.accept("AS");
        return new Query.CommonTable(name, columns, parenthesized(this::query), maxRecursion, position);
    }

    // INTERSECT binds more tightly than UNION and EXCEPT.
    private QueryBody setOperations(boolean intersections) {
        Supplier<QueryBody> operand = () -> intersections ? primary() : setOperations(true);
        QueryBody result = operand.get();
        QueryBody.SetOperation open = null;
        int levels = 0;
        for (SetOperator operator = setOperator();
                operator != null && (operator == SetOperator.INTERSECT) == intersections;
                operator = setOperator()) {
            in.next();
            boolean all = keepsDuplicates();
            boolean byName = in.accept("BY", "NAME");
            if (open == null || open.operator() != operator || open.all() != all || open.byName() != byName) {
                in.checkWrapping(++levels);
                open = new QueryBody.SetOperation(
                        operator, all, byName, new ArrayList<>(List.of(result)), result.position());
                result = open;
            }
            open.inputs().add(operand.get());
        }
        return result;
    }

    /** Gives the keys to sort by, and adds those to distribute by. */
    private List<SortItem> ordering(List<Expression> distributeBy) {
        List<SortItem> order = List.of();
        if (in.accept("ORDER", "BY")) {
            order = list(expressions::sortItem);
        } else if (in.accept("CLUSTER", "BY")) {
            distributeBy.addAll(list(this::expression));
            order = distributeBy.stream()
                    .map(key -> new SortItem(key, true, true))
                    .toList();
        } else {
            if (in.accept("DISTRIBUTE", "BY")) {
                distributeBy.addAll(list(this::expression));
            }
            if (in.accept("SORT", "BY")) {
                boolean all = in.peek().text().equalsIgnoreCase("all");
                order = list(expressions::sortItem);
                // Here ALL is just a name, as it is in ORDER BY when it does not stand alone.
                order = all && order.size() == 1 ? List.of(order.get(0), order.get(0)) : order;
            }
        }
        if (in.atAny("CLUSTER", "DISTRIBUTE", "SORT") && in.peek(1).is("BY")) {
            throw error(
                    "UNSUPPORTED_FEATURE.COMBINATION_QUERY_RESULT_CLAUSES",
                    "The feature is not supported: Combination of ORDER BY/SORT BY/DISTRIBUTE BY/CLUSTER BY.");
        }
        return order;
    }

    private Map<String, Window> windows() {
        if (!in.accept("WINDOW")) {
            return Map.of();
        }
        Map<String, Window> windows = new LinkedHashMap<>();
        do {
            String name = declaredIdentifier();
            in.expect("AS");
            if (windows.put(name.toLowerCase(Locale.ROOT), new CallParser(in).window()) != null) {
                throw error(
                        "INVALID_SQL_SYNTAX.REPETITIVE_WINDOW_DEFINITION",
                        "Invalid SQL syntax: The definition of window %s is repetitive.",
                        SqlError.quote(name));
            }
        } while (in.accept(","));
        return windows;
    }
}
