package dev.minilake.connect.internal.frame;

import dev.minilake.Doc;
import dev.minilake.connect.internal.value.Literals;
import dev.minilake.connect.internal.value.ProtoTypes;
import dev.minilake.connect.proto.Expressions;
import dev.minilake.connect.proto.Expressions.Expression.SortOrder;
import dev.minilake.connect.proto.Expressions.Expression.Window.WindowFrame;
import dev.minilake.internal.base.error.Position;
import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.sql.ast.Expression;
import dev.minilake.internal.sql.ast.FrameExpression;
import dev.minilake.internal.sql.ast.Name;
import dev.minilake.internal.sql.ast.Query;
import dev.minilake.internal.sql.ast.SortItem;
import dev.minilake.internal.sql.ast.Window;
import dev.minilake.internal.sql.parser.SqlParser;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Decodes a Column. */
final class ExpressionDecoder {
    private static final Position HERE = Position.NONE;
    private static final Pattern QUOTED_REGEX = Pattern.compile("(?s)(?:.+\\.)?`(.+)`");

    private final Decoder decoder;

    ExpressionDecoder(Decoder decoder) {
        this.decoder = decoder;
    }

    Expression decode(Expressions.Expression plan) {
        return switch (plan.getExprTypeCase()) {
            case LITERAL -> Literals.read(plan.getLiteral());
            case UNRESOLVED_ATTRIBUTE -> column(plan.getUnresolvedAttribute());
            case UNRESOLVED_FUNCTION -> function(plan.getUnresolvedFunction());
            case CALL_FUNCTION ->
                call(
                        Trees.name(plan.getCallFunction().getFunctionName()),
                        decoder.expressions(plan.getCallFunction().getArgumentsList()),
                        false);
            case EXPRESSION_STRING ->
                SqlParser.selectItem(plan.getExpressionString().getExpression());
            case UNRESOLVED_STAR -> star(plan.getUnresolvedStar());
            case UNRESOLVED_REGEX -> regex(plan.getUnresolvedRegex().getColName());
            case ALIAS -> alias(plan.getAlias());
            case CAST -> cast(plan.getCast());
            case LAMBDA_FUNCTION ->
                new Expression.Lambda(
                        plan.getLambdaFunction().getArgumentsList().stream()
                                .map(variable -> variable.getNameParts(0))
                                .toList(),
                        decode(plan.getLambdaFunction().getFunction()),
                        HERE);
            case UNRESOLVED_NAMED_LAMBDA_VARIABLE ->
                new Expression.Column(
                        Name.of(plan.getUnresolvedNamedLambdaVariable().getNamePartsList(), HERE));
            case WINDOW -> window(plan.getWindow());
            case UNRESOLVED_EXTRACT_VALUE ->
                new Expression.Subscript(
                        decode(plan.getUnresolvedExtractValue().getChild()),
                        decode(plan.getUnresolvedExtractValue().getExtraction()),
                        HERE);
            case UPDATE_FIELDS ->
                FieldUpdates.of(
                        decode(plan.getUpdateFields().getStructExpression()),
                        AttributeNames.parse(plan.getUpdateFields().getFieldName()),
                        plan.getUpdateFields().hasValueExpression()
                                ? decode(plan.getUpdateFields().getValueExpression())
                                : null);
            case NAMED_ARGUMENT_EXPRESSION ->
                new Expression.NamedArgument(
                        plan.getNamedArgumentExpression().getKey(),
                        decode(plan.getNamedArgumentExpression().getValue()),
                        HERE);
            case COMMON_INLINE_USER_DEFINED_FUNCTION ->
                new PythonCalls(decoder).scalar(plan.getCommonInlineUserDefinedFunction());
            case SUBQUERY_EXPRESSION -> subquery(plan.getSubqueryExpression());
            case DIRECT_SHUFFLE_PARTITION_ID ->
                decode(plan.getDirectShufflePartitionId().getChild());
            case SORT_ORDER ->
                throw SqlError.of(
                        "UNSUPPORTED_EXPR_FOR_OPERATOR",
                        "A sort order, such as desc(), is allowed only where rows are sorted.");
            default -> throw SqlError.unsupported("the expression " + plan.getExprTypeCase());
        };
    }

    SortItem sortItem(SortOrder key) {
        boolean ascending = key.getDirection() != SortOrder.SortDirection.SORT_DIRECTION_DESCENDING;
        boolean nullsFirst = key.getNullOrdering() == SortOrder.NullOrdering.SORT_NULLS_UNSPECIFIED
                ? ascending
                : key.getNullOrdering() == SortOrder.NullOrdering.SORT_NULLS_FIRST;
        // orderBy(c.desc(), ascending=False) wraps one order in another, and the outer one counts.
        Expressions.Expression value = key.getChild();
        while (value.hasSortOrder()) {
            value = value.getSortOrder().getChild();
        }
        return new SortItem(decode(value), ascending, nullsFirst);
    }

    private Expression column(Expressions.Expression.UnresolvedAttribute column) {
        return column.hasPlanId()
                ? decoder.columnOf(column.getPlanId(), AttributeNames.parse(column.getUnparsedIdentifier()))
                : Trees.attribute(column.getUnparsedIdentifier());
    }

    private static Expression star(Expressions.Expression.UnresolvedStar star) {
        if (star.hasUnparsedTarget()) {
            return new Expression.Star(
                    AttributeNames.parse(star.getUnparsedTarget().replaceFirst("\\.\\*$", "")), List.of(), HERE);
        }
        return star.hasPlanId() ? new FrameExpression.ColumnsOf(star.getPlanId()) : Trees.STAR;
    }

