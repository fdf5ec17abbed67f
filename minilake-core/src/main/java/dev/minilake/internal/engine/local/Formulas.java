package dev.minilake.internal.engine.local;

import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.base.value.Values;
import dev.minilake.internal.sql.plan.Args;
import dev.minilake.internal.sql.plan.Callee;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.JavaBody;
import dev.minilake.internal.sql.plan.Operator;
import dev.minilake.internal.sql.plan.Plan;
import dev.minilake.internal.sql.types.ValueCasts;
import dev.minilake.sql.DataType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns the expressions of one operator into formulas over its input's rows. */
final class Formulas {
    private static final int DEEPEST = 100;

    private final Map<Integer, Integer> positions = new HashMap<>();
    private final Function<Plan, List<@Nullable Object[]>> subqueries;
    private final Budget budget;
    private Map<String, Formula> variables = Map.of();
    private int depth;
    private int steps = 1;

    Formulas(List<Expr.Column> input, Function<Plan, List<@Nullable Object[]>> subqueries, Budget budget) {
        for (int i = 0; i < input.size(); i++) {
            positions.put(input.get(i).id(), i);
        }
        this.subqueries = subqueries;
        this.budget = budget;
    }

    /** Pays for computing all the formulas that were made, for so many rows. */
    void spendOn(long rows) {
        budget.spend(rows * steps);
    }

    Formula[] of(List<? extends Expr> exprs) {
        Formula[] formulas = new Formula[exprs.size()];
        for (int i = 0; i < formulas.length; i++) {
            formulas[i] = of(exprs.get(i));
        }
        return formulas;
    }

    /** Gives the values by which rows are grouped or sorted. */
    Formula[] keys(List<? extends Expr> exprs) {
        exprs.forEach(key -> LocalValues.requireOrdered(key.type()));
        return readWhole(exprs);
    }

    /** For what takes time, or makes a value, in proportion to the size of these. */
    private Formula[] readWhole(List<? extends Expr> exprs) {
        Formula[] formulas = of(exprs);
        for (int i = 0; i < formulas.length; i++) {
            DataType type = exprs.get(i).type();
            if (Types.isNested(type) || Types.isString(type) || type.kind() == DataType.Kind.BINARY) {
                Formula unpaid = formulas[i];
                formulas[i] = row -> paid(unpaid.of(row));
            }
        }
        return formulas;
    }

    Formula of(Expr expr) {
        steps++;
        budget.spend(1);
        if (expr instanceof Expr.Column column) {
            Integer position = positions.get(column.id());
            if (position == null) {
                throw new Declined("a column of an outer query");
            }
            return row -> row[position];
        } else if (expr instanceof Expr.Literal literal) {
            Object value = kept(literal.value(), literal.type());
            return row -> value;
        }
        Declined.unless(++depth <= DEEPEST, "depth");
        Formula formula = compound(expr);
        depth--;
        return formula;
    }

    /** A value from outside, once it is paid for. */
    private @Nullable Object kept(@Nullable Object value, DataType type) {
        return LocalValues.stored(paid(value), type);
    }

    private @Nullable Object paid(@Nullable Object value) {
        budget.spend(Values.size(value) - 1);
        return value;
    }

    private Formula compound(Expr expr) {
        if (expr instanceof Expr.Call call) {
            return call(call);
        } else if (expr instanceof Expr.Cast cast) {
            Formula operand = of(cast.value());
            ValueCasts casts = new ValueCasts(cast.zone(), cast.lenient());
            return row -> {
                Object value = operand.of(row);
                return value == null
                        ? null
                        : kept(casts.cast(value, cast.value().type(), cast.type()), cast.type());
            };
        } else if (expr instanceof Expr.Case choice) {
            return cases(of(choice.conditions()), of(choice.results()), of(choice.otherwise()));
        } else if (expr instanceof Expr.Let let) {
            return let(let);
        } else if (expr instanceof Expr.Variable variable) {
            return Objects.requireNonNull(variables.get(variable.name()));
        } else if (expr instanceof Expr.Subquery subquery) {
            return subquery(subquery);
        }
        throw new Declined(expr.getClass().getSimpleName());
    }

    private Formula call(Expr.Call call) {
        Declined.unless(call.callee().deterministic(), "a function that must not run twice");
        if (call.callee() instanceof Operator operator) {
            boolean nests = operator == Operator.ARRAY || operator == Operator.STRUCT;
            return LocalOperators.of(operator, call, nests ? readWhole(call.args()) : of(call.args()));
        }
        JavaBody body =
                call.callee() instanceof Callee.Java java ? java.body() : ((Callee.Native) call.callee()).inJava();
        if (body == null) {
            throw new Declined(((Callee.Native) call.callee()).spelling());
        }
        Formula[] args = readWhole(call.args());
        int last = args.length - 1;
        if (call.callee() instanceof Callee.Native
                && last > 0
                && call.args().get(last).is(Operator.RAISE)) {
            // The spelling raises it only in some cases, in which the body fails by itself.
            args[last] = row -> null;
        }
        return row -> kept(body.apply(new Args(Formula.all(args, row))), call.type());
    }

    private static Formula cases(Formula[] conditions, Formula[] results, Formula otherwise) {
        return row -> {
            for (int i = 0; i < conditions.length; i++) {
                if (conditions[i].holdsFor(row)) {
                    return results[i].of(row);
                }
            }
            return otherwise.of(row);
        };
    }

    private Formula let(Expr.Let let) {
        Formula[] values = of(let.values());
        @Nullable Object[] current = new Object[values.length];
        Map<String, Formula> outer = variables;
        variables = new HashMap<>(outer);
        for (int i = 0; i < values.length; i++) {
            int position = i;
            variables.put(let.variables().get(i).name(), row -> current[position]);
        }
        Formula body = of(let.body());
        variables = outer;
        return row -> {
            for (int i = 0; i < values.length; i++) {
                current[i] = values[i].of(row);
            }
            return body.of(row);
        };
    }

    private Formula subquery(Expr.Subquery subquery) {
        Declined.unless(subquery.outer().isEmpty() && subquery.args().size() <= 1, "a subquery of this form");
        List<@Nullable Object[]> rows = subqueries.apply(subquery.plan());
        if (subquery.use() == Expr.Subquery.Use.EXISTS) {
            return row -> !rows.isEmpty();
        } else if (subquery.use() == Expr.Subquery.Use.SCALAR) {
            Declined.unless(rows.size() <= 1, "a failure");
            return row -> rows.isEmpty() ? null : rows.get(0)[0];
        }
        Declined.unless(!Types.isNested(subquery.args().get(0).type()), "a comparison of nested values");
        Formula sought = of(subquery.args().get(0));
        List<@Nullable Object> items = new ArrayList<>();
        rows.forEach(found -> items.add(found[0]));
        steps += items.size();
        return row -> LocalOperators.in(sought.of(row), items);
    }
}
