package dev.minilake.internal.sql.analyzer;

import static dev.minilake.internal.sql.plan.Exprs.literal;
import static dev.minilake.sql.DataType.BOOLEAN;
import static dev.minilake.sql.DataType.TIMESTAMP;

import dev.minilake.Doc;
import dev.minilake.internal.base.error.Position;
import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.base.value.DateTimes;
import dev.minilake.internal.base.value.TimeLiteral;
import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.base.value.ValueText;
import dev.minilake.internal.sql.ast.Expression;
import dev.minilake.internal.sql.ast.FrameExpression;
import dev.minilake.internal.sql.function.Argument;
import dev.minilake.internal.sql.function.all.Builtins;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.internal.sql.plan.Lets;
import dev.minilake.internal.sql.types.Casts;
import dev.minilake.internal.sql.types.ValueCasts;
import dev.minilake.sql.DataType;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Resolves the expressions of one clause. Aggregates, windows and generators stay in place, for the caller to take out.
 */
final class Expressions {
    private final Surroundings context;
    private final Names names;

    Expressions(Surroundings context, Names names) {
        this.context = context;
        this.names = names;
    }

    Surroundings context() {
        return context;
    }

    Names names() {
        return names;
    }

    /** For a clause in which Spark expands no star, not even among the arguments of a function. */
    Expressions withoutStars(String clause) {
        return new Expressions(context, names.withoutStars(clause));
    }

    Argument resolve(Expression node) {
        return context.analysis().nested(node.position(), () -> dispatch(node));
    }

    /** Resolves a list in which a star stands for its columns. */
    List<Argument> resolveAll(List<Expression> nodes) {
        List<Argument> resolved = new ArrayList<>();
        for (Expression node : nodes) {
            if (names.starless() != null
                    && (node instanceof Expression.Star
                            || node instanceof FrameExpression.ColumnsOf
                            || node instanceof FrameExpression.ColumnsLike)) {
                throw SqlError.of(
                        "INVALID_USAGE_OF_STAR_OR_REGEX",
                        "Invalid usage of '*' in %s. Name the columns, or count rows with count(lit(1)).",
                        names.starless());
            } else if (node instanceof Expression.Star star) {
                resolved.addAll(
                        context.analysis().nested(star.position(), () -> new Stars(context, names).expand(star)));
            } else if (node instanceof FrameExpression.ColumnsOf star) {
                resolved.addAll(new FrameColumns(names).expand(star));
            } else if (node instanceof FrameExpression.ColumnsLike like) {
                resolved.addAll(new FrameColumns(names).expand(like));
            } else {
                resolved.add(resolve(node));
            }
        }
        resolved.replaceAll(context.analysis().lineage::described);
        return resolved;
    }

    /** An expression that is computed from one row. {@code clause} names where it stands. */
    Argument scalar(Expression node, String clause) {
        Argument resolved = resolve(node);
        Expr expr = resolved.expr();
        if (expr.contains(Expr.Generator.class)) {
            throw misplacedGenerator(resolved).at(node.position());
        }
        boolean aggregate = expr.contains(Expr.Aggregate.class);
        if (aggregate || expr.contains(Expr.Window.class)) {
            throw SqlError.of(
                            aggregate && clause.equals("WHERE")
                                    ? "INVALID_WHERE_CONDITION"
                                    : "UNSUPPORTED_EXPR_FOR_OPERATOR",
                            "Aggregate and window functions are not allowed in %s: \"%s\".",
                            clause,
                            resolved.text())
                    .at(node.position());
        }
        return resolved;
    }

    /**
     * An input of a window, as a column if it is volatile, which DuckDB refuses there, or has a window itself, which
     * would multiply where the function reads it twice.
     */
    Argument beforeWindow(Argument input) {
        SelectPlan select = names.select();
        boolean separate = input.expr().contains(Expr.Window.class) || !Exprs.isDeterministic(input.expr());
        return select != null && separate ? input.with(select.define(input.expr())) : input;
    }

    static SqlError misplacedGenerator(Argument holder) {
        return SqlError.of(
                "UNSUPPORTED_GENERATOR.OUTSIDE_SELECT",
                "A generator is not supported outside the SELECT clause: \"%s\".",
                holder.text());
    }

    /** The condition of WHERE or ON. Its terms stay a plain AND, in which DuckDB finds join keys and filters. */
    Expr condition(Expression node, String clause) {
        if (node instanceof Expression.And and) {
            List<Expr> terms = new ArrayList<>();
            for (Expression term : and.terms()) {
                terms.add(term instanceof Expression.And ? condition(term, clause) : conjunct(term, clause));
            }
            return Exprs.and(terms);
        }
        return Subqueries.asFilter(asCondition(scalar(node, clause), clause, node.position()));
    }

