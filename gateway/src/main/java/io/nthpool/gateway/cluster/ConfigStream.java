package io.nthpool.gateway.cluster;

import static java.util.Objects.requireNonNull;

import io.nthpool.model.Json;
import io.nthpool.model.node.ConfigUpdate;
import io.nthpool.model.node.NodeApi;
import java.net.http.HttpResponse;
import java.util.concurrent.Flow;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;

/** Keeps a config stream open. Each new one starts with a snapshot, so reconnecting mends any gap. */
final class ConfigStream {
    private static final Logger log = LoggerFactory.getLogger(ConfigStream.class);
    private static final long CHECK_MILLIS = 250;
    private static final long SILENCE_MILLIS = 4 * ConfigUpdate.KEEP_ALIVE.toMillis();
    private static final long SNAPSHOT_MILLIS = 30_000;

    private final NodeClient client;
    private final ClusterThread thread;
    private final LongSupplier version;
    private final Consumer<ConfigUpdate> onUpdate;
    private @Nullable Connection current;

    ConfigStream(NodeClient client, ClusterThread thread, LongSupplier version, Consumer<ConfigUpdate> onUpdate) {
        this.client = client;
        this.thread = thread;
        this.version = version;
        this.onUpdate = onUpdate;
    }

    void start() {
        thread.every(CHECK_MILLIS, () -> {
            if (current != null && ClusterThread.millis() > current.deadline) {
                current.close();
            }
            if (current == null) {
                current = new Connection();
                current.open();
            }
        });
    }

    void close() {
        if (current != null) {
            current.close();
        }
    }

    private final class Connection implements Flow.Subscriber<String> {
        long deadline = ClusterThread.millis() + SNAPSHOT_MILLIS;
        private volatile Flow.@Nullable Subscription lines;

        void open() {
            HttpResponse.BodyHandler<Void> handler = head -> head.statusCode() == 200
                    ? HttpResponse.BodySubscribers.fromLineSubscriber(this)
                    : HttpResponse.BodySubscribers.discarding();
            thread.when(client.streamFromControl(NodeApi.CONFIG, handler), ended -> close(), failure -> close());
        }

        void close() {
            if (equals(current)) {
                current = null;
            }
            Flow.Subscription subscription = lines;
            if (subscription != null) {
                subscription.cancel();
            }
        }

        @Override
        public void onSubscribe(Flow.Subscription subscription) {
            lines = subscription;
            subscription.request(1);
        }

        @Override
        public void onNext(String line) {
            try {
                ConfigUpdate update = Json.TOLERANT.readValue(line, ConfigUpdate.class);
                thread.execute(() -> accept(update));
            } catch (JacksonException e) {
                // Not the message, which may quote a secret.
                log.warn("A config update was cut off or unreadable; asking for a snapshot");
                thread.execute(this::close);
            }
        }

        private void accept(ConfigUpdate update) {
            long applied = version.getAsLong();
            boolean fits = update.snapshot() ? update.version() >= applied : update.since() == applied;
            if (!fits || !equals(current)) {
                close();
                return;
            }
            if (update.version() > applied) {
                onUpdate.accept(update);
            }
            deadline = ClusterThread.millis() + SILENCE_MILLIS;
            requireNonNull(lines).request(1);
        }

        @Override
        public void onError(Throwable error) {
            thread.execute(this::close);
        }

        @Override
        public void onComplete() {
            thread.execute(this::close);
        }
    }
}
