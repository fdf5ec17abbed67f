package dev.minilake.internal.sql.analyzer;

import dev.minilake.internal.base.error.Position;
import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.base.value.FieldMetadata;
import dev.minilake.internal.sql.ast.Expression;
import dev.minilake.internal.sql.ast.FrameExpression;
import dev.minilake.internal.sql.function.Argument;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The items of a SELECT, each of which may use the aliases before it. */
final class SelectList {
    /** {@code column} is defined in the plan as {@code value}. A column that is passed on keeps its qualifier. */
    record Item(String name, Argument value, Expr.Column column, boolean aliased, List<String> qualifier) {}

    /** A generator, and the column that will hold each of its rows. */
    record Generated(Expr.Generator generator, Expr.Column row) {}

    private final Surroundings context;
    private final Names names;
    private final SelectPlan steps;
    private final List<Item> items = new ArrayList<>();
    private final List<Generated> generators = new ArrayList<>();

    SelectList(Names names, SelectPlan steps, List<Expression> written) {
        this.context = names.context();
        this.names = names;
        this.steps = steps;
        Names.Lookup earlier = new Names.Switching(
                this::lateralAlias, name -> refuseAlias(name, "AGGREGATE_FUNC"), name -> refuseAlias(name, "WINDOW"));
        Expressions expressions = new Expressions(context, names.with(Names.Lookup.NONE, earlier));
        for (Expression node : written) {
            List<String> aliases = node instanceof Expression.Alias alias ? alias.names() : List.of();
            Expression bare = node instanceof Expression.Alias alias ? alias.expression() : node;
            if (!aliases.isEmpty() && (bare instanceof Expression.Star || bare instanceof FrameExpression.ColumnsOf)) {
                throw SqlError.of("INVALID_USAGE_OF_STAR_OR_REGEX", "Invalid usage of '*' in an alias.");
            }
            for (Argument value : expressions.resolveAll(List.of(bare))) {
                context.analysis().nested(node.position(), () -> add(value, bare, aliases));
            }
        }
    }

    private Item add(Argument value, Expression syntax, List<String> aliases) {
        if (value.expr() instanceof Expr.Generator generator) {
            List<Expr> fields = generate(generator);
            List<String> columnNames = Generators.names(generator, aliases);
            for (int i = 0; i < fields.size(); i++) {
                Argument field = new Argument(fields.get(i), columnNames.get(i))
                        .described(FieldMetadata.of(generator.type().fields().get(i)));
                add(columnNames.get(i), field, !aliases.isEmpty());
            }
        } else if (aliases.size() > 1) {
            throw SqlError.of(
                    "MULTI_ALIAS_WITHOUT_GENERATOR",
                    "Several aliases are allowed only for a generator: \"%s\".",
                    value.text());
        } else if (value.lambda() != null) {
            throw SqlError.of(
                    "INVALID_LAMBDA_FUNCTION_CALL.NON_HIGHER_ORDER_FUNCTION",
                    "A lambda should only be used in a higher order function.");
        } else {
            // Spark gives a field an alias of its name.
            boolean field = syntax instanceof Expression.Column column
                    && column.name().parts().size() > 1
                    && !(value.expr() instanceof Expr.Column);
            add(aliases.isEmpty() ? nameOf(names, value, syntax) : aliases.get(0), value, !aliases.isEmpty() || field);
            if (aliases.isEmpty()
                    && value.name() == null
                    && !isPlain(syntax)
                    && items.get(items.size() - 1).name().equals(value.text())) {
                context.analysis().lineage.describe(items.get(items.size() - 1).column(), Lineage.UNNAMED);
            }
        }
        return items.get(items.size() - 1);
    }

    private List<Expr> generate(Expr.Generator generator) {
        Generated generated = new Generated(generator, context.newColumn(generator.typing()));
        generators.add(generated);
        return Exprs.fields(generated.row());
    }

    private void add(String name, Argument value, boolean aliased) {
        List<String> qualifier = !aliased && value.expr() instanceof Expr.Column column
                ? names.scope().qualifierOf(column)
                : List.of();
        Expr.Column defined = steps.define(value.expr());
        if (value.expr() instanceof Expr.Column source) {
            if (aliased) {
                context.analysis().lineage.describeLike(source, defined);
            } else {
                context.analysis().lineage.pass(source, defined);
            }
        }
        if (value.metadata() != null) {
            context.analysis().lineage.describe(defined, value.metadata());
        }
        items.add(new Item(name, value, defined, aliased, qualifier));
    }

