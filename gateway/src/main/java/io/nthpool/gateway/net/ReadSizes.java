package io.nthpool.gateway.net;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufAllocatorMetric;
import io.netty.buffer.ByteBufAllocatorMetricProvider;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.RecvByteBufAllocator;
import io.netty.util.UncheckedBooleanSupplier;

/**
 * Sizes reads from sockets. Large ones halve the cost of a long body, but a waiter or a stalled stream keeps its last
 * read, so they are made only while the node's buffers take little memory.
 */
public final class ReadSizes implements RecvByteBufAllocator {
    public static final ReadSizes INSTANCE = new ReadSizes();

    private static final int SMALL = 32 * 1024;
    private static final int LARGE = 256 * 1024;
    private static final long LITTLE_MEMORY = Runtime.getRuntime().maxMemory() / 8;
    private static final ByteBufAllocatorMetric BUFFERS =
            ((ByteBufAllocatorMetricProvider) ByteBufAllocator.DEFAULT).metric();

    private final RecvByteBufAllocator adaptive =
            new AdaptiveRecvByteBufAllocator(512, 2048, LARGE).maxMessagesPerRead(16);

    private ReadSizes() {}

    @Override
    public ExtendedHandle newHandle() {
        return new Capped((ExtendedHandle) adaptive.newHandle());
    }

    private static final class Capped extends DelegatingHandle implements ExtendedHandle {
        private final ExtendedHandle adaptive;

        Capped(ExtendedHandle adaptive) {
            super(adaptive);
            this.adaptive = adaptive;
        }

        @Override
        public ByteBuf allocate(ByteBufAllocator allocator) {
            int wanted = guess();
            return allocator.ioBuffer(wanted > SMALL && BUFFERS.usedDirectMemory() > LITTLE_MEMORY ? SMALL : wanted);
        }

        @Override
        public boolean continueReading(UncheckedBooleanSupplier maybeMoreData) {
            return adaptive.continueReading(maybeMoreData);
        }
    }
}
