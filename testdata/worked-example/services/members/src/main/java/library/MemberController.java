package library;

import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/members")
class MemberController {
    record Member(long id, String email) {}

    @GetMapping("/{id}")
    Member find(@PathVariable long id) {
        return new Member(id, "reader@example.org");
    }

    @PostMapping
    Member enrol(@RequestBody Member member) {
        return member;
    }
}
