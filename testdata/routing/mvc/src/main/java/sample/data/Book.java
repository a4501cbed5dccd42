package sample.data;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToMany;
import jakarta.persistence.ManyToOne;
import java.util.List;
import org.springframework.data.rest.core.annotation.RestResource;

@Entity
public class Book {
  @Id
  @GeneratedValue(strategy = GenerationType.IDENTITY)
  public Long id;

  public String name;

  @ManyToOne public Category category;

  @ManyToMany public List<Person> authors;

  @ManyToOne public Secret secret;

  @RestResource(exported = false)
  @ManyToOne
  public Person buyer;
}
