package sample;

import jakarta.servlet.Filter;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ComponentScan;
import org.springframework.context.annotation.FilterType;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.PropertySource;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.web.method.HandlerTypePredicate;
import org.springframework.web.servlet.config.annotation.PathMatchConfigurer;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

@SpringBootApplication
@ComponentScan(
    excludeFilters = @ComponentScan.Filter(type = FilterType.REGEX, pattern = ".*Retired"))
@PropertySource("classpath:paths.properties")
@Import(Inherited.Imported.class)
public class MvcApplication implements WebMvcConfigurer {
  public static void main(String[] arguments) {
    SpringApplication.run(MvcApplication.class, arguments);
  }

  @Override
  public void configurePathMatch(PathMatchConfigurer paths) {
    paths.addPathPrefix("/${sample.admin}", HandlerTypePredicate.forBasePackage("sample.admin"));
  }

  /** Rolls each request back, so that the order of requests does not matter. */
  @Bean
  Filter rollBack(PlatformTransactionManager transactions) {
    return (request, response, chain) -> {
      var transaction = transactions.getTransaction(null);
      try {
        chain.doFilter(request, response);
      } finally {
        transactions.rollback(transaction);
      }
    };
  }
}
