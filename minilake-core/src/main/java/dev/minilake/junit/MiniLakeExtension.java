package dev.minilake.junit;

import dev.minilake.MiniLake;
import dev.minilake.sql.Sql;
import java.lang.reflect.Constructor;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Gives each JUnit 5 or 6 test a fresh lake of its own, also when tests run in parallel.
 *
 * <pre>
 * &#64;WithMiniLake
 * class OrdersTest {
 *     &#64;Test
 *     void countsOrders(MiniLake lake) {
 *         assertEquals(3, lake.sql().query("SELECT count(*) FROM range(3)").one(int.class));
 *     }
 * }
 * </pre>
 *
 * <p>A test and its {@code @BeforeEach} and {@code @AfterEach} methods may take a {@link MiniLake} or its {@link Sql}.
 * With minilake-standalone on the class path they may also take a {@code MiniLakeServer} for that lake, or its {@link
 * URI}. All of them get the same lake.
 */
public final class MiniLakeExtension implements ParameterResolver {
    private static final Namespace NAMESPACE = Namespace.create(MiniLakeExtension.class);

    private final MiniLake.Builder builder;
    private final @Nullable Consumer<MiniLake> fixture;
    private final Object poolKey;
    private final Optional<ServerProvider> servers =
            ServiceLoader.load(ServerProvider.class).findFirst();

    /** An extension whose lakes have the default settings. */
    public MiniLakeExtension() {
        this(MiniLake.builder(), null, LakePool.class);
    }

    /** An extension for a static {@code @RegisterExtension} field, whose lakes come from {@code builder}. */
    public MiniLakeExtension(MiniLake.Builder builder) {
        this(builder, null, builder);
    }

    private MiniLakeExtension(MiniLake.Builder builder, @Nullable Consumer<MiniLake> fixture, Object poolKey) {
        this.builder = builder;
        this.fixture = fixture;
        this.poolKey = poolKey;
    }

    /**
     * A copy whose tests start from what {@code fixture} has built. It runs once for each lake, of which there is one
     * unless tests run in parallel; between tests a snapshot is restored.
     */
    public MiniLakeExtension withFixture(Consumer<MiniLake> fixture) {
        return new MiniLakeExtension(builder, fixture, List.of(poolKey, fixture));
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        Class<?> type = parameter.getParameter().getType();
        return type == MiniLake.class
                || type == Sql.class
                || servers.filter(provider -> type == URI.class || type == provider.serverType())
                        .isPresent();
    }

    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
        if (context.getTestMethod().isEmpty() || parameter.getDeclaringExecutable() instanceof Constructor) {
            throw new ParameterResolutionException("Each test has its own lake, so take it as a parameter of the test"
                    + " or of a @BeforeEach method, not of a constructor or a @BeforeAll method.");
        }
        LakePool.Lease lease =
                context.getStore(NAMESPACE).getOrComputeIfAbsent(this, key -> lease(context), LakePool.Lease.class);
        Class<?> type = parameter.getParameter().getType();
        if (type == MiniLake.class || type == Sql.class) {
            return type == Sql.class ? lease.lake().sql() : lease.lake();
        }
        ServerProvider provider = servers.orElseThrow();
        return type == URI.class ? provider.url(lease.server(provider)) : lease.server(provider);
    }

    private LakePool.Lease lease(ExtensionContext context) {
        LakePool pool = context.getRoot()
                .getStore(NAMESPACE)
                .getOrComputeIfAbsent(poolKey, key -> new LakePool(builder, fixture), LakePool.class);
        return pool.lease();
    }
}