    private static Expression regex(String text) {
        Matcher quoted = QUOTED_REGEX.matcher(text);
        try {
            return quoted.matches()
                    ? new FrameExpression.ColumnsLike(Pattern.compile(quoted.group(1), Pattern.CASE_INSENSITIVE))
                    : Trees.attribute(text);
        } catch (PatternSyntaxException e) {
            throw SqlError.of(
                    "INVALID_PARAMETER_VALUE.PATTERN", "The pattern of colRegex is invalid: %s.", e.getDescription());
        }
    }

    Expression.Alias alias(Expressions.Expression.Alias alias) {
        Expression value = decode(alias.getExpr());
        while (value instanceof Expression.Alias inner) {
            value = inner.expression();
        }
        return new Expression.Alias(
                alias.getMetadata().isEmpty()
                        ? value
                        : new FrameExpression.Annotated(value, Doc.parse(alias.getMetadata())),
                alias.getNameList(),
                HERE);
    }

    private Expression cast(Expressions.Expression.Cast cast) {
        if (cast.getEvalMode() == Expressions.Expression.Cast.EvalMode.EVAL_MODE_LEGACY) {
            throw SqlError.unsupported("a cast outside ANSI mode");
        }
        return new Expression.Cast(
                decode(cast.getExpr()),
                cast.hasType() ? ProtoTypes.read(cast.getType()) : SqlParser.dataType(cast.getTypeStr()),
                cast.getEvalMode() == Expressions.Expression.Cast.EvalMode.EVAL_MODE_TRY,
                HERE);
    }

    private Expression function(Expressions.Expression.UnresolvedFunction call) {
        List<Expression> arguments = decoder.expressions(call.getArgumentsList());
        if (call.getIsUserDefinedFunction()) {
            return call(Trees.name(call.getFunctionName()), arguments, call.getIsDistinct());
        }
        Expression special = call.getIsDistinct() ? null : ColumnFunctions.find(call.getFunctionName(), arguments);
        return special != null ? special : call(Name.of(call.getFunctionName()), arguments, call.getIsDistinct());
    }

    private static Expression call(Name name, List<Expression> arguments, boolean distinct) {
        return new Expression.Call(name, arguments, distinct, null, null, List.of(), null);
    }

    private Expression window(Expressions.Expression.Window plan) {
        if (!(decode(plan.getWindowFunction()) instanceof Expression.Call call)) {
            throw SqlError.of(
                    "UNSUPPORTED_EXPR_FOR_WINDOW",
                    "Only an aggregate or a window function is supported within a window.");
        }
        WindowFrame frame = plan.getFrameSpec();
        boolean rows = frame.getFrameType() == WindowFrame.FrameType.FRAME_TYPE_ROW;
        Window over = new Window(
                null,
                decoder.expressions(plan.getPartitionSpecList()),
                decoder.order(plan.getOrderSpecList()),
                plan.hasFrameSpec()
                        ? new Window.Frame(
                                rows,
                                bound(frame.getLower(), Window.BoundKind.UNBOUNDED_PRECEDING),
                                bound(frame.getUpper(), Window.BoundKind.UNBOUNDED_FOLLOWING))
                        : null,
                HERE);
        return new Expression.Call(
                call.name(),
                call.arguments(),
                call.distinct(),
                call.filter(),
                call.ignoreNulls(),
                call.withinGroup(),
                over);
    }

    /** A distance to earlier rows is negative. */
    private Window.Bound bound(WindowFrame.FrameBoundary bound, Window.BoundKind unbounded) {
        return bound.hasValue()
                ? new Window.Bound(Window.BoundKind.FOLLOWING, decode(bound.getValue()))
                : new Window.Bound(bound.hasCurrentRow() ? Window.BoundKind.CURRENT_ROW : unbounded, null);
    }

    private Expression subquery(Expressions.SubqueryExpression plan) {
        Query query = decoder.query(decoder.referenced(plan.getPlanId()));
        return switch (plan.getSubqueryType()) {
            case SUBQUERY_TYPE_EXISTS -> new Expression.Exists(query, HERE);
            case SUBQUERY_TYPE_TABLE_ARG ->
                new Expression.TableArgument(
                        query,
                        new Expression.TableLayout(
                                plan.getTableArgOptions().getWithSinglePartition(),
                                decoder.expressions(plan.getTableArgOptions().getPartitionSpecList()),
                                decoder.order(plan.getTableArgOptions().getOrderSpecList())),
                        HERE);
            case SUBQUERY_TYPE_IN -> {
                List<Expression> values = decoder.expressions(plan.getInSubqueryValuesList());
                yield new Expression.InQuery(
                        values.size() == 1 ? values.get(0) : new Expression.Row(values, HERE), query, HERE);
            }
            default -> new Expression.Subquery(query, HERE);
        };
    }

    /** Spark expands no star in a sort, not even in a {@code count("*")} straight after an aggregation. */
    static void refuseStars(Expressions.Expression plan) {
        switch (plan.getExprTypeCase()) {
            case UNRESOLVED_STAR ->
                throw SqlError.of("INVALID_USAGE_OF_STAR_OR_REGEX", "Invalid usage of '*' in a sort.");
            case UNRESOLVED_FUNCTION ->
                plan.getUnresolvedFunction().getArgumentsList().forEach(ExpressionDecoder::refuseStars);
            case SORT_ORDER -> refuseStars(plan.getSortOrder().getChild());
            case ALIAS -> refuseStars(plan.getAlias().getExpr());
            case CAST -> refuseStars(plan.getCast().getExpr());
            default -> {}
        }
    }
}
