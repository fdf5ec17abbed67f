package dev.minilake.internal.statement.script;

import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.catalog.CatalogError;
import dev.minilake.internal.engine.Operation;
import dev.minilake.internal.sql.analyzer.Parameters;
import dev.minilake.internal.sql.analyzer.Scope;
import dev.minilake.internal.sql.ast.Expression;
import dev.minilake.internal.sql.ast.Query;
import dev.minilake.internal.sql.ast.ScriptStatement;
import dev.minilake.internal.sql.ast.Statement;
import dev.minilake.internal.sql.ast.Step;
import dev.minilake.internal.sql.ast.Step.Placed;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.statement.context.Attempts;
import dev.minilake.internal.statement.context.Locals;
import dev.minilake.internal.statement.context.SessionState.Variable;
import dev.minilake.internal.statement.context.StatementContext;
import dev.minilake.internal.statement.session.Cursor;
import dev.minilake.internal.statement.settings.SessionStatements;
import dev.minilake.internal.statement.settings.Variables;
import dev.minilake.internal.statement.transaction.Transactions;
import dev.minilake.sql.DataType;
import dev.minilake.sql.DataType.Field;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One run of a script, or of a procedure's body. Its result is that of the last query. */
final class Interpreter {
    private final StatementContext script;
    private final Operation operation;
    private final BiFunction<StatementContext, Statement, Cursor> runner;
    private Cursor result = Cursor.empty();
    private @Nullable Long rowCount;

    /** How a step ended. */
    private sealed interface Ending {}

    /** The next step follows. */
    private record Done() implements Ending {}

    /** LEAVE or ITERATE is on its way to its label. */
    private record Jumped(Step.Jump jump) implements Ending {}

    /** An EXIT handler of the block has run. */
    private record Exited(Frame block) implements Ending {}

    /** No handler took the error. */
    private record Failed(SqlError error) implements Ending {}

    Interpreter(StatementContext script, BiFunction<StatementContext, Statement, Cursor> runner) {
        this.script = script;
        this.operation = script.operation();
        this.runner = runner;
    }

    /** Runs a script. Unlike a procedure it has no parameters to set, so an atomic one can run again. */
    Cursor runScript(Step.Block body) {
        if (!body.atomic()) {
            return run(body);
        }
        atomically(body, Frame.outermost(script.locals()), true);
        return result;
    }

    Cursor run(Step.Block body) {
        if (block(body, Frame.outermost(script.locals())) instanceof Failed failed) {
            throw failed.error();
        }
        return result;
    }

    private Ending steps(List<Placed> steps, Frame frame) {
        for (Placed step : steps) {
            Ending ending = step(step, frame);
            if (!(ending instanceof Done)) {
                return ending;
            }
        }
        return new Done();
    }

    /** What is thrown here is the step's own error, or its condition's; those of the steps inside it are endings. */
    private Ending step(Placed placed, Frame frame) {
        operation.heedCancel();
        operation.checkCancelled();
        try {
            return execute(placed.step(), placed.line(), frame);
        } catch (CatalogError e) {
            return raise(Condition.of(e.inSql(), placed.line()), frame);
        } catch (SqlError e) {
            return raise(Condition.of(e, placed.line()), frame);
        }
    }

    private Ending raise(Condition condition, Frame frame) {
        // No handler may take a cancel, which the engine reports as an error.
        operation.checkCancelled();
        rowCount = null;
        // Databricks would not raise a refusal, so a handler that took one would hide the difference.
        Frame.Catcher catcher = condition.error().is(SqlError.REFUSED) ? null : frame.catcher(condition);
        if (catcher == null) {
            return condition.isCompletion() ? new Done() : new Failed(condition.error());
        }
        Ending ending = step(catcher.handler().action(), catcher.block().handling(condition));
        return ending instanceof Done && catcher.handler().exits() ? new Exited(catcher.block()) : ending;
    }

    private Ending execute(Step step, int line, Frame frame) {
        if (step instanceof Step.Block block) {
            return block(block, frame);
        } else if (step instanceof Step.Choice choice) {
            return steps(chosen(choice, frame), frame);
        } else if (step instanceof Step.Loop loop) {
            return loop(loop, frame);
        } else if (step instanceof Step.For loop) {
            return forEachRow(loop, frame);
        } else if (step instanceof Step.Jump jump) {
            return new Jumped(jump);
        } else if (step instanceof Step.Signal signal) {
            return raise(compute(frame, context -> Condition.signalled(context, signal, line)), frame);
        } else if (step instanceof Step.Resignal) {
            return raise(Objects.requireNonNull(frame.handled()), frame);
        }
        Long before = rowCount;
        rowCount = null;
        if (!(step instanceof Step.Plain plain)) {
            perform(frame, context -> useLocals(context, step, frame));
        } else if (plain.statement() instanceof ScriptStatement.GetDiagnostics get) {
            perform(frame, context -> Diagnostics.assign(context, get, frame.handled(), before));
        } else {
            statement(plain.statement(), frame);
        }
        return new Done();
    }

    private Ending block(Step.Block block, Frame outer) {
        return block.atomic() ? atomically(block, outer, false) : body(block, outer);
    }

