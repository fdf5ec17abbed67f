package dev.minilake.connect.internal.frame;

import dev.minilake.connect.proto.Relations;
import dev.minilake.internal.base.error.Position;
import dev.minilake.internal.sql.analyzer.Dependent;
import dev.minilake.internal.sql.ast.Expression;
import dev.minilake.internal.sql.ast.FrameStep;
import dev.minilake.internal.sql.ast.QueryBody;
import dev.minilake.internal.sql.ast.Relation;
import java.util.List;

/** Joins and set operations. */
final class Combinations {
    private final Decoder decoder;

    Combinations(Decoder decoder) {
        this.decoder = decoder;
    }

    Relation join(Relations.Join plan) {

        Expression on = plan.hasJoinCondition() ? decoder.expression(plan.getJoinCondition()) : null;
        return new Dependent(
                List.of(decoder.relation(plan.getLeft()), decoder.relation(plan.getRight())),
                sides -> new Relation.Join(
                        type(plan.getJoinType()),
                        sides.get(0),
                        sides.get(1),
                        false,
                        on,
                        plan.getUsingColumnsList(),
                        Position.NONE));
    }

    Relation lateral(Relations.LateralJoin plan) {
        Expression on = plan.hasJoinCondition() ? decoder.expression(plan.getJoinCondition()) : null;
        Relation right = new FrameStep.Lateral(decoder.relation(plan.getRight()));
        return Dependent.on(
                decoder.relation(plan.getLeft()),
                left -> new Relation.Join(type(plan.getJoinType()), left, right, false, on, List.of(), Position.NONE));
    }

    private static Relation.JoinType type(Relations.Join.JoinType type) {
        return switch (type) {
            case JOIN_TYPE_FULL_OUTER -> Relation.JoinType.FULL;
            case JOIN_TYPE_LEFT_OUTER -> Relation.JoinType.LEFT;
            case JOIN_TYPE_RIGHT_OUTER -> Relation.JoinType.RIGHT;
            case JOIN_TYPE_LEFT_ANTI -> Relation.JoinType.ANTI;
            case JOIN_TYPE_LEFT_SEMI -> Relation.JoinType.SEMI;
            default -> Relation.JoinType.INNER;
        };
    }

    Relation setOperation(Relations.SetOperation plan) {
        QueryBody.SetOperator operator = switch (plan.getSetOpType()) {
            case SET_OP_TYPE_INTERSECT -> QueryBody.SetOperator.INTERSECT;
            case SET_OP_TYPE_EXCEPT -> QueryBody.SetOperator.EXCEPT;
            default -> QueryBody.SetOperator.UNION;
        };
        List<Relation> inputs = List.of(decoder.relation(plan.getLeftInput()), decoder.relation(plan.getRightInput()));
        return plan.getByName()
                ? new Dependent(
                        inputs,
                        sides -> new FrameStep.Combined(
                                operator,
                                plan.getIsAll(),
                                ByName.aligned(sides.get(0), sides.get(1), plan.getAllowMissingColumns())))
                : new FrameStep.Combined(operator, plan.getIsAll(), inputs);
    }
}
