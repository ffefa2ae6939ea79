package io.nthpool.model.settings;

import inet.ipaddr.IPAddressString;
import java.net.IDN;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A pool's {@code upstream.url}, taken apart. {@link URI} cannot do this job: it has no host for names with an
 * underscore, which container networks hand out.
 *
 * @param basePath as written, never decoded; empty or starting with a slash
 */
public record UpstreamUrl(Origin origin, String basePath) {
    private static final int MAX_LENGTH = 2048;
    private static final Pattern URL = Pattern.compile("(?i)(https?)://(\\[[^\\]]*]|[^/:\\[]*)(?::(\\d{1,5}))?(/.*)?");
    private static final Pattern HOST_NAME = Pattern.compile("[a-z0-9_-]+(\\.[a-z0-9_-]+)*\\.?");
    private static final Pattern PATH = Pattern.compile("[!-~]*");

    /** @param host a lower-case name or an address, IPv6 without brackets */
    public record Origin(boolean tls, String host, int port) {
        /** The value of a {@code Host} header. */
        public String authority() {
            String name = host.contains(":") ? "[" + host + "]" : host;
            return port == defaultPort(tls) ? name : name + ":" + port;
        }
    }

    /** @throws IllegalArgumentException with a message for the user, which never repeats the URL */
    public static UpstreamUrl parse(String text) {
        require(text.length() <= MAX_LENGTH, "must be at most " + MAX_LENGTH + " characters");
        require(!text.contains("?") && !text.contains("#"), "must not have a query or a fragment");
        require(!text.matches("[^/]*//[^/]*@.*"), "must not hold credentials; put them in upstream.headers");
        Matcher parts = URL.matcher(text.strip());
        require(parts.matches(), "must be an http or https URL, such as https://api.example.com/base");
        boolean tls = parts.group(1).equalsIgnoreCase("https");
        int port = parts.group(3) == null ? defaultPort(tls) : Integer.parseInt(parts.group(3));
        require(port >= 1 && port <= 65535, "must have a port from 1 to 65535");
        String path = Objects.requireNonNullElse(parts.group(4), "");
        require(PATH.matcher(path).matches(), "must have spaces and non-ASCII characters in its path percent-encoded");
        return new UpstreamUrl(new Origin(tls, host(parts.group(2)), port), path);
    }

    /** The upstream's request target for a caller's, joined as text so that no byte changes. */
    public String resolve(String target) {
        if (basePath.isEmpty()) {
            return target;
        }
        boolean bareSlash = target.length() == 1 || target.charAt(1) == '?';
        return basePath + (bareSlash || basePath.endsWith("/") ? target.substring(1) : target);
    }

    private static String host(String text) {
        String invalid = "must have a valid host name or address";
        if (text.startsWith("[")) {
            String address = text.substring(1, text.length() - 1).toLowerCase(Locale.ROOT);
            require(address.matches("[0-9a-f:.]+") && new IPAddressString(address).isIPv6(), invalid);
            return address;
        }
        try {
            String name = IDN.toASCII(text).toLowerCase(Locale.ROOT);
            require(name.length() <= 254 && HOST_NAME.matcher(name).matches(), invalid);
            return name;
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(invalid, e);
        }
    }

    private static int defaultPort(boolean tls) {
        return tls ? 443 : 80;
    }

    private static void require(boolean condition, String message) {
        if (!condition) {
            throw new IllegalArgumentException(message);
        }
    }
}