    private Expr conjunct(Expression node, String clause) {
        Argument term = scalar(node, clause);
        if (term.type().equals(BOOLEAN)) {
            return Subqueries.asFilter(term.expr());
        }
        return context.analysis()
                .nested(
                        node.position(),
                        () -> context.call("and", Argument.of(Exprs.TRUE), term).expr());
    }

    Expr asCondition(Argument value, String clause, Position position) {
        if (!value.type().equals(BOOLEAN)) {
            throw SqlError.of(
                            clause.equals("ON")
                                    ? "JOIN_CONDITION_IS_NOT_BOOLEAN_TYPE"
                                    : "DATATYPE_MISMATCH.FILTER_NOT_BOOLEAN",
                            "The condition \"%s\" of %s has the type \"%s\", and must be a boolean.",
                            value.text(),
                            clause,
                            value.type())
                    .at(position);
        }
        return value.expr();
    }

    private Argument dispatch(Expression node) {
        if (node instanceof Expression.Column column) {
            return names.resolve(context.name(column.name()));
        } else if (node instanceof Expression.Literal literal) {
            return written(Exprs.literal(literal.value(), literal.type()));
        } else if (node instanceof Expression.Call call) {
            return new Calls(this).resolve(call);
        } else if (node instanceof Expression.Binary binary) {
            return binary(binary);
        } else if (node instanceof Expression.Alias alias) {
            return alias(alias);
        } else if (node instanceof Expression.Cast cast) {
            return cast(cast);
        } else if (node instanceof Expression.TypedLiteral literal) {
            return written(dateTime(literal));
        } else if (node instanceof Expression.Parameter marker) {
            Expr value = context.environment().parameter(marker);
            return value instanceof Expr.Literal literal ? written(literal) : Argument.of(value);
        } else if (node instanceof Expression.FieldAccess access) {
            Argument field = FieldAccess.access(context, resolve(access.base()), access.name());
            return new Argument(field.expr(), field.text()).described(field.metadata());
        } else if (node instanceof Expression.Subscript subscript) {
            return FieldAccess.subscript(context, resolve(subscript.base()), resolve(subscript.index()));
        } else if (node instanceof Expression.JsonPath path) {
            return jsonPath(path);
        } else if (node instanceof Expression.Subquery subquery) {
            return once(node, () -> new Subqueries(this).scalar(subquery.query()));
        } else if (node instanceof Expression.Exists exists) {
            return once(node, () -> new Subqueries(this).exists(exists.query()));
        } else if (node instanceof Expression.InQuery in) {
            return once(node, () -> new Subqueries(this).in(in, false));
        } else if (node instanceof Expression.Lambda lambda) {
            return new Argument(
                    Exprs.nullOf(DataType.VOID), "lambdafunction()", null, false, new OpenLambda(this, lambda));
        }
        return node instanceof FrameExpression own
                ? ofFrames(own)
                : node instanceof Expression.InputColumn ? operator(node) : Lineage.computed(operator(node));
    }

    private Argument ofFrames(FrameExpression node) {
        if (node instanceof FrameExpression.ColumnOf column) {
            return new FrameColumns(names).resolve(column);
        } else if (node instanceof FrameExpression.Annotated annotated) {
            return resolve(annotated.expression()).described(annotated.metadata());
        } else if (node instanceof Applied applied) {
            List<Argument> arguments = resolveAll(applied.arguments());
            Calls.refuseGenerators(arguments);
            return applied.rule().apply(arguments);
        }
        throw SqlError.of("INVALID_USAGE_OF_STAR_OR_REGEX", "Invalid usage of '*' or a regex in an expression.");
    }

    private Argument once(Expression subquery, Supplier<Argument> analyze) {
        SelectPlan select = names.select();
        // In HAVING and in a function's body, the same names can mean other things.
        boolean sameNames = !(names.first() instanceof Names.Switching)
                && !(names.last() instanceof Routines.Parameters)
                && names.variables().isEmpty();
        return select != null && sameNames ? select.subquery(subquery, analyze) : analyze.get();
    }

