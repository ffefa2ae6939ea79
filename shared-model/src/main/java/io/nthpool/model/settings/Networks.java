package io.nthpool.model.settings;

import inet.ipaddr.IPAddress;
import inet.ipaddr.IPAddressString;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads the CIDR blocks of {@code allowedNetworks}. */
public final class Networks {
    /** Rules out the ranges, wildcards, short forms and octal numbers that the library would also read. */
    private static final Pattern PLAIN = Pattern.compile(
            "(((0|[1-9]\\d{0,2})\\.){3}(0|[1-9]\\d{0,2})|[0-9a-fA-F]{0,4}:[0-9a-fA-F:.]{1,45})(/\\d{1,3})?");

    private Networks() {}

    /** The block that the text names, if it names one. A bare address is a block of one. */
    public static Optional<IPAddress> parse(String cidr) {
        String text = cidr.strip();
        return PLAIN.matcher(text).matches()
                ? Optional.ofNullable(new IPAddressString(text).getAddress()).map(IPAddress::toPrefixBlock)
                : Optional.empty();
    }

    /** For text that has been validated already. */
    public static List<IPAddress> parseAll(Collection<String> cidrs) {
        return cidrs.stream().map(cidr -> parse(cidr).orElseThrow()).toList();
    }
}
