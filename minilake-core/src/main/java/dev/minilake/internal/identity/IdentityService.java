package dev.minilake.internal.identity;

import dev.minilake.Doc;
import dev.minilake.identity.Identity;
import dev.minilake.identity.User;
import dev.minilake.internal.store.Ids;
import java.util.List;

/** The one user of a lake. */
public final class IdentityService implements Identity {
    private static final long WORKSPACE_ID = 1_234_567_890_123_456L;

    @Override
    public User me() {
        return new User(Doc.of("schemas", List.of("urn:ietf:params:scim:schemas:core:2.0:User"))
                .with("id", "1000000000000001")
                .with("userName", Ids.USER_NAME)
                .with("displayName", "MiniLake User")
                .with("active", true)
                .with("emails", List.of(Doc.of("value", "test@minilake.local", "type", "work", "primary", true))));
    }

    @Override
    public long workspaceId() {
        return WORKSPACE_ID;
    }
}
