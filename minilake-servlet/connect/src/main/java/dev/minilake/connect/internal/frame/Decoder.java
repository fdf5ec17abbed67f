package dev.minilake.connect.internal.frame;

import dev.minilake.connect.internal.session.ClientOperation;
import dev.minilake.connect.internal.session.ClientSession;
import dev.minilake.connect.proto.Expressions;
import dev.minilake.connect.proto.Relations;
import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.sql.analyzer.AnalyzedFrame;
import dev.minilake.internal.sql.analyzer.Dependent;
import dev.minilake.internal.sql.ast.Expression;
import dev.minilake.internal.sql.ast.FrameExpression;
import dev.minilake.internal.sql.ast.FrameStep;
import dev.minilake.internal.sql.ast.Query;
import dev.minilake.internal.sql.ast.Relation;
import dev.minilake.internal.sql.ast.SortItem;
import dev.minilake.internal.statement.context.StatementContext;
import dev.minilake.internal.statement.session.Cursor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a client's plan into the compiler's tree, for one attempt at one statement. */
public final class Decoder {
    private final StatementContext context;
    private final ClientSession session;
    private final @Nullable ClientOperation operation;
    // The frames that subqueries name, by plan id.
    private final Map<Long, Relations.Relation> references = new HashMap<>();
    private final Map<Long, String> qualifiers = new HashMap<>();
    // The plan ids of the cached frames so far, inputs first, and of those whose copies are being passed over.
    private final List<Long> cachesRead = new ArrayList<>();
    private final Set<Long> cachesPassed = new HashSet<>();

    /** Without an operation, the plan is only being asked about, or is a view's. */
    public Decoder(StatementContext context, ClientSession session, @Nullable ClientOperation operation) {
        this.context = context;
        this.session = session;
        this.operation = operation;
    }

    public StatementContext context() {
        return context;
    }

    public ClientSession session() {
        return session;
    }

    public Optional<ClientOperation> operation() {
        return Optional.ofNullable(operation);
    }

    public Relation relation(Relations.Relation plan) {
        Relation rows = new RelationDecoder(this).decode(plan);
        if (plan.getCommon().hasPlanId()
                && session.held().level(plan.getCommon().getPlanId()).isPresent()
                && !cachesPassed.contains(plan.getCommon().getPlanId())) {
            cachesRead.add(plan.getCommon().getPlanId());
            rows = new Copies(this).cached(plan, rows);
        }
        return plan.getCommon().hasPlanId()
                ? new FrameStep.Tagged(rows, plan.getCommon().getPlanId())
                : rows;
    }

    /**
     * The input of a step. A cache lacks the columns that its frame left out, so where the expressions read
     * one, the frame is computed afresh, as in Spark.
     */
    Relation reaching(Relations.Relation plan, List<Expression> expressions) {
        return reaching(plan, expressions, List.of());
    }

    private Relation reaching(Relations.Relation plan, List<Expression> expressions, List<Long> passed) {
        int before = cachesRead.size();
        List<Long> added =
                passed.stream().filter(id -> !cachesPassed.contains(id)).toList();
        cachesPassed.addAll(added);
        Relation rows = relation(plan);
        added.forEach(cachesPassed::remove);
        if (cachesRead.size() == before || expressions.isEmpty()) {
            return rows;
        }
        List<Long> more = Stream.concat(passed.stream(), Stream.of(cachesRead.get(cachesRead.size() - 1)))
                .toList();
        return Dependent.on(
                rows,
                frame -> expressions.stream().allMatch(frame::reaches) ? frame : reaching(plan, expressions, more));
    }

    public Query query(Relations.Relation plan) {
        return Trees.query(relation(plan));
    }

    public AnalyzedFrame analyze(Relations.Relation plan) {
        return context.analyzer().frame(relation(plan));
    }

    public Expression expression(Expressions.Expression plan) {
        return new ExpressionDecoder(this).decode(plan);
    }

    public List<Expression> expressions(List<Expressions.Expression> plans) {
        return plans.stream().map(this::expression).toList();
    }

    public List<SortItem> order(List<Expressions.Expression.SortOrder> keys) {
        return keys.stream().map(new ExpressionDecoder(this)::sortItem).toList();
    }

    /** Runs a frame now, whose rows must be few. */
    public List<@Nullable Object[]> collect(AnalyzedFrame frame) {
        try (Cursor cursor = context.evaluator().query(frame.query())) {
            return cursor.remaining();
        }
    }

    /** Runs a frame now. */
    void forEachRow(AnalyzedFrame frame, Consumer<@Nullable Object[]> action) {
        try (Cursor cursor = context.evaluator().query(frame.query())) {
            for (@Nullable Object[] row = cursor.next(); row != null; row = cursor.next()) {
                context.operation().checkCancelled();
                action.accept(row);
            }
        }
    }

    void declare(List<Relations.Relation> frames) {
        frames.forEach(frame -> references.put(frame.getCommon().getPlanId(), frame));
    }

    /** Has the columns of a frame that stands for a statement's target decoded as names with this qualifier. */
    public void qualify(long planId, String qualifier) {
        qualifiers.put(planId, qualifier);
    }

    Expression columnOf(long planId, List<String> name) {
        String qualifier = qualifiers.get(planId);
        return qualifier == null
                ? new FrameExpression.ColumnOf(planId, name)
                : Trees.column(
                        Stream.concat(Stream.of(qualifier), name.stream()).toArray(String[]::new));
    }

    /** The frame of a subquery or a table argument. */
    public Relations.Relation referenced(long planId) {
        Relations.Relation frame = references.get(planId);
        if (frame == null) {
            throw SqlError.of(
                    "CONNECT_INVALID_PLAN.MISSING_REFERENCE", "The plan has no DataFrame with the id %d.", planId);
        }
        return frame;
    }

    /** As {@link #analyze}, and fails as Spark does when it plans the frame. */
    public AnalyzedFrame planOnly(Relations.Relation plan) {
        AnalyzedFrame frame = analyze(plan);
        context.evaluator().planOnly(frame.query().plan());
        return frame;
    }
}
