package desk;

import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.*;

@WebServlet(name = "tickets", urlPatterns = {Page.ROOT + "/tickets", "/queue"})
public class Tickets extends Page {
    @Override protected void doPost(HttpServletRequest request, HttpServletResponse response) {}

    void doWork() {}
}
