package dev.minilake.internal.sql.analyzer;

import static dev.minilake.internal.sql.plan.Exprs.literal;
import static dev.minilake.sql.DataType.BOOLEAN;
import static dev.minilake.sql.DataType.STRING;

import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.base.value.FieldMetadata;
import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.base.value.ValueText;
import dev.minilake.internal.sql.ast.Expression;
import dev.minilake.internal.sql.ast.Relation;
import dev.minilake.internal.sql.function.Argument;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.internal.sql.plan.Plan;
import dev.minilake.internal.sql.types.Coercion;
import dev.minilake.sql.DataType;
import dev.minilake.sql.DataType.Field;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** PIVOT and UNPIVOT. Columns that the clause does not read are kept. */
final class Pivots {

    private final Surroundings context;
    private final From input;
    private final Expressions expressions;

    Pivots(Surroundings context, From input) {
        this.context = context;
        this.input = input;
        this.expressions = context.expressions(input.scope());
    }

    /** Without keys, it groups by the columns that it does not read. */
    From pivot(Relation.Pivot node, @Nullable List<Expression> writtenKeys) {
        Expressions starless = expressions.withoutStars("PIVOT");
        List<Argument> aggregates = starless.resolveAll(node.aggregates());
        List<Argument> columns = expressions.resolveAll(node.columns());
        for (Argument aggregate : aggregates) {
            Expr outside =
                    aggregate.expr().rewrite(part -> part instanceof Expr.Aggregate ? Exprs.nullOf(part.type()) : null);
            if (outside.contains(part ->
                    part instanceof Expr.Column || part instanceof Expr.Window || part instanceof Expr.Generator)) {
                throw SqlError.of(
                        "UNSUPPORTED_EXPR_FOR_OPERATOR",
                        "PIVOT needs a constant, or an aggregate with no column outside it, and \"%s\" is neither.",
                        aggregate.text());
            }
        }
        Expr subject = columns.size() == 1
                ? columns.get(0).expr()
                : Exprs.tuple(columns.stream().map(Argument::expr).toList());
        if (!Types.isOrderable(subject.type())) {
            throw SqlError.of(
                    "INCOMPARABLE_PIVOT_COLUMN",
                    "Invalid pivot column of the type \"%s\". Pivot columns must be comparable.",
                    subject.type());
        }
        List<Argument> keys = writtenKeys != null
                ? starless.resolveAll(writtenKeys)
                : unread(Stream.concat(aggregates.stream(), columns.stream())).stream()
                        .map(Stars::argument)
                        .toList();
        Aggregation aggregation = new Aggregation(context, input, keys, null);
        List<String> names = new ArrayList<>();
        for (Argument key : keys) {
            names.add(
                    writtenKeys == null
                            ? key.columnName()
                            : SelectList.nameOf(expressions.names(), key, writtenKeys.get(names.size())));
        }
        List<Expr> output = new ArrayList<>(keys.stream().map(Argument::expr).toList());
        // Spark plans these types in a way that gives NULL for a value without rows, even for count, and that computes
        // the aggregates of every row.
        boolean nullWhenEmpty = aggregates.stream()
                .allMatch(each -> Types.isNumeric(each.type()) || each.type().equals(BOOLEAN));
        Set<Expr.Literal> seen = new HashSet<>();
        for (Expression written : node.values()) {
            Argument value = expressions.resolve(written);
            Expr.Literal constant = pivotValue(value, subject.type());
            if (!seen.add(constant) && nullWhenEmpty) {
                // That plan keeps one cell for each distinct value, and reads one for each written value.
                throw SqlError.of("INVALID_ARRAY_INDEX", "The pivot value \"%s\" is given twice.", value.text());
            }
            // That plan looks a value up in a hash table, where NaN never finds itself.
            boolean lost =
                    nullWhenEmpty && constant.value() instanceof Number number && Double.isNaN(number.doubleValue());
            Expr matches = lost ? Exprs.FALSE : context.invoke("<=>", subject, constant);
            Expr present = Calls.filtered(context.invoke("bool_or", Exprs.TRUE), matches);
            String label = written instanceof Expression.Alias
                    ? value.columnName()
                    : ValueText.of(
                            Objects.requireNonNull(context.constant(value.expr()))
                                    .value(),
                            value.type(),
                            context.environment().zone());
            for (Argument aggregate : aggregates) {
                Expr cell = Calls.filtered(
                        nullWhenEmpty ? aggregate.expr() : skippingNulls(Calls.guarded(aggregate.expr(), matches)),
                        matches);
                output.add(nullWhenEmpty ? Exprs.unlessNull(present, cell) : cell);
                names.add(aggregates.size() == 1 ? label : label + "_" + aggregate.columnName());
            }
        }
        List<Expr> grouped = output.stream()
                .map(expr -> aggregation.rewrite(expr, UnaryOperator.identity()))
                .toList();
        Plan plan = context.project(aggregation.plan(), grouped);
        for (int i = 0; i < keys.size(); i++) {
            if (keys.get(i).expr() instanceof Expr.Column key) {
                context.analysis().lineage.pass(key, plan.output().get(i));
            }
            context.analysis()
                    .lineage
                    .describe(
                            plan.output().get(i),
                            Objects.requireNonNullElse(
                                    keys.get(i).metadata(),
                                    context.analysis()
                                            .lineage
                                            .metadata(plan.output().get(i))));
        }
        return new AnalyzedQuery(plan, names).named(List.of());
    }

