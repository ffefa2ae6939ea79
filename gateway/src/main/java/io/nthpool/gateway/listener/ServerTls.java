package io.nthpool.gateway.listener;

import io.netty.handler.codec.http2.Http2SecurityUtil;
import io.netty.handler.ssl.ApplicationProtocolConfig;
import io.netty.handler.ssl.ApplicationProtocolNames;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SupportedCipherSuiteFilter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Supplier;
import javax.net.ssl.SSLException;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundles;

/** A listener's TLS context, made from a Spring SSL bundle and renewed when the bundle reloads. */
public final class ServerTls implements Supplier<SslContext> {
    private volatile SslContext context;

    public ServerTls(SslBundles bundles, String name) {
        this.context = build(bundles.getBundle(name));
        bundles.addBundleUpdateHandler(name, bundle -> context = build(bundle));
    }

    @Override
    public SslContext get() {
        return context;
    }

    private static SslContext build(SslBundle bundle) {
        String[] ciphers = bundle.getOptions().getCiphers();
        try {
            return SslContextBuilder.forServer(bundle.getManagers().getKeyManagerFactory())
                    .protocols(bundle.getOptions().getEnabledProtocols())
                    .ciphers(
                            ciphers == null ? Http2SecurityUtil.CIPHERS : List.of(ciphers),
                            SupportedCipherSuiteFilter.INSTANCE)
                    .applicationProtocolConfig(new ApplicationProtocolConfig(
                            ApplicationProtocolConfig.Protocol.ALPN,
                            ApplicationProtocolConfig.SelectorFailureBehavior.NO_ADVERTISE,
                            ApplicationProtocolConfig.SelectedListenerFailureBehavior.ACCEPT,
                            ApplicationProtocolNames.HTTP_2,
                            ApplicationProtocolNames.HTTP_1_1))
                    .build();
        } catch (SSLException e) {
            throw new UncheckedIOException(e);
        }
    }
}
