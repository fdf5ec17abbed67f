package dev.minilake.internal.sql.analyzer;

import static dev.minilake.internal.sql.plan.Exprs.literal;
import static dev.minilake.sql.DataType.BIGINT;
import static dev.minilake.sql.DataType.DOUBLE;
import static dev.minilake.sql.DataType.TIMESTAMP;

import dev.minilake.Doc;
import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.base.value.FieldMetadata;
import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.sql.ast.Expression;
import dev.minilake.internal.sql.ast.FrameStep;
import dev.minilake.internal.sql.ast.QueryBody;
import dev.minilake.internal.sql.ast.Relation;
import dev.minilake.internal.sql.function.Argument;
import dev.minilake.internal.sql.function.Builtin;
import dev.minilake.internal.sql.parser.MetricsParser;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.internal.sql.plan.Plan;
import dev.minilake.internal.sql.plan.Typing;
import dev.minilake.sql.DataType;
import dev.minilake.sql.DataType.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Plans what stands in a FROM clause. */
final class Relations {
    private final Surroundings context;

    Relations(Surroundings context) {
        this.context = context;
    }

    From relation(Relation node) {
        // A chain of steps may be far longer than SQL nests, and comes with a stack for that.
        return node instanceof FrameStep step
                ? new FrameSteps(context).step(step)
                : context.analysis().nested(node.position(), () -> dispatch(node));
    }

    private From dispatch(Relation node) {
        if (node instanceof Relation.Table table) {
            return table(table);
        } else if (node instanceof Relation.Streamed stream) {
            return read(context.environment().stream(context.name(stream.name()), stream.options()));
        } else if (node instanceof Relation.Watermarked marked) {
            return relation(context.environment().watermarked(marked.input(), marked.time(), marked.delay()));
        } else if (node instanceof Relation.Aliased aliased) {
            From input = relation(aliased.input());
            List<String> names = rename(input.scope().names(), aliased.columns());
            Scope scope =
                    Scope.of(List.of(aliased.alias()), names, input.scope().output());
            return new From(
                    input.plan(),
                    input.scope()
                            .metadata()
                            .map(column -> scope.withMetadata(List.of(aliased.alias()), column))
                            .orElse(scope)
                            .partitionedBy(input.scope().partition()));
        } else if (node instanceof Relation.Derived derived) {
            return new Queries(context).query(derived.query()).named(List.of());
        } else if (node instanceof Relation.Description described) {
            return read(context.environment()
                    .description(context.name(described.table()), described.history(), described.limit()));
        } else if (node instanceof Relation.Join join) {
            return new Joins(context).join(join);
        } else if (node instanceof Relation.TableFunction call) {
            return tableFunction(call);
        } else if (node instanceof Relation.LateralView view) {
            return lateralView(view);
        } else if (node instanceof Relation.Pivot pivot) {
            return new Pivots(context, relation(pivot.input())).pivot(pivot, null);
        } else if (node instanceof Relation.Unpivot unpivot) {
            return new Pivots(context, relation(unpivot.input())).unpivot(unpivot);
        }
        return node instanceof Relation.Sample sample ? sample(sample) : replaced((Relation.Replaced) node);
    }

    /** The aliases, if there are any. */
    static List<String> rename(List<String> names, List<String> aliases) {
        if (!aliases.isEmpty() && aliases.size() != names.size()) {
            throw SqlError.of(
                    "ASSIGNMENT_ARITY_MISMATCH",
                    "The number of column aliases, %d, does not match the number of columns, %d.",
                    aliases.size(),
                    names.size());
        }
        return aliases.isEmpty() ? names : aliases;
    }

    private From table(Relation.Table node) {
        List<String> name = context.name(node.name());
        Supplier<AnalyzedQuery> common =
                name.size() == 1 ? context.commonTables().get(name.get(0).toLowerCase(Locale.ROOT)) : null;
        Relation.TimeTravel asOf = node.asOf();
        if (common == null) {
            return read(context.environment().relation(name, asOf == null ? null : asOf(asOf), node.options()));
        } else if (asOf != null) {
            throw SqlError.of(
                    "UNSUPPORTED_FEATURE.TIME_TRAVEL",
                    "Time travel is not possible on the common table %s.",
                    SqlError.quote(name));
        }
        return common.get().named(name);
    }

