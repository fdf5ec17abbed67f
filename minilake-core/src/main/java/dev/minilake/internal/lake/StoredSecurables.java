package dev.minilake.internal.lake;

import dev.minilake.Doc;
import dev.minilake.Resources;
import dev.minilake.internal.catalog.Grantable;
import dev.minilake.internal.catalog.Privileges;
import dev.minilake.internal.catalog.SecurableType;
import java.util.Optional;
import java.util.function.Function;

/** Shows grants the securables that are plain resources. */
record StoredSecurables(Function<String, Resources> kinds) implements Privileges.Others {
    @Override
    public Grantable get(SecurableType type, String name) {
        String kind = type == SecurableType.CONNECTION
                ? "connections"
                : type == SecurableType.EXTERNAL_LOCATION ? "external-locations" : "credentials";
        return of(type, kinds.apply(kind).get(name));
    }

    @Override
    public Optional<Grantable> locationOf(String url) {
        return kinds.apply("external-locations").list().stream()
                .filter(location -> (url + "/").startsWith(location.text("url").replaceFirst("/*$", "/")))
                .findFirst()
                .map(location -> of(SecurableType.EXTERNAL_LOCATION, location));
    }

    private static Grantable of(SecurableType type, Doc doc) {
        return new Grantable(
                type,
                doc.text("name"),
                doc.text(type == SecurableType.CONNECTION ? "connection_id" : "id"),
                doc.text("owner"),
                null);
    }
}
