package library;

import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.RestTemplate;

@RestController
@RequestMapping("/loans")
class LoanController {
    record Loan(long id, long member, String isbn) {}

    private final RestTemplate http = new RestTemplate();

    @GetMapping("/{id}")
    Loan find(@PathVariable long id) {
        return new Loan(id, 12, "9780000000002");
    }

    @PostMapping
    Loan borrow(@RequestBody Loan loan) {
        http.put("http://catalog:8083/books/{isbn}/borrower", loan.member(), loan.isbn());
        return loan;
    }
}
