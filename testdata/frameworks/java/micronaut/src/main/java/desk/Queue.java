package desk;

import io.micronaut.http.annotation.*;

public interface Queue {
    String ONE = "/{number:[0-9]+}";

    @Get(ONE + "{?verbose}") String show(int number);

    @Delete(ONE) void close(int number);
}
