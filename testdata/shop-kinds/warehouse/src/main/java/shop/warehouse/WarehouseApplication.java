package shop.warehouse;

import io.grpc.Server;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import java.net.InetSocketAddress;
import org.apache.dubbo.config.spring.context.annotation.EnableDubbo;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

@EnableDubbo
@SpringBootApplication
public class WarehouseApplication {
  public static void main(String[] arguments) {
    SpringApplication.run(WarehouseApplication.class, arguments);
  }

  @Bean(initMethod = "start", destroyMethod = "shutdownNow")
  Server grpcServer(@Value("${shop.grpc.port}") int port) {
    return NettyServerBuilder.forAddress(new InetSocketAddress("127.0.0.1", port))
        .addService(new StockService())
        .build();
  }
}
