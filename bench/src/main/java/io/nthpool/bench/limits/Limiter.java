package io.nthpool.bench.limits;

/** Something that decides when requests are sent, under endless demand. */
interface Limiter {
    void start(VirtualTime time, Upstream upstream);

    int limit();
}
