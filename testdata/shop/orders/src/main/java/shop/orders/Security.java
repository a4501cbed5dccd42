package shop.orders;

import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.HttpStatus;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.authentication.HttpStatusEntryPoint;
import org.springframework.security.web.util.matcher.RequestMatcher;

/** Cancelling an order takes a login, and reading an invoice takes a clerk's. */
@Configuration
class Security {
  /** The front end's scripts cannot fill in a form, so they get 401 and no redirect. */
  private static final RequestMatcher FROM_A_SCRIPT =
      request -> "application/json".equals(request.getContentType());

  @Bean
  SecurityFilterChain rules(HttpSecurity http) throws Exception {
    http.authorizeHttpRequests(
        requests -> {
          requests.requestMatchers("/orders/*/cancel").authenticated();
          requests.requestMatchers("/orders/*/invoice").hasRole("CLERK");
          requests.anyRequest().permitAll();
        });
    http.exceptionHandling(
        exceptions -> {
          exceptions.defaultAuthenticationEntryPointFor(
              new HttpStatusEntryPoint(HttpStatus.UNAUTHORIZED), FROM_A_SCRIPT);
        });
    http.formLogin(form -> form.defaultSuccessUrl("/?view=orders"));
    http.csrf(csrf -> csrf.ignoringRequestMatchers("/carts/**", "/orders/**"));
    return http.build();
  }
}
