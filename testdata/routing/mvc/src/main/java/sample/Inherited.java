package sample;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.springframework.context.annotation.Profile;
import org.springframework.core.annotation.AliasFor;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestMethod;
import org.springframework.web.bind.annotation.RestController;

/** Mappings that come from interfaces, superclasses and composed annotations. */
class Inherited {
  @RequestMapping("/ignored")
  interface Api<T> {
    String ROOT = "/v" + 1;

    @GetMapping("/{id:\\d+}")
    T one();

    @PutMapping({"/a", "b"})
    default String both() {
      return "both";
    }
  }

  @Retention(RetentionPolicy.RUNTIME)
  @RequestMapping(method = RequestMethod.PATCH)
  @interface Change {
    @AliasFor(annotation = RequestMapping.class, attribute = "path")
    String[] value() default {};
  }

  @RestController
  abstract static class Base {
    @DeleteMapping("/{id:\\d+}")
    String remove() {
      return "remove";
    }
  }

  @RestController
  @RequestMapping(Api.ROOT + "/orders")
  static class Orders extends Base implements Api<String> {
    @Override
    public String one() {
      return "one";
    }

    @Change("/${sample.change:change}")
    String change() {
      return "change";
    }

    @RequestMapping("${sample.any}")
    String any() {
      return "any";
    }
  }

  @RequestMapping("/imported")
  static class Imported extends Base {}

  @RestController
  @Profile("on")
  static class On {
    @GetMapping(PathsKt.KOTLIN + "/on")
    String on() {
      return "on";
    }
  }

  @RestController
  @Profile("!on")
  static class Off {
    @GetMapping("/off")
    String off() {
      return "off";
    }
  }
}
