package dev.minilake.server.internal.mcp;

import dev.minilake.ErrorCode;
import dev.minilake.MiniLakeException;

/**
 * Where the MCP endpoint is, and how much its tools say.
 *
 * @param maxRows the rows of a result, unless a call asks for another number
 * @param maxLogChars the characters of a run's logs
 */
public record McpSettings(String path, int maxRows, int maxLogChars) {
    public static final McpSettings DEFAULTS = new McpSettings("/mcp", 200, 8_000);

    public McpSettings {
        if (!path.matches("(/[\\w-]+)+") || path.matches("/(api|_minilake|ui|sql|oidc|dbfs|health|ready)(/.*)?")) {
            throw invalid("The MCP path must be such as /mcp, and none of the API's own, not '" + path + "'.");
        }
        if (maxRows < 1 || maxLogChars < 1) {
            throw invalid("The limits on MCP's rows and logs must be at least 1.");
        }
    }

    private static MiniLakeException invalid(String message) {
        return new MiniLakeException(ErrorCode.INVALID_PARAMETER_VALUE, message);
    }
}
