package adopters.tenants;

import static adopters.tenants.TenantApplication.TENANT;
import static org.assertj.core.api.Assertions.assertThat;

import adopters.BridgeOffAndOn;
import adopters.Running;
import adopters.tenants.TenantApplication.Users;
import io.github.cacheclient.testkit.RedisServer;
import java.util.List;

class TenantApplicationTest {

    @BridgeOffAndOn
    void aPrimarySubclassKeepsTenantsApart(boolean bridge) {
        assertTenantsStayApart("subclass", bridge);
    }

    @BridgeOffAndOn
    void aConfigurersManagerKeepsTenantsApart(boolean bridge) {
        assertTenantsStayApart("configurer", bridge);
    }

    @BridgeOffAndOn
    void aComputedPrefixKeepsTenantsApart(boolean bridge) {
        assertTenantsStayApart("prefix", bridge);
    }

    private static void assertTenantsStayApart(String profile, boolean bridge) {
        try (RedisServer redis = RedisServer.start();
                Running application = Running.start(
                        TenantApplication.class,
                        redis,
                        bridge,
                        Running.NO_DATABASE,
                        "spring.profiles.active=" + profile)) {
            Users users = application.bean(Users.class);
            for (String tenant : List.of("north", "south", "north", "south")) {
                TENANT.set(tenant);
                for (long id = 1; id <= 2; id++) {
                    assertThat(users.name(id)).isEqualTo("user " + id + " of " + tenant);
                    assertThat(application.awaitKey("user:" + tenant + "::" + id))
                            .isBetween(400L, 600L);
                }
            }
            assertThat(users.queries()).isEqualTo(4);

            TENANT.set("north");
            users.changed(1);
            application.awaitNoKey("user:north::1");
            users.allChanged();
            application.awaitNoKey("user:north::2");

            TENANT.set("south");
            assertThat(List.of(users.name(1), users.name(2))).containsExactly("user 1 of south", "user 2 of south");
            assertThat(users.queries()).isEqualTo(4);
            application.assertTheClientServedHitsOnlyUnderTheBridge();
        } finally {
            TENANT.remove();
        }
    }
}
