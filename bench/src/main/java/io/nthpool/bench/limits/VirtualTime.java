package io.nthpool.bench.limits;

import io.nthpool.gateway.admission.Clock;
import java.util.Comparator;
import java.util.PriorityQueue;

final class VirtualTime implements Clock {
    private final PriorityQueue<Event> events = new PriorityQueue<>(
            Comparator.<Event>comparingLong(event -> event.at).thenComparingLong(event -> event.order));
    private long now;
    private long order;

    private static final class Event {
        final long at;
        final long order;
        Runnable task;

        Event(long at, long order, Runnable task) {
            this.at = at;
            this.order = order;
            this.task = task;
        }
    }

    static long nanos(double seconds) {
        return (long) (seconds * 1e9);
    }

    double seconds() {
        return now / 1e9;
    }

    @Override
    public long now() {
        return now;
    }

    @Override
    public Runnable schedule(long delayNanos, Runnable task) {
        Event event = new Event(now + Math.max(0, delayNanos), order++, task);
        events.add(event);
        return () -> event.task = () -> {};
    }

    void after(double seconds, Runnable task) {
        schedule(nanos(seconds), task);
    }

    void runUntil(double seconds) {
        while (!events.isEmpty() && events.element().at <= nanos(seconds)) {
            Event event = events.remove();
            now = event.at;
            event.task.run();
        }
        now = nanos(seconds);
    }
}
