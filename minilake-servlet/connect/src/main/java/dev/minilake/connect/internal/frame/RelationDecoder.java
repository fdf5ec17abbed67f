package dev.minilake.connect.internal.frame;

import dev.minilake.connect.proto.Relations;
import dev.minilake.internal.base.error.Position;
import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.sql.analyzer.AnalyzedFrame;
import dev.minilake.internal.sql.analyzer.Dependent;
import dev.minilake.internal.sql.ast.Expression;
import dev.minilake.internal.sql.ast.FrameExpression;
import dev.minilake.internal.sql.ast.FrameStep;
import dev.minilake.internal.sql.ast.Hint;
import dev.minilake.internal.sql.ast.Relation;
import dev.minilake.internal.sql.ast.SortItem;
import dev.minilake.internal.statement.stream.plan.StreamSteps;
import dev.minilake.sql.DataType;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Hands each kind of relation to the code for it, and decodes those that are one node of the compiler's. */
final class RelationDecoder {
    private final Decoder decoder;

    RelationDecoder(Decoder decoder) {
        this.decoder = decoder;
    }

    Relation decode(Relations.Relation plan) {
        return switch (plan.getRelTypeCase()) {
            case READ -> new Reads(decoder).read(plan.getRead());
            case EXTENSION -> new DeltaFrames(decoder.context()).relation(plan);
            case CATALOG -> new CatalogFrames(decoder.context()).relation(plan.getCatalog());
            case PARSE -> new Reads(decoder).parse(plan.getParse());
            case SQL -> SqlText.of(plan).orElseThrow().relation(decoder);
            case WITH_RELATIONS -> withRelations(plan);
            case LOCAL_RELATION -> new LocalRows(decoder).inline(plan.getLocalRelation());
            case CACHED_LOCAL_RELATION -> new LocalRows(decoder).cached(plan.getCachedLocalRelation());
            case CHUNKED_CACHED_LOCAL_RELATION -> new LocalRows(decoder).chunked(plan.getChunkedCachedLocalRelation());
            case RANGE ->
                Trees.function(
                        "range",
                        number(plan.getRange().getStart()),
                        number(plan.getRange().getEnd()),
                        number(plan.getRange().getStep()),
                        Trees.literal(Repartitions.count(plan), DataType.INT));
            case UNRESOLVED_TABLE_VALUED_FUNCTION ->
                new Relation.TableFunction(
                        Trees.name(plan.getUnresolvedTableValuedFunction().getFunctionName()),
                        decoder.expressions(
                                plan.getUnresolvedTableValuedFunction().getArgumentsList()),
                        false);
            case PROJECT -> project(plan.getProject());
            case WITH_COLUMNS ->
                new FrameStep.Extended(
                        input(plan),
                        plan.getWithColumns().getAliasesList().stream()
                                .map(new ExpressionDecoder(decoder)::alias)
                                .toList());
            case DROP ->
                new FrameStep.Dropped(
                        input(plan),
                        decoder.expressions(plan.getDrop().getColumnsList()),
                        plan.getDrop().getColumnNamesList());
            case FILTER ->
                new Groupings(decoder)
                        .after(
                                plan.getFilter().getInput(),
                                List.of(decoder.expression(plan.getFilter().getCondition())),
                                (rows, test) -> new FrameStep.Filtered(rows, test.get(0)));
            case SORT -> sort(plan.getSort());
            case LIMIT -> Trees.limit(input(plan), plan.getLimit().getLimit());
            case OFFSET ->
                new FrameStep.Sliced(
                        input(plan), null, Trees.literal(plan.getOffset().getOffset(), DataType.INT));
            case DEDUPLICATE ->
                StreamSteps.deduplicated(
                        input(plan),
                        plan.getDeduplicate().getColumnNamesList(),
                        plan.getDeduplicate().getWithinWatermark());
            case WITH_WATERMARK ->
                StreamSteps.watermark(
                        input(plan),
                        Trees.attribute(plan.getWithWatermark().getEventTime()),
                        plan.getWithWatermark().getDelayThreshold());
            case SUBQUERY_ALIAS ->
                new Relation.Aliased(input(plan), plan.getSubqueryAlias().getAlias(), List.of(), Position.NONE);
            case HINT ->
                new FrameStep.Hinted(
                        input(plan),
                        new Hint(
                                plan.getHint().getName(),
                                decoder.expressions(plan.getHint().getParametersList())));
            case REPARTITION -> Repartitions.byCount(input(plan), plan.getRepartition());
            case REPARTITION_BY_EXPRESSION ->
                Repartitions.byKeys(decoder, input(plan), plan.getRepartitionByExpression());
            case CACHED_REMOTE_RELATION ->
                new Copies(decoder).checkpointed(plan.getCachedRemoteRelation().getRelationId());
            case COLLECT_METRICS -> Observations.observe(decoder, input(plan), plan);
            case AS_OF_JOIN -> AsOfJoins.join(decoder, plan.getAsOfJoin());
            case TO_SCHEMA -> ByName.to(decoder, input(plan), plan.getToSchema().getSchema());
            case TAIL ->
                on(
                        plan,
                        frame ->
                                new Reshapes(decoder, frame).tail(plan.getTail().getLimit()));
            case UNPIVOT -> on(plan, frame -> new Reshapes(decoder, frame).unpivot(plan.getUnpivot()));
            case TRANSPOSE ->
                on(
                        plan,
                        frame -> new Reshapes(decoder, frame)
                                .transpose(plan.getTranspose().getIndexColumnsList()));
            case SAMPLE -> on(plan, frame -> Samples.sample(frame, plan.getSample()));
            case SAMPLE_BY -> on(plan, frame -> Samples.stratified(decoder, frame, plan.getSampleBy()));
            case FILL_NA -> on(plan, frame -> MissingValues.fill(frame, plan.getFillNa()));
            case DROP_NA -> on(plan, frame -> MissingValues.drop(frame, plan.getDropNa()));
            case REPLACE -> on(plan, frame -> MissingValues.replace(frame, plan.getReplace()));
            case DESCRIBE, SUMMARY, COV, CORR, APPROX_QUANTILE, CROSSTAB, FREQ_ITEMS ->
                on(plan, frame -> new Statistics(decoder, frame).of(plan));
            case AGGREGATE -> new Groupings(decoder).aggregate(input(plan), plan.getAggregate(), List.of());
            case COMMON_INLINE_USER_DEFINED_TABLE_FUNCTION ->
                new PythonCalls(decoder).table(plan.getCommonInlineUserDefinedTableFunction());
            case MAP_PARTITIONS -> new PythonCalls(decoder).map(plan.getMapPartitions());
            case GROUP_MAP -> new PythonCalls(decoder).groups(plan.getGroupMap());
            case CO_GROUP_MAP -> new PythonCalls(decoder).cogroups(plan.getCoGroupMap());
            case APPLY_IN_PANDAS_WITH_STATE -> throw SqlError.unsupported("applyInPandasWithState");
            case JOIN -> new Combinations(decoder).join(plan.getJoin());
            case LATERAL_JOIN -> new Combinations(decoder).lateral(plan.getLateralJoin());
            case SET_OP -> new Combinations(decoder).setOperation(plan.getSetOp());
            case TO_DF -> Renames.all(input(plan), plan.getToDf().getColumnNamesList());
            case WITH_COLUMNS_RENAMED -> Renames.some(input(plan), plan.getWithColumnsRenamed());
            case SHOW_STRING ->
                on(
                        plan,
                        frame -> new Shown(
                                        decoder,
                                        frame,
                                        plan.getShowString().getNumRows(),
                                        plan.getShowString().getTruncate())
                                .text(plan.getShowString().getVertical()));
            case HTML_STRING ->
                on(
                        plan,
                        frame -> new Shown(
                                        decoder,
                                        frame,
                                        plan.getHtmlString().getNumRows(),
                                        plan.getHtmlString().getTruncate())
                                .html());
            default -> throw SqlError.unsupported("the DataFrame operation " + plan.getRelTypeCase());
        };
    }

