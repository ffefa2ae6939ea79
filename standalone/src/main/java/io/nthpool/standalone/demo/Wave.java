package io.nthpool.standalone.demo;

import java.time.Duration;

/** A number that swings between two bounds as time passes. */
record Wave(int low, int high, Duration period) {
    static Wave steady(int level) {
        return new Wave(level, level, Duration.ofSeconds(1));
    }

    int now() {
        double phase = 2 * Math.PI * Math.floorMod(System.nanoTime(), period.toNanos()) / period.toNanos();
        return (int) Math.round(low + (high - low) * (1 + Math.sin(phase)) / 2);
    }
}
