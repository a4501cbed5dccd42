package desk;

import io.micronaut.core.annotation.Nullable;
import io.micronaut.http.annotation.*;

@Controller("${desk.root}/tickets/")
public class Tickets implements Queue {
    @Override public String show(int number) { return "ticket"; }

    @Override public void close(int number) {}

    @Get String all() { return "all"; }

    @Post(uris = {"/", "new"}) void open() {}

    @Put("/owner{/name}") void assign(@Nullable String name) {}

    @Patch(uri = "${desk.files:files}/{+path}") void attach(String path) {}
}
