package dev.minilake.internal.sql.analyzer;

import dev.minilake.internal.sql.plan.Plan;

/** An analyzed FROM clause. The plan may have more columns than the scope shows. */
public record From(Plan plan, Scope scope) {}
