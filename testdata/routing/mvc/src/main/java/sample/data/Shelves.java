package sample.data;

import org.springframework.data.repository.CrudRepository;
import org.springframework.data.rest.core.annotation.RestResource;

public interface Shelves extends CrudRepository<BookShelf, Long> {
  @Override
  @RestResource(exported = false)
  <S extends BookShelf> S save(S shelf);
}
