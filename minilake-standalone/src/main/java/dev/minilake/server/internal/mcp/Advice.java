package dev.minilake.server.internal.mcp;

import dev.minilake.MiniLakeException;
import java.util.regex.Pattern;

/** What an agent should do after a failure. */
final class Advice {
    private Advice() {}

    static String after(MiniLakeException e) {
        return after(
                e.errorClass().orElse("") + " " + e.errorCode(), e.errorClass().isPresent());
    }

    static String after(String errorCode) {
        return after(errorCode, false);
    }

    private static String after(String codes, boolean sql) {
        if (has(codes, "PERMISSION")) {
            return "Next: this token lacks a privilege, so a retry will not"
                    + " help. Ask the user for a grant or for another token.";
        }
        if (has(codes, "NOT_IMPLEMENTED|UNSUPPORTED")) {
            return sql
                    ? "Next: MiniLake does not support this. Say it with other SQL, or use Spark through run_script."
                    : "Next: MiniLake does not support this. find_routes lists the REST routes that it has.";
        }
        if (has(codes, "ALREADY_EXISTS")) {
            return "Next: use what exists, replace it, or choose another name.";
        }
        if (has(codes, "UNRESOLVED_ROUTINE")) {
            return "Next: SHOW FUNCTIONS LIKE 'pattern' lists the functions.";
        }
        if (has(
                codes,
                "UNRESOLVED_(COLUMN|FIELD)|NO_SUCH_CATALOG"
                        + "|(CATALOG|SCHEMA|TABLE|VIEW|VOLUME)_(NOT_FOUND|DOES_NOT_EXIST)")) {
            return "Next: describe_catalog_tree shows the tables, columns and volumes that exist.";
        }
        if (has(codes, "NOT_FOUND|DOES_NOT_EXIST")) {
            return "Next: list what exists (read_file on a directory, or the action 'list'), or create it first.";
        }
        if (has(codes, "DEADLINE_EXCEEDED")) {
            return "Next: do less at a time, or raise timeout_seconds.";
        }
        return sql
                ? "Next: correct the statement as the message says, and run it again."
                : "Next: correct the call as the message says, and try again.";
    }

    private static boolean has(String codes, String pattern) {
        return Pattern.compile(pattern).matcher(codes).find();
    }
}
