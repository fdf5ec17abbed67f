package dev.minilake.internal.sql.parser;

import java.util.regex.Pattern;

/** The hints of a SELECT, which the lexer takes for comments. */
final class Hints {
    private static final Pattern IGNORED = Pattern.compile("\\([^()]*+\\)|--.*+");
    private static final Pattern REPARTITION =
            Pattern.compile("(?i)/\\*\\+[^*]*?\\b(coalesce|rebalance|repartition(_by_range)?)\\b");

    private Hints() {}

    /** Whether one of these comments is a hint about partitions. */
    static boolean repartition(String comments) {
        return comments.contains("/*+")
                && REPARTITION
                        .matcher(IGNORED.matcher(comments).replaceAll(" "))
                        .find();
    }
}
