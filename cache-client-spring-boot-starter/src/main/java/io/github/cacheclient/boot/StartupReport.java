package io.github.cacheclient.boot;

import io.github.cacheclient.CacheClient;
import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.extension.ClientExtension;
import io.github.cacheclient.extension.RegionReport;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;

/** Logs the settings that are in force once the beans are made, or stops start-up if the given ones are not. */
final class StartupReport implements SmartInitializingSingleton {
    private static final Logger LOG = LoggerFactory.getLogger(StartupReport.class);
    private static final String UNDER_THE_BRIDGE =
            ". Where a cache manager is configured, its TTLs hold for annotated caches whose region sets none";

    private final ClientSettings settings;
    private final ListableBeanFactory beans;
    private volatile boolean builderTaken;

    StartupReport(ClientSettings settings, ListableBeanFactory beans) {
        this.settings = settings;
        this.beans = beans;
    }

    /** Notes that some bean has taken the builder that carries the settings. */
    void builderTaken() {
        builderTaken = true;
    }

    @Override
    public void afterSingletonsInstantiated() {
        beans.getBeansOfType(CacheClient.class, false, true).forEach((bean, client) -> {
            ClientExtension extension = client.extension();
            if (extension == null) {
                return; // The bean is a mock.
            }
            if (!extension.enabled()) {
                LOG.info("CacheClient '{}' is disabled: every read calls its loader", bean);
                return;
            }
            refuseUnusedSettings(bean);
            LOG.info(
                    "CacheClient '{}' has started with {}{}",
                    bean,
                    extension.regions().stream().map(StartupReport::describe).collect(Collectors.joining(", ")),
                    settings.bridgeEnabled() ? UNDER_THE_BRIDGE : "");
        });
    }

    private void refuseUnusedSettings(String bean) {
        List<String> unused = settings.namesForTheBuilder();
        if (!builderTaken && !unused.isEmpty()) {
            throw new BadSettingException(String.join(", ", unused) + " would be ignored, because the application's own"
                    + " CacheClient bean '" + bean + "' does not read them: give its method a CacheClientBuilder"
                    + " parameter and build on that, or remove the settings");
        }
    }

    private static String describe(RegionReport region) {
        String name = region.name().equals(RegionReport.UNNAMED) ? "other prefixes" : region.name();
        String prefix = region.keyPrefix() == null ? "" : "key-prefix '" + region.keyPrefix() + "', ";
        RegionSettings inForce = region.settings();
        return name + " (" + prefix + "ttl " + readable(inForce.ttl())
                + (inForce.staleIfError().isZero() ? "" : ", stale-if-error " + readable(inForce.staleIfError()))
                + (inForce.tags().isEmpty() ? "" : ", tags " + inForce.tags())
                + (inForce.localMaxBytes() == 0 ? "" : ", local tier")
                + ")";
    }

    private static String readable(Duration duration) {
        return duration.toString().substring("PT".length()).toLowerCase(Locale.ROOT);
    }
}
