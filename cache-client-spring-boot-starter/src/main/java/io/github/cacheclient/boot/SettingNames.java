package io.github.cacheclient.boot;

import static io.github.cacheclient.boot.CacheClientProperties.PREFIX;

import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.springframework.beans.PropertyMatches;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** The names that were bound. Any other that was meant for the client would be ignored, so it is refused. */
final class SettingNames {
    private static final List<String> TOP_LEVEL = namesIn(CacheClientProperties.class);
    private static final List<String> PER_REGION = namesIn(CacheClientProperties.Region.class);

    private final List<String> known = new ArrayList<>();

    SettingNames(CacheClientProperties bound) {
        TOP_LEVEL.forEach(name -> known.add(PREFIX + "." + name));
        for (String region : bound.distinctRegions().keySet()) {
            if (!region.matches("\\d*")) { // Boot names the items of a list by their positions.
                PER_REGION.forEach(name -> known.add(PREFIX + ".regions." + region + "." + name));
            }
        }
    }

    void refuseOthersIn(ConfigurableEnvironment environment) {
        Set<String> properties = known.stream().map(SettingNames::relaxed).collect(Collectors.toSet());
        for (PropertySource<?> source : environment.getPropertySources()) {
            if (source instanceof EnumerablePropertySource<?> names) {
                for (String name : names.getPropertyNames()) {
                    boolean variable = source instanceof SystemEnvironmentPropertySource && !name.contains(".");
                    boolean ignored = variable
                            ? isOurVariable(letters(name)) && !isKnownVariable(name)
                            : isOurProperty(name) && !properties.contains(relaxed(name));
                    if (ignored && !isEmptyGroup(name, source.getProperty(name))) {
                        throw new BadSettingException(
                                name,
                                letters(name).matches(".*(password|secret|token|url).*")
                                        ? "******"
                                        : String.valueOf(source.getProperty(name)),
                                "there is no such setting; " + fix(name, variable) + " (in " + source.getName() + ")");
                    }
                }
            }
        }
    }

    /** A build passes its {@code -Dcache-client.version} on to the application's tests. */
    private static boolean isOurProperty(String name) {
        return relaxed(name).matches("(spring\\.)?cacheclient(?!\\.version$)(\\..*)?")
                || (name.startsWith("cache.client.") && isOurVariable(letters(name)));
    }

    /**
     * Other variables share the prefix, such as those that Kubernetes sets for a service and those that placeholders
     * read, so only one that is close to a setting's name counts.
     */
    private static boolean isOurVariable(String letters) {
        if (!letters.startsWith("cacheclient")) {
            return false;
        }
        String rest = letters.substring("cacheclient".length());
        PropertyMatches close = PropertyMatches.forField(rest, CacheClientProperties.class, rest.length() > 4 ? 2 : 1);
        return rest.startsWith("regions") || rest.startsWith("springcache") || close.getPossibleMatches().length > 0;
    }

    /** Boot reads a variable either with every dash dropped or with every dash as an underscore. */
    private boolean isKnownVariable(String variable) {
        return known.stream()
                .map(name -> name.replace('.', '_'))
                .anyMatch(name -> variable.equalsIgnoreCase(name.replace("-", ""))
                        || variable.equalsIgnoreCase(name.replace('-', '_')));
    }

    /** As YAML gives for {@code regions:} with everything under it commented out. */
    private static boolean isEmptyGroup(String name, Object value) {
        return relaxed(name).matches("cacheclient(\\.springcache|\\.regions(\\.[^.]+(\\.local|\\.bloom)?)?)?")
                && value.toString().matches("|\\{}");
    }

    private static String fix(String name, boolean variable) {
        boolean region = letters(name).startsWith("cacheclientregions");
        if (name.matches(".*regions\\[\\d+].*")) {
            return "give regions by name and not as a list, as in regions.shop.key-prefix";
        }
        String names = String.join(", ", region ? PER_REGION : TOP_LEVEL);
        String under = region ? PREFIX + ".regions.<name>" : PREFIX;
        String fix = "under " + under + ", use " + names + (region ? "" : " or regions.<name>");
        if (variable) {
            return fix + ", spelt as in " + (region ? "CACHECLIENT_REGIONS_SHOP_KEYPREFIX" : "CACHECLIENT_NULLTTL");
        }
        return region ? fix + "; a name with more than letters, digits and dashes goes in brackets, as \"[a:b]\"" : fix;
    }

    static String relaxed(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("\\.?\\[", ".").replaceAll("[-_\\]]", "");
    }

    private static String letters(String name) {
        return relaxed(name).replace(".", "");
    }

    /** The dashed names of a record's settings, those of nested records included. */
    static List<String> namesIn(Class<?> record) {
        List<String> names = new ArrayList<>();
        for (RecordComponent part : record.getRecordComponents()) {
            String name = part.getName().replaceAll("([A-Z])", "-$1").toLowerCase(Locale.ROOT);
            if (part.getType().isRecord()) {
                namesIn(part.getType()).forEach(inner -> names.add(name + "." + inner));
            } else if (!name.equals("regions")) {
                names.add(name);
            }
        }
        return names;
    }
}
