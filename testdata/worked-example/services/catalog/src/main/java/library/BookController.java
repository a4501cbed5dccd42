package library;

import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/books")
class BookController {
    record Book(String isbn, Long borrower) {}

    @GetMapping("/{isbn}")
    Book find(@PathVariable String isbn) {
        return new Book(isbn, null);
    }

    @PutMapping("/{isbn}/borrower")
    Book lend(@PathVariable String isbn, @RequestBody long member) {
        return new Book(isbn, member);
    }
}
