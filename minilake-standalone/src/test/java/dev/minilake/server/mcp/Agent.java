package dev.minilake.server.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.minilake.server.MiniLakeServer;
import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.client.transport.HttpClientStreamableHttpTransport;
import io.modelcontextprotocol.spec.McpSchema;
import java.net.URI;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The MCP SDK's own client. A tool's arguments are given as names and values in turn. */
public final class Agent implements AutoCloseable {
    private final McpSyncClient client;

    public Agent(MiniLakeServer server, String token) {
        this(server.mcpUrl().orElseThrow(), token);
    }

    public Agent(String url, String token) {
        client = McpClient.sync(HttpClientStreamableHttpTransport.builder(url)
                        .endpoint(URI.create(url).getPath())
                        .requestBuilder(HttpRequest.newBuilder().header("Authorization", "Bearer " + token))
                        .build())
                .requestTimeout(Duration.ofMinutes(2))
                .build();
        client.initialize();
    }

    List<String> toolNames() {
        return client.listTools().tools().stream().map(McpSchema.Tool::name).toList();
    }

    public String succeed(String tool, Object... arguments) {
        return call(false, tool, arguments);
    }

    String fail(String tool, Object... arguments) {
        return call(true, tool, arguments);
    }

    private String call(boolean fails, String tool, Object... arguments) {
        Map<String, Object> named = new HashMap<>();
        for (int i = 0; i < arguments.length; i += 2) {
            named.put((String) arguments[i], arguments[i + 1]);
        }
        McpSchema.CallToolResult result = client.callTool(
                McpSchema.CallToolRequest.builder(tool).arguments(named).build());
        String text = ((McpSchema.TextContent) result.content().get(0)).text();
        assertThat(result.isError()).as(text).isEqualTo(fails);
        return text;
    }

    @Override
    public void close() {
        client.close();
    }
}
