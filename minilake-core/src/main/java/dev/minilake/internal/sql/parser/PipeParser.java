package dev.minilake.internal.sql.parser;

import dev.minilake.internal.base.error.Position;
import dev.minilake.internal.sql.ast.Expression;
import dev.minilake.internal.sql.ast.Name;
import dev.minilake.internal.sql.ast.Query;
import dev.minilake.internal.sql.ast.QueryBody;
import dev.minilake.internal.sql.ast.QueryBody.Select;
import dev.minilake.internal.sql.ast.Relation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Rewrites a chain of {@code |>} operators as ordinary nested queries. */
final class PipeParser extends Grammar {
    private final QueryParser queries;
    private final RelationParser relations;
    private final ExpressionParser expressions;
    private Query result;
    // The table alias that operators which keep the rows' identity pass on.
    private @Nullable String alias;

    PipeParser(Tokens in, Query start) {
        super(in);
        this.queries = new QueryParser(in);
        this.relations = new RelationParser(in);
        this.expressions = new ExpressionParser(in);
        this.result = start;
    }

    Query operators() {
        for (int count = 1; in.accept("|>"); count++) {
            in.checkWrapping(count);
            result = operator();
        }
        return result;
    }

    private Query operator() {
        Position position = in.position();
        QueryBody.SetOperator setOperator = queries.setOperator();
        if (setOperator != null) {
            in.next();
            boolean all = queries.keepsDuplicates();
            boolean byName = in.accept("BY", "NAME");
            alias = null;
            return Query.of(
                    new QueryBody.SetOperation(setOperator, all, byName, List.of(result, queries.primary()), position));
        }
        if (in.atAny("LIMIT", "OFFSET") && result.limit() == null && result.offset() == null) {
            Query limited = queries.organized(result.body());
            return new Query(
                    result.with(),
                    result.body(),
                    result.distributeBy(),
                    result.orderBy(),
                    limited.limit(),
                    limited.offset(),
                    position);
        }
        if (in.atAny("ORDER", "SORT", "CLUSTER", "DISTRIBUTE", "LIMIT", "OFFSET")) {
            return queries.organized(QueryParser.selectAll(input()));
        }
        return Query.of(selection(position));
    }

    private Select selection(Position position) {
        Select plain = plainSelect();
        if (in.accept("WHERE")) {
            Expression earlier = plain == null ? null : plain.where();
            Relation from = plain == null ? input() : source(plain);
            Expression condition = expression();
            return select(
                    List.of(star(List.of())),
                    from,
                    earlier == null ? condition : new Expression.And(List.of(earlier, condition), position),
                    null);
        }
        if (in.atAny("SELECT", "AGGREGATE", "EXTEND", "DROP")) {
            return plain == null ? projection(input(), null) : projection(source(plain), plain.where());
        }
        return QueryParser.selectAll(relation(input(), position));
    }

    private Select projection(Relation from, @Nullable Expression where) {
        if (in.accept("DROP")) {
            return select(List.of(star(list(this::name))), from, where, null);
        }
        if (in.accept("EXTEND")) {
            List<Expression> items = new ArrayList<>(List.of(star(List.of())));
            items.addAll(list(expressions::named));
            return select(items, from, where, null);
        }
        alias = null;
        if (in.accept("AGGREGATE")) {
            return aggregate(from, where);
        }
        Select select = queries.select(from);
        if (select.where() != null || select.groupBy() != null || select.having() != null) {
            throw in.syntaxError(": each clause after |> SELECT needs its own |>");
        }
        return new Select(
                select.distinct(),
                select.items(),
                from,
                where,
                null,
                null,
                select.windows(),
                null,
                select.hints(),
                select.position());
    }

    private Select aggregate(Relation from, @Nullable Expression where) {
        Position position = in.position();
        List<Expression> aggregates = in.at("GROUP", "BY") ? List.of() : list(expressions::named);
        if (!in.accept("GROUP", "BY")) {
            return select(aggregates, from, where, null);
        }
        if (in.atAny("ALL", "ROLLUP", "CUBE", "GROUPING")) {
            throw error(
                    "UNSUPPORTED_FEATURE.PIPE_OPERATOR_AGGREGATE_UNSUPPORTED_CASE",
                    "The feature is not supported: The SQL pipe operator syntax with aggregation does not support %s.",
                    in.peek().key());
        }
        List<Expression> items = list(expressions::named);
        List<Expression> keys = new ArrayList<>();
        items.replaceAll(item -> item instanceof Expression.Literal literal && literal.value() instanceof Integer number
                ? new Expression.InputColumn(number, item.position())
                : item);
        items.forEach(item -> keys.add(Expression.Literal.of(keys.size() + 1, item.position())));
        items.addAll(aggregates);
        return select(items, from, where, new QueryBody.GroupBy(false, keys, null, position));
    }

    private Relation relation(Relation input, Position position) {
        if (in.accept("AS")) {
            alias = declaredIdentifier();
            return new Relation.Aliased(new Relation.Derived(result, false, position), alias, List.of(), position);
        }
        if (in.accept("SET")) {
            return new Relation.Replaced(input, list(this::assignment), position);
        }
        if (in.at("TABLESAMPLE", "(")) {
            return relations.sampled(input);
        }
        alias = null;
        if (in.atAny("PIVOT", "UNPIVOT")) {
            return relations.reshaped(input);
        }
        if (!relations.atJoin()) {
            throw in.unexpected();
        }
        return relations.join(input);
    }

    private Expression.Alias assignment() {
        Position position = in.position();
        String column = identifier();
        in.expect("=");
        return new Expression.Alias(expression(), List.of(column), position);
    }

    /** The result so far, if it only filters its FROM clause, whose aliases then stay in view. */
    private @Nullable Select plainSelect() {
        return result.isBare()
                        && result.body() instanceof Select select
                        && select.from() != null
                        && !select.distinct()
                        && select.hints().isEmpty()
                        && select.groupBy() == null
                        && select.having() == null
                        && select.qualify() == null
                        && select.items().size() == 1
                        && select.items().get(0) instanceof Expression.Star star
                        && star.qualifier().isEmpty()
                        && star.except().isEmpty()
                ? select
                : null;
    }

    private Relation source(Select plain) {
        Relation from = Objects.requireNonNull(plain.from());
        if (from instanceof Relation.Aliased aliased) {
            alias = aliased.alias();
        } else if (from instanceof Relation.Table table && table.name().isPlain()) {
            alias = table.name().parts().get(table.name().parts().size() - 1);
        }
        return from;
    }

    private Relation input() {
        Select plain = plainSelect();
        if (plain != null) {
            Relation from = source(plain);
            if (plain.where() == null) {
                return from;
            }
        }
        Relation derived = new Relation.Derived(result, false, result.position());
        return alias == null ? derived : new Relation.Aliased(derived, alias, List.of(), result.position());
    }

    private Expression star(List<Name> except) {
        return new Expression.Star(List.of(), except, in.position());
    }

    private static Select select(
            List<Expression> items, Relation from, @Nullable Expression where, QueryBody.@Nullable GroupBy groupBy) {
        return new Select(false, items, from, where, groupBy, null, Map.of(), null, List.of(), from.position());
    }
}
