package io.nthpool.control.console.session;

import jakarta.servlet.http.HttpServletRequest;
import java.time.Instant;
import java.util.Optional;

/**
 * All that there is of a sign-in. It lives in the browser's cookie, so any control plane can serve the next request.
 *
 * @param tokenHash looked up at each request, so that revoking the token ends the session
 * @param csrfToken what each form must send back
 */
public record Session(String tokenHash, String csrfToken, Instant expiresAt) {
    public static final String CSRF_FIELD = "_csrf";

    private static final String ATTRIBUTE = Session.class.getName();

    /** Empty unless the request is signed in. */
    public static Optional<Session> of(HttpServletRequest request) {
        return Optional.ofNullable((Session) request.getAttribute(ATTRIBUTE));
    }

    void attachTo(HttpServletRequest request) {
        request.setAttribute(ATTRIBUTE, this);
    }
}
