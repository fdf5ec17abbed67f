package dev.minilake.internal.sql.analyzer;

import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.sql.ast.Expression;
import dev.minilake.internal.sql.ast.FrameStep;
import dev.minilake.internal.sql.ast.Relation;
import dev.minilake.internal.sql.function.Argument;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.internal.sql.plan.Operator;
import dev.minilake.internal.sql.plan.Plan;
import dev.minilake.sql.DataType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Plans joins. */
final class Joins {
    /** What becomes of a left row for which a lateral generator gives nothing. */
    private enum Unmatched {
        DROPPED,
        KEPT,
        /** Without ON, Spark's LEFT JOIN drops it, against its own documentation. */
        REFUSED
    }

    private final Surroundings context;

    Joins(Surroundings context) {
        this.context = context;
    }

    From join(Relation.Join node) {
        int readsBefore = outerReads();
        From left = new Relations(context).relation(node.left());
        int readsBetween = outerReads();
        boolean lateral = isLateral(node.right());
        Plan.JoinKind kind = node.type() == Relation.JoinType.CROSS
                ? Plan.JoinKind.INNER
                : Plan.JoinKind.valueOf(node.type().name());
        if (lateral && kind != Plan.JoinKind.INNER && kind != Plan.JoinKind.LEFT) {
            throw SqlError.of("INVALID_LATERAL_JOIN_TYPE", "A %s JOIN cannot be LATERAL.", kind);
        }
        Surroundings inner =
                lateral ? context.inside(new Outer(Names.of(context, left.scope()), context.outer())) : context;
        From right = new Relations(inner).relation(node.right());
        MetricViews.refuseJoin(context, left);
        MetricViews.refuseJoin(context, right);
        boolean keepsLeft = kind != Plan.JoinKind.RIGHT && kind != Plan.JoinKind.FULL;
        boolean keepsRight = kind == Plan.JoinKind.INNER || kind == Plan.JoinKind.RIGHT;
        if ((!keepsLeft && readsBetween > readsBefore) || (!keepsRight && outerReads() > readsBetween)) {
            throw Correlations.outerInOptionalSide();
        } else if (lateral) {
            Correlations.checkLateral(left.plan(), right.plan());
        }
        context.analysis().lineage.join(left.scope(), right.scope());
        if (node.natural() || !node.using().isEmpty()) {
            return using(
                    kind,
                    padded(left, kind, Plan.JoinKind.RIGHT),
                    padded(right, kind, Plan.JoinKind.LEFT),
                    node.natural() ? sharedNames(left, right) : node.using(),
                    lateral);
        }
        Scope both = Scope.concat(left.scope(), right.scope());
        Expression on = node.on();
        Expr condition =
                on == null ? null : context.expressions(both).withoutStars("ON").condition(on, "ON");
        if (condition != null && Exprs.isRandom(condition)) {
            throw SqlError.of(
                    "INVALID_NON_DETERMINISTIC_EXPRESSIONS", "The condition of a join must be deterministic.");
        }
        if (condition != null) {
            Correlations.checkJoinCondition(condition, left.plan(), right.plan());
            UserCalls.checkJoin(kind, condition, left.plan(), right.plan());
        }
        Plan inOrder = lateral ? rowByRow(kind, left.plan(), right.plan(), condition) : null;
        return new From(
                inOrder != null ? inOrder : new Plan.Join(kind, left.plan(), right.plan(), condition, lateral),
                isFilter(kind)
                        ? left.scope()
                        : Scope.concat(
                                padded(left, kind, Plan.JoinKind.RIGHT).scope(),
                                padded(right, kind, Plan.JoinKind.LEFT).scope()));
    }

    private int outerReads() {
        Outer outer = context.outer();
        return outer == null ? 0 : outer.reads();
    }

    /**
     * A lateral join with a generator, or with expressions of the left row, as steps on the left's rows. DuckDB's own
     * would lose their order. Null where the right side is more than that.
     */
    private static @Nullable Plan rowByRow(Plan.JoinKind kind, Plan left, Plan right, @Nullable Expr condition) {
        boolean keepsAll = kind == Plan.JoinKind.LEFT;
        Plan joined = keepsAll && condition != null && !condition.equals(Exprs.TRUE)
                ? null
                : stacked(
                        left,
                        right,
                        !keepsAll ? Unmatched.DROPPED : condition == null ? Unmatched.REFUSED : Unmatched.KEPT);
        return joined == null || condition == null ? joined : new Plan.Filter(joined, condition);
    }

    private static boolean isPartOf(Plan rows, Expr value) {
        return value.is(Operator.FIELD)
                ? isPartOf(rows, value.children().get(0))
                : rows.output().contains(value);
    }

