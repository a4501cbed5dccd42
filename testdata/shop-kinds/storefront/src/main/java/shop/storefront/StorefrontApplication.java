package shop.storefront;

import io.grpc.ManagedChannelBuilder;
import org.apache.dubbo.config.spring.context.annotation.EnableDubbo;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import shop.contracts.grpc.StockGrpc;

@EnableDubbo
@SpringBootApplication
public class StorefrontApplication {
  public static void main(String[] arguments) {
    SpringApplication.run(StorefrontApplication.class, arguments);
  }

  @Bean
  StockGrpc.StockBlockingStub stock(@Value("${shop.grpc.port}") int port) {
    return StockGrpc.newBlockingStub(
        ManagedChannelBuilder.forAddress("127.0.0.1", port).usePlaintext().build());
  }
}
