package io.nthpool.gateway.config;

import io.nthpool.gateway.admission.Lane;
import io.nthpool.model.settings.KeySettings;
import java.util.UUID;

/** A key in force. An edit replaces it and keeps its lane. */
public record LiveKey(UUID id, String hash, KeySettings settings, LivePool pool, Lane lane) {
    @Override
    public String toString() {
        return id.toString();
    }
}
