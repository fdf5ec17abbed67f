package dev.minilake.internal.sql.ast;

/** One key of an ORDER BY. The parser applies Spark's default: NULLs first when ascending, last when descending. */
public record SortItem(Expression expression, boolean ascending, boolean nullsFirst) {}
