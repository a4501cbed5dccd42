package sample.data;

import org.springframework.data.rest.webmvc.RepositoryRestController;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.ResponseBody;

@RepositoryRestController
class Reports {
  @ResponseBody
  @GetMapping("/books/{id}/report")
  String report() {
    return "report";
  }
}
