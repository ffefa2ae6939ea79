package io.nthpool.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** Makes and hashes keys and tokens. They hold 256 random bits, so a fast hash is enough to store them. */
public final class Credentials {
    public static final String POOL_KEY_PREFIX = "np_";

    private static final SecureRandom RANDOM = new SecureRandom();
    private static final ThreadLocal<MessageDigest> SHA_256 = ThreadLocal.withInitial(Credentials::sha256);

    private Credentials() {}

    public static String generate(String prefix) {
        byte[] bytes = new byte[32];
        RANDOM.nextBytes(bytes);
        return prefix + Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }

    public static String hash(String credential) {
        return Base64.getEncoder().encodeToString(SHA_256.get().digest(credential.getBytes(UTF_8)));
    }

    /** Takes the same time wherever the two differ. */
    public static boolean matches(String offered, String expected) {
        return MessageDigest.isEqual(offered.getBytes(UTF_8), expected.getBytes(UTF_8));
    }

    /** The credential of an {@code Authorization: Bearer} value, or null for any other value. */
    public static @Nullable String bearer(@Nullable String authorization) {
        String scheme = "Bearer ";
        return authorization != null && authorization.regionMatches(true, 0, scheme, 0, scheme.length())
                ? authorization.substring(scheme.length()).strip()
                : null;
    }

    private static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
