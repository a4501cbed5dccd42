package desk;

import jakarta.servlet.http.*;

public class Ledger extends HttpServlet {
    @Override protected void doPut(HttpServletRequest request, HttpServletResponse response) {}

    @Override protected void doDelete(HttpServletRequest request, HttpServletResponse response) {}
}
