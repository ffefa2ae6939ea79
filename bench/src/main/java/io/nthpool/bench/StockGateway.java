package io.nthpool.bench;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

/** Spring Cloud Gateway as it comes, with its one route given on the command line. */
@SpringBootApplication(proxyBeanMethods = false)
public class StockGateway {
    public static void main(String[] args) {
        SpringApplication.run(StockGateway.class, args);
    }
}