    private Environment.AsOf asOf(Relation.TimeTravel travel) {
        Argument written = context.expressions(Scope.EMPTY).scalar(travel.value(), "AS OF");
        Expr value = travel.byVersion() ? written.expr() : context.cast(written.expr(), TIMESTAMP);
        if (!Exprs.isDeterministic(value)) {
            throw SqlError.of(
                    "INVALID_TIME_TRAVEL_TIMESTAMP_EXPR.NON_DETERMINISTIC",
                    "The expression \"%s\" must be deterministic.",
                    written.text());
        }
        return new Environment.AsOf(
                travel.byVersion(), new Expr.Literal(context.environment().evaluate(value), value.type()));
    }

    From read(Environment.Relation relation) {
        if (relation instanceof Environment.Tree view) {
            return Surroundings.elsewhere(() -> new FrameSteps(context).view(view));
        }
        From rows = rowsOf(relation);
        List<Field> declared = relation.columns();
        List<Scope.Entry> columns = rows.scope().columns();
        for (int i = 0; i < Math.min(declared.size(), columns.size()); i++) {
            Doc metadata = FieldMetadata.of(declared.get(i));
            if (!metadata.isEmpty()) {
                context.analysis().lineage.describe(columns.get(i).column(), metadata);
            }
        }
        return rows;
    }

    private From rowsOf(Environment.Relation relation) {
        List<String> names = relation.columns().stream().map(Field::name).toList();
        List<Typing> declared = relation.columns().stream().map(Typing::of).toList();
        List<DataType> types =
                declared.stream().map(column -> Types.plain(column.type())).toList();
        Plan plan;
        if (relation instanceof Environment.Files files) {
            List<Expr.Column> columns = context.newColumns(declared);
            Expr.Column metadata = context.newColumn(new Typing(files.metadata(), false));
            List<Expr.Column> output =
                    Stream.concat(columns.stream(), Stream.of(metadata)).toList();
            return new From(
                    new Plan.Scan(files.source(), output),
                    Scope.of(files.name(), names, columns).withMetadata(files.name(), metadata));
        } else if (relation instanceof Environment.MetricView view) {
            From rows = Surroundings.elsewhere(() -> new MetricViews(context.in(view.home())).read((QueryBody.Metrics)
                    MetricsParser.parse(context.analysis().expand(view.yaml())).body()));
            return new From(
                    view.hidesRows() ? ViewReads.fenced(rows.plan()) : rows.plan(),
                    Scope.of(view.name(), names, rows.scope().output()));
        } else if (relation instanceof Environment.Table table) {
            plan = new Plan.Scan(table.source(), context.newColumns(declared));
        } else if (relation instanceof Environment.Rows rows) {
            List<List<Expr>> cells = rows.rows().stream()
                    .map(row -> IntStream.range(0, row.length)
                            .<Expr>mapToObj(i -> Exprs.literal(row[i], types.get(i)))
                            .toList())
                    .toList();
            plan = new Plan.Values(cells, context.newColumns(declared));
            if (rows.name().isEmpty()) {
                context.analysis().local.add(plan);
            }
        } else {
            return Surroundings.elsewhere(() -> ViewReads.read(context, (Environment.View) relation))
                    .named(relation.name());
        }
        return new AnalyzedQuery(plan, names).named(relation.name());
    }

    private From tableFunction(Relation.TableFunction node) {
        List<String> name = context.name(node.name());
        String last = name.get(name.size() - 1).toLowerCase(Locale.ROOT);
        Expressions expressions = context.expressions(Scope.EMPTY);
        UserFunction own = context.environment().userFunction(name);
        if (own instanceof UserFunction.Table table) {
            return new UserTables(context, table).call(node.arguments());
        }
        Builtin builtin = Calls.builtin(name);
        if (builtin != null && builtin.refusal() != null) {
            throw SqlError.unsupported("the function " + SqlError.quote(last) + ", because " + builtin.refusal());
        } else if (builtin != null && builtin.kind() == Builtin.Kind.GENERATOR) {
            Expression.Call call = Expression.Call.of(last, node.arguments(), node.position());
            From rows =
                    Generators.apply(context, new Plan.OneRow(), generator(expressions, call), List.of(), List.of());
            return new From(Plan.select(rows.plan(), rows.scope().output()), rows.scope());
        }
        if (own != null) {
            throw Routines.notTable(List.of(own.name()));
        }
        Environment.Routine routine = context.environment().routine(name);
        if (routine != null) {
            return new Routines(expressions).table(routine, node.arguments()).named(List.of(last));
        }
        if (last.equals("event_log")
                && node.arguments().size() == 1
                && node.arguments().get(0) instanceof Expression.TableArgument table
                && table.query().body() instanceof QueryBody.Select select
                && select.from() instanceof Relation.Table named) {
            return read(context.environment().eventLog(context.name(named.name())));
        }
        NamedArguments arguments = new NamedArguments(expressions, node.arguments());
        if (name.size() == 1 && last.equals("range")) {
            return range(arguments.arrange(last, List.of(), index -> null));
        }
        Environment.Relation relation = name.size() > 1
                ? null
                : context.environment().tableFunction(last, arguments.positional(), arguments.named());
        if (relation == null) {
            throw SqlError.of(
                    "UNRESOLVABLE_TABLE_VALUED_FUNCTION",
                    "Could not resolve %s to a table-valued function.",
                    SqlError.quote(name));
        }
        return read(relation);
    }

