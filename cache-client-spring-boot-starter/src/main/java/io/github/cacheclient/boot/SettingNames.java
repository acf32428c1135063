package io.github.cacheclient.boot;

import static io.github.cacheclient.boot.CacheClientProperties.PREFIX;

import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** The names that were bound. Any other that was meant for the client would be ignored, so it is refused. */
final class SettingNames {
    private static final Logger LOG = LoggerFactory.getLogger(SettingNames.class);
    private static final String ROOT = relaxed(PREFIX);
    private static final List<String> TOP_LEVEL = namesIn(CacheClientProperties.class);
    private static final List<String> PER_REGION = namesIn(CacheClientProperties.Region.class);

    private static final Pattern ENDS_IN_A_SETTING =
            Pattern.compile("(.+?)\\.(?:" + anyOf(TOP_LEVEL) + "|regions\\..+\\.(?:" + anyOf(PER_REGION) + "))");

    /** Matches the depth at which a block lands when it is indented by mistake. Deeper names are keys of Boot's maps. */
    private static final Pattern UNDER_BOOTS_BLOCK =
            Pattern.compile("(spring|server|management|logging)(\\.[^.]+){0,2}\\." + ROOT);

    /** Matches Actuator's switches for our health contributor and endpoint. */
    private static final Pattern ACTUATOR_SWITCH =
            Pattern.compile("management\\.(health|endpoint)\\." + ROOT + "\\.enabled");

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
                            ? isOurVariable(letters(name)) && !isKnownVariable(withoutIndex(name))
                            : isOurProperty(name) && !properties.contains(withoutIndex(relaxed(name)));
                    if (ignored && !isEmptyGroup(name, source.getProperty(name))) {
                        throw refusal(source, name, "there is no such setting; " + fix(name, variable));
                    }
                    checkRoot(source, name, relaxed(variable ? name.replace('_', '.') : name));
                }
            }
        }
    }

    /**
     * Looks for one of our settings under a root that is misspelt, or is indented under another block. Where the name
     * could be the application's own, start-up goes on.
     */
    private static void checkRoot(PropertySource<?> source, String name, String relaxed) {
        Matcher setting = ENDS_IN_A_SETTING.matcher(withoutIndex(relaxed));
        if (!setting.matches() || ACTUATOR_SWITCH.matcher(relaxed).matches()) {
            return;
        }
        String root = setting.group(1);
        if (root.matches("[a-z.]+") && distance(root.replace(".", ""), ROOT) == 1) {
            throw refusal(source, name, "there is no such setting; spell its root " + PREFIX);
        }
        if (root.endsWith("." + ROOT)) {
            String fix = "move the block to the top level, so that the name starts with " + PREFIX;
            if (UNDER_BOOTS_BLOCK.matcher(root).matches()) {
                throw refusal(source, name, "there is no such setting; " + fix);
            }
            LOG.warn("CacheClient does not read {} (in {}). If it was meant to, {}", name, source.getName(), fix);
        }
    }

    private static BadSettingException refusal(PropertySource<?> source, String name, String fix) {
        boolean secret = letters(name).matches(".*(pass|pwd|secret|token|url|uri|redis(?!timeout)).*");
        return new BadSettingException(
                name,
                secret ? "******" : String.valueOf(source.getProperty(name)),
                fix + " (in " + source.getName() + ")");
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
        if (!letters.startsWith(ROOT)) {
            return false;
        }
        String rest = letters.substring(ROOT.length());
        return rest.startsWith("regions")
                || rest.startsWith("springcache")
                || TOP_LEVEL.stream().anyMatch(name -> distance(rest, letters(name)) <= (rest.length() > 4 ? 2 : 1));
    }

    /** Counts the letters that were added, dropped, replaced or swapped with a neighbour. */
    private static int distance(String typed, String meant) {
        int[][] edits = new int[typed.length() + 1][meant.length() + 1];
        for (int i = 0; i <= typed.length(); i++) {
            for (int j = 0; j <= meant.length(); j++) {
                if (i == 0 || j == 0) {
                    edits[i][j] = i + j;
                    continue;
                }
                int replaced = edits[i - 1][j - 1] + (typed.charAt(i - 1) == meant.charAt(j - 1) ? 0 : 1);
                edits[i][j] = Math.min(replaced, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
                if (i > 1
                        && j > 1
                        && typed.charAt(i - 1) == meant.charAt(j - 2)
                        && typed.charAt(i - 2) == meant.charAt(j - 1)) {
                    edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
                }
            }
        }
        return edits[typed.length()][meant.length()];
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
        return relaxed(name)
                        .matches(
                                "cacheclient(\\.springcache|\\.redis|\\.local|\\.regions(\\.[^.]+(\\.local|\\.bloom)?)?)?")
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

    /** Names the list, if {@code name} is that of one of a region's tags. */
    private static String withoutIndex(String name) {
        return name.replaceFirst("(?i)(?<=[._]tags)[._]\\d+_?$", "");
    }

    private static String anyOf(List<String> names) {
        return names.stream().map(name -> Pattern.quote(relaxed(name))).collect(Collectors.joining("|"));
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
