package io.nthpool.gateway.listener;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.LastHttpContent;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * A request's body on its way from the caller to one {@link Sink}, with back-pressure.
 *
 * <p>While a request waits, its body is read ahead, because a socket that is not read does not show that the caller has
 * left. Those bytes are copied to the heap: a slice of a network buffer would keep the whole buffer alive, and the
 * budget would count too little.
 */
public final class RequestBody {
    private static final int MAX_READ_AHEAD = 1024 * 1024;
    /** Small pieces share a block of this size, so that a dribbled body costs no more than a prompt one. */
    private static final int MIN_BLOCK = 2048;

    public interface Sink {
        /** When this turns true again, the sink calls {@link RequestBody#resume}. */
        boolean isReady();

        /** Takes over the content. The last is a {@link LastHttpContent}. */
        void accept(HttpContent content);

        void flush();
    }

    private final CallerConnection connection;
    private final Deque<ByteBuf> buffered = new ArrayDeque<>(2);
    private @Nullable LastHttpContent end;
    private @Nullable Sink sink;
    private @Nullable ReadAheadBudget budget;
    private long charged;
    private long received;
    private boolean complete;
    private boolean discarding;

    RequestBody(CallerConnection connection) {
        this.connection = connection;
    }

    /** Whether the caller has sent all of it. */
    public boolean isComplete() {
        return complete;
    }

    public boolean isEmpty() {
        return complete && received == 0;
    }

    /** Starts reading ahead. False if the budget cannot take even the part that has come already. */
    public boolean readAhead(ReadAheadBudget budget) {
        if (isEmpty() || this.budget != null) {
            return true;
        }
        if (budget.isExhausted()) {
            return false;
        }
        this.budget = budget;
        for (int count = buffered.size(); count > 0; count--) {
            keepCopy(buffered.removeFirst(), count == 1 && complete);
        }
        if (connection.isHttp2() && !complete) {
            charge(Http2Connection.WAITING_WINDOW);
        }
        connection.updateReading();
        return true;
    }

    /** Passes on what has come so far, and the rest as it comes. */
    public void streamTo(Sink sink) {
        this.sink = sink;
        if (!complete) {
            connection.openWindow();
        }
        resume();
    }

    public void resume() {
        Sink target = sink;
        if (target == null) {
            return;
        }
        while (!buffered.isEmpty() && target.isReady()) {
            target.accept(new DefaultHttpContent(buffered.removeFirst()));
        }
        if (buffered.isEmpty()) {
            refund();
            passEnd(target);
        }
        target.flush();
        connection.updateReading();
    }

    /** Drops what has come and whatever is still to come. */
    public void discard() {
        discarding = true;
        sink = null;
        end = null;
        while (!buffered.isEmpty()) {
            buffered.removeFirst().release();
        }
        refund();
        connection.updateReading();
    }

    void add(HttpContent content) {
        ByteBuf bytes = content.content();
        received += bytes.readableBytes();
        if (content instanceof LastHttpContent last) {
            complete = true;
            end = discarding ? null : withoutContent(last);
        }
        if (discarding || !bytes.isReadable()) {
            bytes.release();
        } else if (sink != null && buffered.isEmpty()) {
            sink.accept(new DefaultHttpContent(bytes));
        } else if (budget != null && sink == null) {
            keepCopy(bytes, complete);
        } else {
            buffered.addLast(bytes);
        }
        if (complete && sink != null) {
            resume();
        } else if (!complete) {
            connection.updateReading();
        }
    }

    void flush() {
        if (sink != null) {
            sink.flush();
        }
    }

    /** After the body's end reading goes on, to see the caller leave. HTTP/2 reports that without being read. */
    boolean wantsMore() {
        if (complete || discarding) {
            return true;
        }
        if (sink != null) {
            return buffered.isEmpty() && sink.isReady();
        }
        if (budget != null) {
            return !connection.isHttp2() && received <= MAX_READ_AHEAD && budget.allowsMore();
        }
        return buffered.isEmpty();
    }

    private void passEnd(Sink target) {
        LastHttpContent last = end;
        if (last != null) {
            end = null;
            sink = null;
            target.accept(last);
        }
    }

    private void keepCopy(ByteBuf bytes, boolean isLast) {
        ByteBuf block = buffered.peekLast();
        if (block == null || block.isDirect() || block.writableBytes() < bytes.readableBytes()) {
            int size = isLast ? bytes.readableBytes() : Math.max(MIN_BLOCK, bytes.readableBytes());
            block = Unpooled.wrappedBuffer(new byte[size]).clear();
            buffered.addLast(block);
            charge(size);
        }
        block.writeBytes(bytes);
        bytes.release();
    }

    private void charge(int bytes) {
        charged += bytes;
        requireNonNull(budget).add(bytes);
    }

    private void refund() {
        if (charged > 0) {
            requireNonNull(budget).add(-charged);
            charged = 0;
        }
    }

    private static LastHttpContent withoutContent(LastHttpContent last) {
        return last.trailingHeaders().isEmpty()
                ? LastHttpContent.EMPTY_LAST_CONTENT
                : new DefaultLastHttpContent(Unpooled.EMPTY_BUFFER, last.trailingHeaders());
    }
}