    private From range(List<Argument> arguments) {
        List<Expr> bounds = context.call("range bounds", arguments.toArray(Argument[]::new))
                .expr()
                .children();
        From rows = new AnalyzedQuery(
                        new Plan.TableFunction("range", bounds, List.of(context.newColumn(new Typing(BIGINT, false)))),
                        List.of("id"))
                .named(List.of());
        return arguments.size() > bounds.size()
                        && bounds.stream().allMatch(Expr.Literal.class::isInstance)
                        && arguments.get(bounds.size()).expr() instanceof Expr.Literal given
                        && given.value() instanceof Number count
                        && count.intValue() > 1
                ? new Partitions(context).slice(rows, bounds, count.intValue())
                : rows;
    }

    private static Expr.Generator generator(Expressions expressions, Expression.Call call) {
        Argument value = expressions.resolve(call);
        if (value.expr() instanceof Expr.Generator generator && !generator.contains(Expr.Aggregate.class)) {
            return generator;
        }
        throw SqlError.of("UNSUPPORTED_GENERATOR.NOT_GENERATOR", "\"%s\" is expected to be a generator.", value.text())
                .at(call.position());
    }

    private From lateralView(Relation.LateralView node) {
        From input = relation(node.input());
        Expr.Generator generator =
                generator(context.expressions(input.scope()).withoutStars("LATERAL VIEW"), node.generator());
        Correlations.checkIndependent(generator, "a generator");
        Correlations.refuseOuter(context, generator, "LATERAL VIEW");
        String alias = node.alias();
        From rows = Generators.apply(
                context,
                input.plan(),
                node.outer() ? generator.outer() : generator,
                alias == null ? List.of() : List.of(alias),
                node.columns());
        return new From(rows.plan(), Scope.concat(input.scope(), rows.scope()));
    }

    private From sample(Relation.Sample node) {
        From input = relation(node.input());
        Expression rows = node.rows();
        if (rows != null) {
            return new From(new Plan.Limit(input.plan(), new Queries(context).count(rows, "limit"), 0), input.scope());
        }
        context.analysis().local.distribute(input.plan());
        Long seed = node.seed();
        Expr draw = seed == null ? context.invoke("rand") : context.invoke("rand", literal(seed));
        return new From(
                new Plan.Filter(input.plan(), context.invoke("<", draw, Exprs.literal(node.fraction(), DOUBLE))),
                input.scope());
    }

    private From replaced(Relation.Replaced node) {
        From from = relation(node.input());
        for (Expression.Alias assignment : node.columns()) {
            Scope scope = from.scope();
            Scope.Match target = scope.find(assignment.names());
            if (target == null) {
                throw scope.unresolved(assignment.names()).at(assignment.position());
            }
            SelectPlan steps = new SelectPlan(context, from.plan());
            Argument assigned =
                    new Expressions(context, Names.of(context, scope).in(steps)).resolve(assignment.expression());
            if (assigned.expr().contains(part -> part instanceof Expr.Aggregate || part instanceof Expr.Generator)) {
                throw SqlError.of(
                                "PIPE_OPERATOR_CONTAINS_AGGREGATE_FUNCTION",
                                "|> SET cannot have the aggregate or generator \"%s\".",
                                assigned.text())
                        .at(assignment.position());
            }
            Expr.Column value = steps.define(assigned.expr());
            steps.separateWindows();
            steps.computeInputsOf(List.of(value));
            List<Scope.Entry> columns = new ArrayList<>(scope.columns());
            columns.set(
                    columns.indexOf(target.entry()),
                    new Scope.Entry(List.of(), target.entry().name(), value));
            List<Scope.Entry> hidden = Stream.concat(scope.hidden().stream(), Stream.of(target.entry()))
                    .toList();
            from = new From(steps.plan(), new Scope(columns, hidden));
        }
        return from;
    }
}
