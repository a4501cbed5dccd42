package sample;

import org.springframework.web.service.annotation.GetExchange;
import org.springframework.web.service.annotation.HttpExchange;

@HttpExchange("/stock")
public interface Stock {
  @GetExchange("/{sku}")
  String one();

  @HttpExchange(method = "POST")
  String add();
}
