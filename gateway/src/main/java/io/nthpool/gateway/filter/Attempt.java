package io.nthpool.gateway.filter;

import static java.util.Objects.requireNonNull;

import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.AsciiString;
import io.nthpool.gateway.admission.Feedback;
import io.nthpool.gateway.admission.Outcome;
import io.nthpool.gateway.admission.Quota;
import io.nthpool.gateway.admission.Refusal;
import io.nthpool.gateway.admission.Slot;
import io.nthpool.gateway.cache.CacheRules;
import io.nthpool.gateway.config.Breaker;
import io.nthpool.gateway.metrics.PoolCounts;
import io.nthpool.gateway.proxy.ExchangeOwner;
import io.nthpool.gateway.proxy.HeaderRules;
import io.nthpool.gateway.quota.OutOfCredit;
import io.nthpool.gateway.quota.QuotaHeaders;
import io.nthpool.gateway.quota.UsageReader;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.MonoSink;

/** One send to the upstream: relays its answer, and tells the gate, the breaker and the meters what came of it. */
final class Attempt implements ExchangeOwner {
    static final AsciiString QUEUE_MS = AsciiString.cached("X-Nthpool-Queue-Ms");

    private static final AsciiString ATTEMPTS = AsciiString.cached("X-Nthpool-Attempts");
    private static final int TOO_MANY_REQUESTS = 429;

    private final Passage passage;
    private final Passage.Sending sending;
    private final Slot slot;
    private final PoolCounts counts;
    private final MonoSink<Void> done;
    private final boolean learns;
    private @Nullable Breaker breaker;
    private @Nullable UsageReader usage;
    private long sentAt;
    private boolean whole;

    /** @param breaker one that has given its permit, if the pool has one */
    Attempt(Passage passage, @Nullable Breaker breaker, MonoSink<Void> done) {
        this.passage = passage;
        this.sending = passage.sending();
        this.slot = requireNonNull(passage.slot);
        this.counts = passage.pool().counts();
        this.learns = passage.pool().target().learns();
        this.breaker = breaker;
        this.done = done;
    }

    @Override
    public boolean maySend(long now) {
        return slot.isLeased(now);
    }

    @Override
    public void sending(long now) {
        sentAt = now;
        if (sending.attempts++ == 0) {
            passage.onQuota = false;
            passage.ticket().key().usage().sent();
        }
        slot.markSent();
    }

    @Override
    public Outcome answering(HttpResponse response) {
        long now = System.nanoTime();
        int status = response.status().code();
        counts.answered(now - slot.grantedAt());
        recordHealth(status >= 502 && status <= 504);
        if (status == TOO_MANY_REQUESTS) {
            counts.throttled();
            slot.settle(0);
        } else {
            passage.call().body().forgetSent();
            report(status < 500 ? Feedback.Verdict.SERVED : Feedback.Verdict.FAILED, now - sentAt, response);
            usage = passage.tokens == null ? null : new UsageReader(response.headers());
        }
        HttpHeaders headers = response.headers();
        HeaderRules.stripReserved(headers);
        if (passage.fill != null && status != TOO_MANY_REQUESTS) {
            passage.fill.answering(response);
        }
        if (passage.outdates != null && status < 400) {
            passage.pool().cache().invalidate(passage.outdates);
        }
        if (passage.job == null) {
            headers.add(CacheRules.STATUS, passage.cacheStatus);
        }
        headers.add(QUEUE_MS, String.valueOf(passage.queueMillis));
        headers.add(ATTEMPTS, Integer.toString(sending.attempts));
        return Outcome.FORWARDED;
    }

    /** Only its body tells whether a 429 is worth learning from and retrying. */
    @Override
    public boolean inspects(HttpResponse response) {
        return response.status().code() == TOO_MANY_REQUESTS && (learns || sending.target.retries());
    }

    @Override
    public boolean takesOver(FullHttpResponse throttled, boolean complete) {
        if (OutOfCredit.isSaidBy(throttled.headers(), throttled.content())) {
            slot.report(new Feedback(Feedback.Verdict.FAILED, 0, Quota.UNKNOWN));
            return false;
        }
        report(Feedback.Verdict.THROTTLED, 0, throttled);
        return complete
                && !passage.call().isEnded()
                && sending.target.retries()
                && Retry.schedule(
                        passage, throttled, QuotaHeaders.retryAfterSeconds(throttled.headers(), Instant.now()));
    }

    @Override
    public void passing(HttpContent content) {
        whole = content instanceof LastHttpContent;
        if (usage != null) {
            usage.feed(content.content());
        }
        if (passage.fill != null) {
            passage.fill.passing(content);
        }
    }

    @Override
    public void failed(Refusal refusal) {
        passage.refuseNow(refusal);
    }

    @Override
    public void failing(Outcome outcome) {
        if (outcome != Outcome.DESTINATION_REFUSED) {
            recordHealth(true);
        }
        if (learns && outcome == Outcome.REQUEST_TIMEOUT) {
            slot.report(new Feedback(Feedback.Verdict.TIMED_OUT, 0, Quota.UNKNOWN));
        }
    }

    @Override
    public void finished() {
        if (breaker != null) {
            breaker.giveBack();
        }
        if (usage != null) {
            long used = usage.finish(requireNonNull(passage.tokens), whole);
            slot.settle(used);
            counts.usedTokens(used);
            passage.ticket().key().usage().usedTokens(used);
        }
        done.success();
    }

    private void report(Feedback.Verdict verdict, long latency, HttpResponse response) {
        if (learns) {
            Quota quota = passage.pool().target().followsHeaders()
                    ? QuotaHeaders.read(response.headers(), Instant.now())
                    : Quota.UNKNOWN;
            // On a success, Retry-After is about polling that one resource.
            Double retryAfter = response.status().code() >= 400
                    ? QuotaHeaders.retryAfterSeconds(response.headers(), Instant.now())
                    : null;
            slot.report(new Feedback(verdict, latency, new Quota(quota.requests(), quota.tokens(), retryAfter)));
        }
    }

    private void recordHealth(boolean failed) {
        if (breaker != null) {
            breaker.record(failed);
            breaker = null;
        }
    }
}
