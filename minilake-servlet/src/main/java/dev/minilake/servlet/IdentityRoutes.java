package dev.minilake.servlet;

import dev.minilake.Doc;
import dev.minilake.identity.Identity;

/** What clients ask before anything else. */
final class IdentityRoutes {
    private IdentityRoutes() {}

    static void add(Routes routes, Identity identity) {
        routes.under("/.well-known")
                .get(
                        "/databricks-config",
                        call -> Doc.of("oidc_endpoint", call.baseUrl() + "/oidc")
                                .with("workspace_id", Long.toString(identity.workspaceId())));
        routes.service("identity", "/api/2.0/preview/scim/v2")
                .get("/Me", call -> identity.me().doc());
    }
}