    /** A cast of a column keeps the column's name. */
    static String nameOf(Names names, Argument value, Expression syntax) {
        Surroundings context = names.context();
        if (syntax instanceof Expression.Cast cast && cast.operand() instanceof Expression.Column column) {
            Argument operand = names.find(context.name(column.name()));
            if (operand != null && operand.expr() instanceof Expr.Column) {
                return operand.columnName();
            }
        } else if (syntax instanceof Expression.Cast cast && cast.operand() instanceof Expression.Alias alias) {
            return alias.names().get(0);
        } else if (syntax instanceof Expression.Cast cast
                && cast.operand() instanceof FrameExpression.ColumnOf column) {
            return new FrameColumns(names).resolve(column).columnName();
        } else if (syntax instanceof Expression.Cast cast && cast.operand() instanceof Expression.JsonPath path) {
            return Expressions.lastField(path);
        }
        if (value.name() == null && !isPlain(syntax)) {
            context.analysis().madeUp(value.columnName());
        }
        return value.columnName();
    }

    /** Whether the text of an expression is a name that a view may keep. */
    private static boolean isPlain(Expression syntax) {
        if (syntax instanceof Expression.Subscript subscript) {
            return isPlain(subscript.base()) && isPlain(subscript.index());
        } else if (syntax instanceof Expression.FieldAccess access) {
            return isPlain(access.base());
        }
        return syntax instanceof FrameExpression.ColumnOf
                || syntax instanceof Expression.Column
                || syntax instanceof Expression.Literal
                || syntax instanceof Expression.TypedLiteral;
    }

    List<Item> items() {
        return items;
    }

    List<Generated> generators() {
        return generators;
    }

    /** The items of that name; those that are the same column count once. */
    List<Item> named(String name) {
        Map<Object, Item> found = new LinkedHashMap<>();
        for (Item item : items) {
            if (item.name().equalsIgnoreCase(name)) {
                found.putIfAbsent(
                        item.value().expr() instanceof Expr.Column
                                ? item.value().expr()
                                : item.column(),
                        item);
            }
        }
        return List.copyOf(found.values());
    }

    /** The output column that a name starts with. */
    @Nullable
    Argument find(List<String> name) {
        List<Item> found = named(name.get(0));
        if (found.size() > 1) {
            throw Scope.ambiguous(
                    name,
                    found.stream().map(item -> SqlError.quote(item.name())).toList());
        }
        return found.isEmpty() ? null : names.fields(found.get(0).column(), name, 1);
    }

    private @Nullable Argument lateralAlias(List<String> name) {
        List<Item> found = named(name.get(0)).stream().filter(Item::aliased).toList();
        if (found.size() > 1) {
            throw SqlError.of(
                    "AMBIGUOUS_LATERAL_COLUMN_ALIAS",
                    "Lateral column alias %s is ambiguous and has %d matches.",
                    SqlError.quote(name.get(0)),
                    found.size());
        } else if (found.isEmpty()) {
            return null;
        }
        String spelled = found.get(0).name();
        Expr value = found.get(0).value().expr() instanceof Expr.Literal constant
                ? constant
                : found.get(0).column();
        return names.fields(
                new Argument(value, "lateralAliasReference(" + spelled + ")", spelled, false, null), name, 1);
    }

    private @Nullable Argument refuseAlias(List<String> name, String place) {
        if (lateralAlias(name) == null) {
            return null;
        }
        throw SqlError.of(
                "UNSUPPORTED_FEATURE.LATERAL_COLUMN_ALIAS_IN_" + place,
                "The lateral column alias %s cannot be used in an aggregate or a window.",
                SqlError.quote(name.get(0)));
    }

    /** The item that a number in GROUP BY or ORDER BY stands for, if the expression is a number. */
    @Nullable
    Item atPosition(Expression node, String clause) {
        if (!(node instanceof Expression.Literal literal && literal.value() instanceof Integer position)) {
            return null;
        }
        return items.get(index(position, items.size(), clause, node.position()));
    }

    static int index(int position, int size, String clause, Position where) {
        if (position < 1 || position > size) {
            throw SqlError.of(
                            clause.replace(' ', '_') + "_POS_OUT_OF_RANGE",
                            "%s position %d is not in select list (valid range is [1, %d]).",
                            clause,
                            position,
                            size)
                    .at(where);
        }
        return position - 1;
    }
}
