package dev.minilake.server;

import dev.minilake.ErrorCode;
import dev.minilake.MiniLake;
import dev.minilake.MiniLakeException;
import dev.minilake.sql.Query;
import dev.minilake.sql.SqlSession;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.function.Consumer;

/** SQL that the command line names: {@code --init} and the {@code sql} command. */
final class SqlScripts {
    private SqlScripts() {}

    /** The text of a UTF-8 file; {@code -} is the standard input. */
    static String read(Path file) {
        try {
            byte[] bytes = file.toString().equals("-") ? System.in.readAllBytes() : Files.readAllBytes(file);
            String text = StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString();
            return text.startsWith("\uFEFF") ? text.substring(1) : text;
        } catch (IOException e) {
            String reason = e instanceof NoSuchFileException
                    ? "there is no such file"
                    : e instanceof CharacterCodingException ? "it is not UTF-8" : e.toString();
            throw new MiniLakeException(ErrorCode.IO_ERROR, "Cannot read " + file + ": " + reason + ".", e);
        }
    }

    /** Runs a file in a session of its own, and drops the results. */
    static void seed(MiniLake lake, Path file) {
        run(lake, read(file), file.toString(), query -> query.forEach(row -> {}));
    }

    /** Passes each statement to {@code runner}. A failure says on which line of {@code origin} its statement starts. */
    static void run(MiniLake lake, String script, String origin, Consumer<Query> runner) {
        try (SqlSession session = lake.sql().openSession()) {
            int end = 0;
            for (String statement : session.split(script)) {
                int start = Math.max(end, script.indexOf(statement.strip(), end));
                end = start + statement.strip().length();
                try {
                    runner.accept(session.query(statement));
                } catch (MiniLakeException e) {
                    long line =
                            script.chars().limit(start).filter(c -> c == '\n').count() + 1;
                    throw new MiniLakeException(
                            e.errorCode(),
                            "The statement at line " + line + " of " + origin + " failed: " + e.getMessage(),
                            e);
                }
            }
        }
    }
}
