//! Spring Data REST. `cargo xtask e2e` asks the real one about the same constructs.

use expect_test::expect;

use super::check;

const SOURCES: &str = r#"
//- shop/src/main/resources/application.properties
spring.data.rest.base-path=/api
//- shop/src/main/java/Repositories.java
import org.springframework.data.repository.*;
@NoRepositoryBean public interface ReadOnly<T> extends Repository<T, Long> { List<T> findAll(); }
@RepositoryRestResource(path = "stock")
interface Items extends CrudRepository<Item, Long> {
    @RestResource(exported = false) Item save(Item item);
    @RestResource(path = "named") List<Item> findByName(String name);
    @RestResource(exported = false) List<Item> findBySecret(String secret);
}
interface Unseen extends CrudRepository<Secret, Long> {}
//- shop/src/main/java/Categories.java
public interface Categories extends ReadOnly<Category> {}
//- shop/src/main/java/Entities.java
class Item { @ManyToOne Category category; @ManyToOne Secret secret; }
class Category {}
class Secret {}
@RepositoryRestController class Special { @GetMapping("/stock/{key}") void one() {} }
"#;

#[test]
fn repositories_export_what_they_have_and_do_not_hide() {
    check(
        &format!("//- shop/pom.xml\nPOM(shop, spring-boot-starter-data-rest)\n{SOURCES}"),
        &expect![[r"
            shop GET /api/categories Categories.java:1
            shop GET /api/stock Repositories.java:4
            shop GET /api/stock/search/named Repositories.java:6
            shop DELETE /api/stock/{id} Repositories.java:4
            shop DELETE /api/stock/{id}/category Repositories.java:4
            shop GET /api/stock/{id}/category Repositories.java:4
            shop PUT /api/stock/{id}/category Repositories.java:4
            shop GET /api/stock/{key} Entities.java:4
        "]],
    );
}

#[test]
fn without_the_starter_a_repository_serves_nothing() {
    check(
        &format!("//- shop/pom.xml\nPOM(shop)\n{SOURCES}"),
        &expect![[r"
        shop GET /api/stock/{key} Entities.java:4
    "]],
    );
}
