package shop.catalog;

import java.util.List;
import org.springframework.http.HttpStatus;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import shop.common.HandlerLog;
import shop.common.Routes;

@RestController
@RequestMapping(Routes.PRODUCTS + "/{sku}/reviews")
class ReviewController {
  record Review(String author, String text) {}

  private final JdbcClient database;

  ReviewController(JdbcClient database) {
    this.database = database;
  }

  @GetMapping
  List<Review> all(@PathVariable String sku, @RequestParam(defaultValue = "10") int limit) {
    HandlerLog.ran("GET /products/{sku}/reviews");
    return database
        .sql("select author, text from review where sku = ? order by id desc limit ?")
        .params(sku, limit)
        .query(Review.class)
        .list();
  }

  @PostMapping
  @ResponseStatus(HttpStatus.CREATED)
  void add(@PathVariable String sku, @RequestBody Review review) {
    HandlerLog.ran("POST /products/{sku}/reviews");
    database
        .sql("insert into review (sku, author, text) values (?, ?, ?)")
        .params(sku, review.author(), review.text())
        .update();
  }

  @DeleteMapping("/{id}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  void remove(@PathVariable String sku, @PathVariable long id) {
    HandlerLog.ran("DELETE /products/{sku}/reviews/{id}");
    database.sql("delete from review where sku = ? and id = ?").params(sku, id).update();
  }
}
