package sample.data;

import org.springframework.data.repository.CrudRepository;
import org.springframework.data.rest.core.annotation.RepositoryRestResource;
import org.springframework.data.rest.core.annotation.RestResource;

@RepositoryRestResource(path = "people")
interface People extends CrudRepository<Person, Long> {
  @Override
  @RestResource(exported = false)
  void deleteById(Long id);
}
