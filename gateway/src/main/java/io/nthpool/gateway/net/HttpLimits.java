package io.nthpool.gateway.net;

import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpMessage;
import java.util.List;

/** What the gateway accepts as an HTTP message, the same for callers and upstreams. */
public final class HttpLimits {
    public static final int MAX_LINE = 16 * 1024;
    public static final int MAX_HEADERS = 64 * 1024;

    /** What gateways add to a message that passes between them. */
    public static final int HOP_HEADER_BYTES = 2048;

    private HttpLimits() {}

    /** Any other transfer coding could be framed differently by the next hop. */
    public static boolean isPlainChunked(HttpMessage message) {
        List<String> codings = message.headers().getAll(HttpHeaderNames.TRANSFER_ENCODING);
        return codings.size() == 1 && HttpHeaderValues.CHUNKED.contentEqualsIgnoreCase(codings.get(0));
    }

    /** Bodies pass in the pieces in which they were read. */
    public static HttpDecoderConfig decoderConfig(int extraHeaderBytes) {
        return new HttpDecoderConfig()
                .setMaxInitialLineLength(MAX_LINE)
                .setMaxHeaderSize(MAX_HEADERS + extraHeaderBytes)
                .setMaxChunkSize(Integer.MAX_VALUE);
    }
}