    private Ending atomically(Step.Block block, Frame outer, boolean repeatable) {
        return Transactions.atomically(script, repeatable, inside -> {
            Interpreter own = new Interpreter(inside, runner);
            own.result = result;
            Ending ending = own.body(block, outer.aroundAtomic());
            if (ending instanceof Failed failed) {
                throw failed.error();
            }
            result = own.result;
            return ending;
        });
    }

    private Ending body(Step.Block block, Frame outer) {
        Frame frame = outer.inner(block.label(), block.handlers());
        Ending ending = steps(block.body(), frame);
        return ending.equals(new Exited(frame)) ? new Done() : past(block.label(), ending);
    }

    private List<Placed> chosen(Step.Choice choice, Frame frame) {
        Expression given = choice.subject();
        Expr.Literal subject = given == null ? null : value(given, frame);
        for (Step.Branch branch : choice.branches()) {
            Expression test = branch.test();
            if (holds(
                    subject == null
                            ? test
                            : new Expression.Binary(
                                    "=",
                                    new Expression.Literal(subject.value(), subject.type(), test.position()),
                                    test,
                                    test.position()),
                    frame)) {
                return branch.body();
            }
        }
        return choice.otherwise();
    }

    private Ending loop(Step.Loop loop, Frame frame) {
        while (loop.during() == null || holds(loop.during(), frame)) {
            Ending ending = steps(loop.body(), frame);
            if (!goesOn(loop.label(), ending)) {
                return past(loop.label(), ending);
            } else if (loop.until() != null && holds(loop.until(), frame)) {
                break;
            }
        }
        return new Done();
    }

    private Ending forEachRow(Step.For loop, Frame outer) {
        HeldRows rows = read(loop.query(), outer.locals(), script.parameters());
        for (Object[] row = rows.next(); row != null; row = rows.next()) {
            Frame frame = outer.inner(loop.row(), List.of());
            for (int i = 0; i < row.length; i++) {
                Field column = rows.columns().get(i);
                Variables.declareLocal(
                        frame.locals(),
                        column.name(),
                        new Variable(new Expr.Literal(row[i], column.type()), column.type(), null));
            }
            Ending ending = steps(loop.body(), frame);
            if (!goesOn(loop.label(), ending)) {
                return past(loop.label(), ending);
            }
        }
        return new Done();
    }

    private static boolean goesOn(String label, Ending ending) {
        return ending instanceof Done || ending.equals(new Jumped(new Step.Jump(label, true)));
    }

    /** The ending as it is outside the block or loop with that label. */
    private static Ending past(String label, Ending ending) {
        return ending.equals(new Jumped(new Step.Jump(label, false))) ? new Done() : ending;
    }

    private void useLocals(StatementContext context, Step step, Frame frame) {
        if (step instanceof Step.Declare declare) {
            new Variables(context).declareLocal(declare.variables());
        } else if (step instanceof Step.DeclareCursor cursor) {
            frame.declare(cursor);
        } else if (step instanceof Step.Open open) {
            Parameters given = open.using().isEmpty()
                    ? new Parameters(script.parameters().named(), List.of())
                    : SessionStatements.arguments(context, open.using());
            frame.cursor(open.cursor()).open((query, locals) -> read(query, locals, given));
        } else if (step instanceof Step.Fetch fetch) {
            frame.cursor(fetch.cursor()).fetch(context, fetch.into());
        } else {
            frame.cursor(((Step.Close) step).cursor()).close();
        }
    }

    private void statement(Statement statement, Frame frame) {
        Cursor rows = attempt(statement, frame.locals(), script.parameters());
        if (rows instanceof HeldRows) {
            result = rows;
            return;
        }
        try (rows) {
            boolean counts =
                    !rows.columns().isEmpty() && rows.columns().get(0).name().equals("num_affected_rows");
            Object[] row = counts ? rows.next() : null;
            rowCount = row == null ? null : (Long) row[0];
        }
    }

    private HeldRows read(Query query, Locals locals, Parameters parameters) {
        return (HeldRows) attempt(new Statement.Select(query), locals, parameters);
    }

    /** Runs a statement to its end. The rows of a query, also of one that it ran, are {@link HeldRows}. */
    private Cursor attempt(Statement statement, Locals locals, Parameters parameters) {
        return operation.part(() -> {
            boolean isQuery = statement instanceof Statement.Select;
            Cursor rows = Attempts.run(
                    () -> script.following(locals, parameters), isQuery, context -> runner.apply(context, statement));
            return isQuery || rows.isLive() ? new HeldRows(rows, operation) : rows;
        });
    }

    private boolean holds(Expression condition, Frame frame) {
        Expr.Literal truth = value(condition, frame);
        if (!truth.type().equals(DataType.BOOLEAN)) {
            throw SqlError.of(
                            "INVALID_BOOLEAN_STATEMENT", "A condition must be a BOOLEAN, but is \"%s\".", truth.type())
                    .at(condition.position());
        }
        return Boolean.TRUE.equals(truth.value());
    }

    private Expr.Literal value(Expression expression, Frame frame) {
        return compute(
                frame,
                context -> context.evaluator().evaluate(context.analyzer().expression(expression, Scope.EMPTY)));
    }

    private <T> T compute(Frame frame, Function<StatementContext, T> work) {
        return operation.part(() -> work.apply(script.following(frame.locals(), script.parameters())));
    }

    private void perform(Frame frame, Consumer<StatementContext> work) {
        compute(frame, context -> {
            work.accept(context);
            return true;
        });
    }
}
