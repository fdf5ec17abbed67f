package dev.minilake.internal.statement;

import dev.minilake.internal.sql.ast.Statement;
import dev.minilake.internal.sql.parser.SqlParser;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The trees of short statements, since a suite sends those of its fixtures again for every test. */
final class ParsedStatements {
    private static final int MOST_KEPT = 256;
    private static final int MOST_CHARACTERS = 1000;

    private final Map<String, Statement> trees = new ConcurrentHashMap<>();

    Statement parse(String text) {
        if (text.length() > MOST_CHARACTERS) {
            return SqlParser.statement(text);
        } else if (trees.size() > MOST_KEPT) {
            trees.clear();
        }
        return trees.computeIfAbsent(text, SqlParser::statement);
    }
}