    /** Spark makes the rows of other values NULL, and so has {@code first} and {@code last} pass over every NULL. */
    private static Expr skippingNulls(Expr aggregate) {
        return aggregate.rewrite(
                part -> part instanceof Expr.Aggregate call && call.function().matches("first|last")
                        ? call.where(Exprs.isNotNull(call.args().get(0)))
                        : null);
    }

    private Expr.Literal pivotValue(Argument value, DataType type) {
        if (!Coercion.isCastable(value.type(), type)) {
            throw SqlError.of(
                    "PIVOT_VALUE_DATA_TYPE_MISMATCH",
                    "Invalid pivot value \"%s\": it does not match the type \"%s\".",
                    value.text(),
                    type);
        }
        Expr.Literal constant = context.constant(context.cast(value.expr(), type));
        if (constant == null) {
            throw SqlError.of(
                    "NON_LITERAL_PIVOT_VALUES",
                    "Literal expressions required for pivot values, found \"%s\".",
                    value.text());
        }
        return constant;
    }

    private List<Scope.Entry> unread(Stream<Argument> readers) {
        Set<Expr.Column> read = readers.flatMap(reader -> SelectPlan.columnsIn(reader.expr()).stream())
                .collect(Collectors.toSet());
        return input.scope().columns().stream()
                .filter(entry -> !read.contains(entry.column()))
                .toList();
    }

    From unpivot(Relation.Unpivot node) {
        List<List<Argument>> groups = node.groups().stream()
                .map(group -> expressions.resolveAll(group.columns()))
                .toList();
        int width = node.valueColumns().size();
        if (groups.stream().anyMatch(group -> group.size() != width)) {
            throw SqlError.of(
                    "UNPIVOT_VALUE_SIZE_MISMATCH",
                    "All unpivot value columns must have the same size as there are value column names (%d).",
                    width);
        }
        List<Field> fields = new ArrayList<>(List.of(new Field(node.nameColumn(), STRING, false, null)));
        for (int i = 0; i < width; i++) {
            fields.add(new Field(node.valueColumns().get(i), valueType(groups, i)));
        }
        DataType rowType = DataType.struct(fields);
        List<Expr> rows = new ArrayList<>();
        for (List<Argument> group : groups) {
            String joined = group.stream().map(Argument::columnName).collect(Collectors.joining("_"));
            List<Expr> cells = new ArrayList<>(List.of(literal(
                    Objects.requireNonNullElse(node.groups().get(rows.size()).alias(), joined))));
            group.forEach(cell ->
                    cells.add(context.cast(cell.expr(), fields.get(cells.size()).type())));
            rows.add(Exprs.struct(
                    DataType.struct(IntStream.range(0, cells.size())
                            .mapToObj(i ->
                                    cells.get(i).typing().named(fields.get(i).name()))
                            .toList()),
                    cells));
        }
        Expr array = Exprs.array(rowType, rows);
        DataType described = FieldMetadata.like(DataType.array(rowType), array.type());
        From generated = Generators.apply(
                context, input.plan(), new Expr.Generator(array.withType(described)), List.of(), List.of());
        List<Expr> present = generated.scope().output().stream()
                .skip(1)
                .map(Exprs::isNotNull)
                .toList();
        Plan plan = node.includeNulls() ? generated.plan() : new Plan.Filter(generated.plan(), Exprs.or(present));
        return new From(
                plan,
                Scope.concat(new Scope(unread(groups.stream().flatMap(List::stream)), List.of()), generated.scope()));
    }

    private static DataType valueType(List<List<Argument>> groups, int index) {
        List<DataType> types =
                groups.stream().map(group -> group.get(index).type()).toList();
        DataType common = Coercion.commonWithoutParsing(types);
        if (common == null) {
            throw SqlError.of(
                    "UNPIVOT_VALUE_DATA_TYPE_MISMATCH",
                    "Unpivot value columns must share a least common type, and these do not: %s.",
                    types);
        }
        // Spark keeps the first type if the others have its shape, and with it the metadata of nested fields.
        return types.stream().allMatch(common::equals) ? FieldMetadata.like(types.get(0), common) : common;
    }
}
