package sample.data;

import org.springframework.data.repository.CrudRepository;

/** Not public, and so not exported. */
interface Secrets extends CrudRepository<Secret, Long> {}
