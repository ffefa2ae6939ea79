package io.nthpool.model.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UpstreamUrlTest {
    @ParameterizedTest
    @CsvSource({
        "http://h, /, /",
        "http://h/, /a, /a",
        "http://h/, /, /",
        "http://h/base, /, /base",
        "http://h/base, /?q=1, /base?q=1",
        "http://h/base, /a, /base/a",
        "http://h/base/, /a, /base/a",
        "http://h/base/, /, /base/",
        "http://h/b%2Fc, //a, /b%2Fc//a"
    })
    void joinsTheBasePathAsText(String url, String target, String expected) {
        assertThat(UpstreamUrl.parse(url).resolve(target)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "HTTPS://API.Example.com:443/x, api.example.com",
        "http://my_service:8000, my_service:8000",
        "'http://[::1]:81', '[::1]:81'",
        "https://bücher.example, xn--bcher-kva.example",
        "' http://h ', h"
    })
    void readsHostsAsPeopleWriteThem(String url, String authority) {
        assertThat(UpstreamUrl.parse(url).origin().authority()).isEqualTo(authority);
    }

    @ParameterizedTest
    @CsvSource({
        "example.com, http or https",
        "ftp://h, http or https",
        "http://u:secret@h, credentials",
        "http://h?key=secret, query",
        "http://h:0, port",
        "http://h:70000, port",
        "http://, host",
        "http://a b, host",
        "'http://[zz]', host",
        "http://h/a b, percent-encoded"
    })
    void namesTheFaultWithoutRepeatingTheUrl(String url, String cause) {
        assertThatThrownBy(() -> UpstreamUrl.parse(url))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(cause)
                .hasMessageNotContaining("secret");
    }
}