    private static @Nullable Plan stacked(Plan left, Plan right, Unmatched unmatched) {
        if (right instanceof Plan.OneRow) {
            return left;
        }
        if (right instanceof Plan.Scan scan && scan.source() instanceof UserTables.Call call && call.takesOneRow()) {
            Plan rows = call.forEachRowOf(left, scan.output(), unmatched != Unmatched.DROPPED);
            Expr generated = scan.output().get(0);
            return unmatched == Unmatched.REFUSED
                    ? new Plan.Filter(
                            rows, Exprs.when(generated, Exprs.TRUE, Exprs.raise(DataType.BOOLEAN, unmatchedRow())))
                    : rows;
        }
        if (!(right instanceof Plan.Project project)
                || project.expressions().stream().anyMatch(expr -> expr.contains(Expr.Window.class))) {
            return null;
        }
        Plan input = stacked(left, project.input(), unmatched);

        List<Plan.Computed> added = new ArrayList<>();
        for (Plan.Computed item : project.columns()) {
            Expr value = item.expr();
            if (unmatched != Unmatched.DROPPED && value.is(Operator.UNNEST)) {
                value = value.mapChildren(rows -> unmatched == Unmatched.KEPT
                        ? new Expr.Generator(rows).outer().rows()
                        : requireSome(rows));
            } else if (unmatched == Unmatched.KEPT && !isPartOf(project.input(), value)) {
                // It would not be NULL beside a row that generates nothing.
                return null;
            }
            if (!value.equals(item.column())) {
                added.add(new Plan.Computed(item.column(), value));
            }
        }
        return input == null ? null : Plan.extend(input, added);
    }

    private static SqlError unmatchedRow() {
        return SqlError.unsupported("LEFT JOIN LATERAL without ON for a row that generates nothing, which"
                + " Spark drops; write ON true to keep it, or JOIN LATERAL to drop it");
    }

    private static Expr requireSome(Expr rows) {
        return Exprs.exact(
                rows.type(),
                "CASE WHEN len($1) > 0 THEN $1 ELSE $2 END",
                rows,
                Exprs.raise(rows.type(), unmatchedRow()));
    }

    /** One side as the join gives it. A full join fills it with NULLs, and so does one of the kind {@code other}. */
    private static From padded(From side, Plan.JoinKind kind, Plan.JoinKind other) {
        return kind == other || kind == Plan.JoinKind.FULL
                ? new From(side.plan(), side.scope().orNull(column -> true))
                : side;
    }

    private static boolean isFilter(Plan.JoinKind kind) {
        return kind == Plan.JoinKind.SEMI || kind == Plan.JoinKind.ANTI;
    }

    private static boolean isLateral(Relation node) {
        return node instanceof Relation.Aliased aliased
                ? isLateral(aliased.input())
                : node instanceof FrameStep.Lateral
                        || (node instanceof Relation.Derived derived && derived.lateral())
                        || (node instanceof Relation.TableFunction call && call.lateral());
    }

    private static List<String> sharedNames(From left, From right) {
        return left.scope().names().stream()
                .filter(name -> right.scope().names().stream().anyMatch(name::equalsIgnoreCase))
                .distinct()
                .toList();
    }

    /** Each key appears once, and first; the side's own copy stays reachable by its qualified name. */
    private From using(Plan.JoinKind kind, From left, From right, List<String> names, boolean lateral) {
        Scope both = isFilter(kind) ? left.scope() : Scope.concat(left.scope(), right.scope());
        List<Scope.Entry> keys = new ArrayList<>();
        List<Scope.Entry> rest = new ArrayList<>(both.columns());
        List<Scope.Entry> hidden = new ArrayList<>(both.hidden());
        List<Expr> conditions = new ArrayList<>();
        List<Plan.Computed> merged = new ArrayList<>();
        for (String name : names) {
            Scope.Entry a = key(left, name, "left");
            Scope.Entry b = key(right, name, "right");
            conditions.add(context.call("=", new Argument(a.column(), a.name()), new Argument(b.column(), b.name()))
                    .expr());
            rest.removeAll(List.of(a, b));
            if (kind == Plan.JoinKind.FULL) {
                Plan.Computed either = context.computed(context.invoke("coalesce", a.column(), b.column()));
                merged.add(either);
                keys.add(new Scope.Entry(List.of(), a.name(), either.column()));
                hidden.addAll(List.of(a, b));
            } else {
                keys.add(kind == Plan.JoinKind.RIGHT ? b : a);
                hidden.addAll(isFilter(kind) ? List.of() : List.of(kind == Plan.JoinKind.RIGHT ? a : b));
            }
        }
        keys.addAll(rest);
        Plan plan = new Plan.Join(kind, left.plan(), right.plan(), Exprs.and(conditions), lateral);
        return new From(Plan.extend(plan, merged), new Scope(keys, hidden));
    }

    private static Scope.Entry key(From side, String name, String which) {
        return side.scope().columns().stream()
                .filter(entry -> entry.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> SqlError.of(
                        "UNRESOLVED_USING_COLUMN_FOR_JOIN",
                        "USING column %s cannot be resolved on the %s side of the join. The %s-side columns: %s.",
                        SqlError.quote(name),
                        which,
                        which,
                        side.scope().names()));
    }
}
