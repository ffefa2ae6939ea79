package io.nthpool.gateway.signature;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.DigestOutputStream;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * The value of {@code X-Nthpool-Signature}.
 *
 * @param time in seconds since 1970, as it was written
 * @param mac in lower-case hex
 */
public record RequestSignature(String time, String mac) {
    public static final long MAX_SKEW_SECONDS = 300;

    private static final String ALGORITHM = "HmacSHA256";
    private static final Pattern FORM = Pattern.compile("t=(\\d{1,15}) *, *v1=(\\p{XDigit}{64})");

    /** Null if it is malformed. */
    public static @Nullable RequestSignature parse(String header) {
        Matcher parts = FORM.matcher(header);
        return parts.matches()
                ? new RequestSignature(parts.group(1), parts.group(2).toLowerCase(Locale.ROOT))
                : null;
    }

    public String header() {
        return "t=" + time + ",v1=" + mac;
    }

    public long seconds() {
        return Long.parseLong(time);
    }

    /** @param target one character for each byte */
    public boolean signs(String method, String target, InputStream body, String secret) {
        try {
            MessageDigest bodyHash = MessageDigest.getInstance("SHA-256");
            body.transferTo(new DigestOutputStream(OutputStream.nullOutputStream(), bodyHash));
            Mac hmac = Mac.getInstance(ALGORITHM);
            hmac.init(new SecretKeySpec(secret.getBytes(UTF_8), ALGORITHM));
            String signed =
                    String.join("\n", time, method, target, HexFormat.of().formatHex(bodyHash.digest()));
            return MessageDigest.isEqual(
                    hmac.doFinal(signed.getBytes(ISO_8859_1)), HexFormat.of().parseHex(mac));
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Enough of it to tell apart the requests of one second. */
    long fingerprint() {
        return HexFormat.fromHexDigitsToLong(mac, 0, 16);
    }

    /** Leaves out what would let a reader send the request. */
    @Override
    public String toString() {
        return "t=" + time;
    }
}