    private Argument operator(Expression node) {
        if (node instanceof Expression.And and) {
            return call("and", and.terms());
        } else if (node instanceof Expression.Or or) {
            return call("or", or.terms());
        } else if (node instanceof Expression.Not not) {
            return negation(not.operand());
        } else if (node instanceof Expression.IsNull test) {
            return call(test.negated() ? "isnotnull" : "isnull", List.of(test.operand()));
        } else if (node instanceof Expression.Between between) {
            return call("between", List.of(between.value(), between.low(), between.high()));
        } else if (node instanceof Expression.InList in) {
            return call(
                    "in",
                    Stream.concat(Stream.of(in.value()), in.items().stream()).toList());
        } else if (node instanceof Expression.LikeMany like) {
            return likeMany(like);
        } else if (node instanceof Expression.InputColumn input) {
            List<Scope.Entry> columns = names.scope().columns();
            return Stars.argument(
                    columns.get(SelectList.index(input.number(), columns.size(), "GROUP BY", input.position())));
        } else if (node instanceof Expression.TableArgument table) {
            new Queries(context).query(table.query());
            throw SqlError.of(
                    "TABLE_VALUED_ARGUMENTS_NOT_YET_IMPLEMENTED_FOR_SQL_FUNCTIONS",
                    "Only a table function written in Python takes a TABLE argument.");
        } else if (node instanceof Expression.Unary unary) {
            return unary(unary);
        } else if (node instanceof Expression.Case choice) {
            return choice(choice);
        } else if (node instanceof Expression.Row row) {
            return call("row constructor", row.items());
        } else if (node instanceof Expression.Star) {
            throw SqlError.of("INVALID_USAGE_OF_STAR_OR_REGEX", "Invalid usage of '*' in an expression.");
        }
        throw SqlError.of("NAMED_PARAMETERS_NOT_SUPPORTED", "A named argument is not allowed in this place.");
    }

    /** IN (query) is never NULL, so it matters that Spark moves a NOT down to it. */
    private Argument negation(Expression operand) {
        if (operand instanceof Expression.InQuery in) {
            return new Subqueries(this).in(in, true);
        } else if (!hasInQuery(operand)) {
            return call("not", List.of(operand));
        } else if (operand instanceof Expression.Not not) {
            return resolve(not.operand());
        }
        return call(
                operand instanceof Expression.And ? "or" : "and",
                terms(operand).stream()
                        .<Expression>map(term -> new Expression.Not(term, term.position()))
                        .toList());
    }

    private static boolean hasInQuery(Expression node) {
        return node instanceof Expression.InQuery || terms(node).stream().anyMatch(Expressions::hasInQuery);
    }

    private static List<Expression> terms(Expression node) {
        if (node instanceof Expression.And and) {
            return and.terms();
        }
        return node instanceof Expression.Or or
                ? or.terms()
                : node instanceof Expression.Not not ? List.of(not.operand()) : List.of();
    }

    private Argument call(String function, List<Expression> operands) {
        List<Argument> arguments = resolveAll(operands);
        Calls.refuseGenerators(arguments);
        return Builtins.ALL.call(function, context.analysis().chars.pad(function, arguments), context.environment());
    }

    private Argument likeMany(Expression.LikeMany node) {
        Argument value = resolve(node.value());
        List<Argument> patterns = resolveAll(node.patterns());
        Argument[] tests = patterns.stream()
                .map(pattern -> context.call(node.function(), value, pattern))
                .map(test -> node.negated() ? context.call("not", test) : test)
                .toArray(Argument[]::new);
        Argument whole = tests.length == 1 ? tests[0] : context.call(node.all() ? "and" : "or", tests);
        Expr shared = Lets.of(List.of(value.expr()), whole.expr());
        if (!patterns.stream()
                .allMatch(pattern -> Exprs.isConstant(pattern.expr()) && Types.isString(pattern.type()))) {
            return new Argument(shared, whole.text());
        }
        String operand = node.function().equals("ilike") ? "lower(" + value.text() + ")" : value.text();
        return new Argument(
                shared.withNullable(true),
                (node.negated() ? "notlike" : "like") + (node.all() ? "all(" : "any(") + operand + ")");
    }

    private Argument written(Expr.Literal literal) {
        String text = ValueText.inColumnName(
                literal.value(), literal.type(), context.environment().zone());
        return new Argument(literal, text, null, true, null);
    }

    private Argument binary(Expression.Binary node) {
        if (node.left() instanceof Expression.Star || node.right() instanceof Expression.Star) {
            return operator(node.left() instanceof Expression.Star ? node.left() : node.right());
        }
        return call(node.operator().equals("||") ? "concat" : node.operator(), List.of(node.left(), node.right()));
    }

