package desk;

import jakarta.servlet.http.*;

public abstract class Page extends HttpServlet {
    static final String ROOT = "/desk";

    @Override protected void doGet(HttpServletRequest request, HttpServletResponse response) {}
}
