package io.nthpool.gateway.filter;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.util.AsciiString;
import io.nthpool.gateway.admission.Outcome;
import io.nthpool.gateway.cache.CacheKey;
import io.nthpool.gateway.cache.CacheRules;
import io.nthpool.gateway.cache.CachedAnswer;
import io.nthpool.gateway.cache.Fill;
import io.nthpool.gateway.cache.PoolCache;
import io.nthpool.gateway.config.LiveTenant;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.cloud.gateway.filter.GlobalFilter;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;

/** Answers from the cache where it may. Otherwise it has the answer stored, or has it drop what it outdates. */
final class CacheFilter implements GlobalFilter {
    @Override
    public Mono<Void> filter(ServerWebExchange exchange, GatewayFilterChain chain) {
        Passage passage = Passage.of(exchange);
        Ticket ticket = passage.ticket();
        HttpRequest request = passage.call().request();
        CacheRules.Use use = passage.pool().target().caches()
                ? CacheRules.useOf(
                        request, ticket.asks().signature() == null && !hasBody(request) && passage.job == null)
                : CacheRules.Use.BYPASS;
        passage.cacheStatus = use.status();
        passage.outdates = CacheRules.isSafe(request.method()) ? null : request.uri();
        int ttl = ticket.asks().cacheTtl();
        PoolCache cache = passage.pool().cache();
        if ((use != CacheRules.Use.LOOK_UP && use != CacheRules.Use.REFRESH) || (ttl == 0 && !cache.holdsAny())) {
            return chain.filter(exchange);
        }
        CacheKey key = CacheKey.of(ticket.key().id(), request);
        boolean looks = use == CacheRules.Use.LOOK_UP;
        Wait wait = null;
        int maxAge = ttl == 0 ? CacheRules.MAX_TTL_SECONDS : ttl;
        CachedAnswer answer = looks ? cache.find(key, maxAge, System.nanoTime()) : null;
        if (answer == null && ttl > 0) {
            wait = looks && ticket.budgetNanos() > 0 ? new Wait(passage) : null;
            // Looked up again under the lock, or an answer that was stored meanwhile would be fetched twice.
            synchronized (cache) {
                answer = looks ? cache.find(key, maxAge, System.nanoTime()) : null;
                passage.fill = answer == null ? cache.miss(key, ttl, wait) : null;
            }
        }
        if (answer != null) {
            return serve(passage, answer, CacheRules.HIT);
        }
        return wait != null && wait.isFollowing()
                ? wait.then(() -> filter(exchange, chain), () -> chain.filter(exchange))
                : chain.filter(exchange);
    }

    private static boolean hasBody(HttpRequest request) {
        return HttpUtil.getContentLength(request, 0L) > 0 || HttpUtil.isTransferEncodingChunked(request);
    }

    private static Mono<Void> serve(Passage passage, CachedAnswer answer, AsciiString status) {
        LiveTenant tenant = passage.tenant();
        if (!tenant.requests().tryTake(tenant.plan().monthlyRequests())) {
            return passage.refuse(QuotaFilter.usedUp());
        }
        passage.ticket().key().usage().servedFromCache();
        return passage.answer(
                answer.status(),
                answer.headers(System.nanoTime()).add(CacheRules.STATUS, status),
                answer.body(),
                Outcome.CACHE_HIT);
    }

    /** A miss that waits for another's answer, for at most its wait budget. With none to share, it goes on by itself. */
    private static final class Wait extends Fill.Follower {
        private record Result(@Nullable CachedAnswer answer, boolean tryAgain) {}

        private final Passage passage;
        private @Nullable MonoSink<Result> sink;

        Wait(Passage passage) {
            this.passage = passage;
        }

        Mono<Void> then(Supplier<Mono<Void>> again, Supplier<Mono<Void>> alone) {
            return Mono.create(this::begin)
                    .flatMap(result -> result.answer() != null
                            ? serve(passage, result.answer(), CacheRules.COLLAPSED)
                            : result.tryAgain() ? again.get() : alone.get());
        }

        @Override
        protected void fetched(@Nullable CachedAnswer answer, boolean tryAgain) {
            passage.call().loop().execute(() -> requireNonNull(sink).success(new Result(answer, tryAgain)));
        }

        private void begin(MonoSink<Result> begun) {
            sink = begun;
            Ticket ticket = passage.ticket();
            Runnable giveUp = () -> begun.success(new Result(null, false));
            long bytes = passage.call().headBytes();
            boolean fits = passage.tenant().memory().tryReserve(bytes);
            Future<?> timer = passage.call()
                    .loop()
                    .schedule(
                            giveUp,
                            fits ? ticket.arrivedAt() + ticket.budgetNanos() - System.nanoTime() : 0,
                            NANOSECONDS);
            begun.onDispose(() -> {
                timer.cancel(false);
                stopFollowing();
                passage.tenant().memory().reserve(fits ? -bytes : 0);
            });
            passage.call().hold(begun::success);
        }
    }
}
