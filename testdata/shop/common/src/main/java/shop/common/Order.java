package shop.common;

import java.util.List;

public record Order(String id, String customer, List<Line> lines, String status) {
  public int cents() {
    return lines.stream().mapToInt(Line::cents).sum();
  }

  public Order withStatus(String next) {
    return new Order(id, customer, lines, next);
  }
}