    private Relation input(Relations.Relation plan) {
        return decoder.relation(Plans.inputs(plan).get(0));
    }

    private Relation on(Relations.Relation plan, Function<AnalyzedFrame, Relation> rule) {
        return Dependent.on(input(plan), rule);
    }

    private Relation sort(Relations.Sort plan) {
        plan.getOrderList().forEach(key -> ExpressionDecoder.refuseStars(key.getChild()));
        List<SortItem> keys = decoder.order(plan.getOrderList());
        return new Groupings(decoder)
                .after(
                        plan.getInput(),
                        keys.stream().map(SortItem::expression).toList(),
                        (rows, values) -> new FrameStep.Sorted(
                                rows,
                                IntStream.range(0, keys.size())
                                        .mapToObj(i -> new SortItem(
                                                values.get(i),
                                                keys.get(i).ascending(),
                                                keys.get(i).nullsFirst()))
                                        .toList(),
                                plan.getIsGlobal()));
    }

    private Relation withRelations(Relations.Relation plan) {
        decoder.declare(plan.getWithRelations().getReferencesList());
        return SqlText.of(plan).map(text -> text.relation(decoder)).orElseGet(() -> input(plan));
    }

    private static Expression number(long value) {
        return Trees.literal(value, DataType.BIGINT);
    }

    private Relation project(Relations.Project plan) {
        List<Expression> items = decoder.expressions(plan.getExpressionsList());
        // Only these can name the key that a join merged away.
        List<Expression> qualified = items.stream()
                .map(item -> item instanceof Expression.Alias alias ? alias.expression() : item)
                .filter(item -> item instanceof FrameExpression.ColumnOf
                        || (item instanceof Expression.Column column
                                && column.name().parts().size() > 1))
                .toList();
        return Trees.select(
                plan.hasInput()
                        ? decoder.reaching(plan.getInput(), qualified)
                        : Trees.rows(List.of(), List.<@Nullable Object[]>of(new Object[0])),
                items);
    }
}
