package sample.data;

import java.util.Optional;
import org.springframework.data.repository.PagingAndSortingRepository;

public interface Todos extends PagingAndSortingRepository<Todo, Long> {
  Optional<Todo> findById(Long id);
}
