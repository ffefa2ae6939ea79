package io.nthpool.gateway.admission;

/** What a request gets at a {@link Gate}: a {@link Decision} at once, or a place as a {@link Waiter}. */
public sealed interface Admission permits Decision, Waiter {}
