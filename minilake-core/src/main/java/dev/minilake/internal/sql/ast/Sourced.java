package dev.minilake.internal.sql.ast;

/** A piece of syntax that the catalog stores as the user wrote it. */
public record Sourced<T>(T tree, String text) {}
