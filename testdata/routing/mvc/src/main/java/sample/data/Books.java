package sample.data;

import java.util.List;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.rest.core.annotation.RestResource;

public interface Books extends JpaRepository<Book, Long> {
  List<Book> findByName(String name);

  @RestResource(path = "sorted")
  List<Book> findByOrderByName();

  @RestResource(exported = false)
  List<Book> findByOrderById();
}
