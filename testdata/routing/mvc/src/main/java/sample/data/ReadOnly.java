package sample.data;

import java.util.List;
import java.util.Optional;
import org.springframework.data.repository.NoRepositoryBean;
import org.springframework.data.repository.Repository;

@NoRepositoryBean
public interface ReadOnly<T> extends Repository<T, Long> {
  List<T> findAll();

  Optional<T> findById(Long id);
}
