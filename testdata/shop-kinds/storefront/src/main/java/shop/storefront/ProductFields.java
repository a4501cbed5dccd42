package shop.storefront;

import org.springframework.graphql.data.method.annotation.Argument;
import org.springframework.graphql.data.method.annotation.MutationMapping;
import org.springframework.graphql.data.method.annotation.QueryMapping;
import org.springframework.stereotype.Controller;
import shop.contracts.HandlerLog;
import shop.contracts.grpc.StockGrpc;
import shop.contracts.grpc.StockRequest;

@Controller
class ProductFields {
  record Product(String name, int units) {}

  private final StockGrpc.StockBlockingStub stock;

  ProductFields(StockGrpc.StockBlockingStub stock) {
    this.stock = stock;
  }

  @QueryMapping
  Product product(@Argument String buyer) {
    HandlerLog.ran("GRAPHQL Query.product", buyer);
    StockRequest request = StockRequest.newBuilder().setBuyer(buyer).build();
    return new Product("Oolong", stock.count(request).getUnits());
  }

  @QueryMapping
  Product bestseller(@Argument String buyer) {
    HandlerLog.ran("GRAPHQL Query.bestseller", buyer);
    return new Product("Sencha", 0);
  }

  @MutationMapping
  int rate(@Argument String buyer, @Argument int stars) {
    HandlerLog.ran("GRAPHQL Mutation.rate", buyer);
    return stars;
  }
}
