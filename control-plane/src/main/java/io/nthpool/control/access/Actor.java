package io.nthpool.control.access;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.authority.AuthorityUtils;
import org.springframework.security.core.context.SecurityContextHolder;

/**
 * The holder of a token.
 *
 * @param label how the audit log names it
 * @param tenant the only tenant that it sees; null for the operator and for gateways
 */
public record Actor(String label, Kind kind, @Nullable String tenant) {
    public static final Actor OPERATOR = new Actor("operator", Kind.OPERATOR, null);
    static final Actor NODE = new Actor("gateway", Kind.NODE, null);

    public enum Kind {
        OPERATOR,
        ADMIN,
        VIEWER,
        NODE
    }

    /** Finds tenants' tokens. */
    public interface Directory {
        Optional<Actor> byTokenHash(String hash);
    }

    /** Work outside any request is done by the operator, who started the process. */
    public static Actor current() {
        Authentication authentication = SecurityContextHolder.getContext().getAuthentication();
        return authentication == null ? OPERATOR : (Actor) requireNonNull(authentication.getPrincipal());
    }

    /** Until the end of this request. */
    public void makeCurrent() {
        SecurityContextHolder.getContext()
                .setAuthentication(UsernamePasswordAuthenticationToken.authenticated(
                        this, null, AuthorityUtils.createAuthorityList(kind.name())));
    }
}