    private Argument unary(Expression.Unary node) {
        Argument operand = resolve(node.operand());
        return switch (node.operator()) {
            case "-" -> new Argument(context.call("negative", operand).expr(), "(- " + operand.text() + ")");
            case "+" -> context.call("positive", operand);
            default -> context.call(node.operator(), operand);
        };
    }

    private Argument alias(Expression.Alias node) {
        Argument value = resolve(node.expression());
        if (node.names().size() > 1) {
            throw SqlError.of(
                    "MULTI_ALIAS_WITHOUT_GENERATOR",
                    "Several aliases are allowed only for a generator: \"%s\".",
                    value.text());
        }
        String name = node.names().get(0);
        return new Argument(value.expr(), value.text() + " AS " + name, name, false, null, value.metadata());
    }

    private Argument choice(Expression.Case node) {
        Expression operand = node.operand();
        Argument subject = operand == null ? null : resolve(operand);
        List<Argument> parts = new ArrayList<>();
        for (Expression.When branch : node.branches()) {
            Argument condition = resolve(branch.condition());
            parts.add(subject == null ? condition : context.call("=", subject, condition));
            parts.add(resolve(branch.result()));
        }
        Expression otherwise = node.otherwise();
        if (otherwise != null) {
            parts.add(resolve(otherwise));
        }
        Calls.refuseGenerators(parts);
        Argument result = Builtins.ALL.call("when", parts, context.environment());
        return subject == null ? result : result.with(Lets.of(List.of(subject.expr()), result.expr()));
    }

    private Argument cast(Expression.Cast node) {
        TimeLiteral time = TimeLiterals.of(node.operand());
        Argument operand = time == null ? resolve(node.operand()) : TimeLiterals.operand(time, node.type());
        Calls.refuseGenerators(List.of(operand));
        DataType type = Types.inQueries(node.type());
        Expr value = operand.expr();
        if (Types.isDateTime(type) && value instanceof Expr.Literal literal && literal.value() instanceof String text) {
            value = Objects.requireNonNullElse(special(text), value);
        }
        Expr result =
                Casts.explicit(value, type, new ValueCasts(context.environment().zone(), node.lenient()));
        if (time != null && !node.lenient() && (type.equals(DataType.INT) || type.equals(DataType.BIGINT))) {
            result = result.withNullable(false);
        }
        String text = (node.lenient() ? "TRY_CAST(" : "CAST(") + operand.text() + " AS " + type + ")";
        return new Argument(result, Types.isNested(type) ? operand.text() : text).described(Doc.EMPTY);
    }

    /** The moment that 'epoch', 'today' and the like stand for. */
    private @Nullable Expr special(String text) {
        Environment environment = context.environment();
        ZonedDateTime moment = DateTimes.parseSpecial(text, environment.now().atZone(environment.zone()));
        return moment == null ? null : Exprs.literal(moment.toInstant(), TIMESTAMP);
    }

    private Expr.Literal dateTime(Expression.TypedLiteral node) {
        if (TimeLiterals.of(node) != null) {
            throw TimeLiteral.unsupportedType();
        }
        DataType type = switch (node.keyword()) {
            case "DATE" -> DataType.DATE;
            case "TIMESTAMP_NTZ" -> DataType.TIMESTAMP_NTZ;
            default -> TIMESTAMP;
        };
        Expr source = Objects.requireNonNullElse(special(node.text()), literal(node.text()));
        if (context.cast(source, type) instanceof Expr.Literal value) {
            return Exprs.literal(value.value(), type);
        }
        throw SqlError.of(
                "INVALID_TYPED_LITERAL",
                "The value of the typed literal \"%s\" is invalid: '%s'.",
                node.keyword(),
                node.text());
    }

    private Argument jsonPath(Expression.JsonPath node) {
        Argument value = context.call("json path", resolve(node.base()), Argument.of(literal(node.path())));
        String name = lastField(node);
        return new Argument(value.expr(), value.text() + " AS " + name, name, false, null);
    }

    /** The last field of a path, which names its column. */
    static String lastField(Expression.JsonPath node) {
        String fields = node.path().replaceAll("(\\[[0-9*]+])+$", "");
        if (fields.endsWith("`")) {
            return fields.substring(fields.lastIndexOf(".`") + 2, fields.length() - 1);
        }
        return fields.endsWith("']")
                ? fields.substring(fields.lastIndexOf("['") + 2, fields.length() - 2)
                : fields.substring(fields.lastIndexOf('.') + 1);
    }
}
