package shop.catalog;

import java.util.List;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import shop.common.Product;

@Repository
class ProductRepository {
  private static final String ON_SALE = "select * from product where on_sale";

  private final JdbcClient database;

  ProductRepository(JdbcClient database) {
    this.database = database;
  }

  List<Product> search(String name, String category) {
    return database
        .sql(ON_SALE + " and name ilike ? and category = coalesce(?, category) order by name")
        .params("%" + name + "%", category)
        .query(Product.class)
        .list();
  }

  Optional<Product> find(String sku) {
    return database.sql(ON_SALE + " and sku = ?").param(sku).query(Product.class).optional();
  }

  List<String> categories() {
    return column("select distinct category from product order by category");
  }

  List<String> discontinued() {
    return column("select sku from product where not on_sale");
  }

  void add(Product product) {
    database
        .sql("insert into product values (:sku, :name, :category, :cents, true)")
        .paramSource(product)
        .update();
  }

  void discontinue(String sku) {
    database.sql("update product set on_sale = false where sku = ?").param(sku).update();
  }

  private List<String> column(String query) {
    return database.sql(query).query(String.class).list();
  }
}
