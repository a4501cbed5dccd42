<web-app xmlns="https://jakarta.ee/xml/ns/jakartaee" version="6.0">
  <servlet><servlet-name>ledger</servlet-name><servlet-class>desk.Ledger</servlet-class></servlet>
  <servlet-mapping>
    <servlet-name>ledger</servlet-name>
    <url-pattern>/ledger/*</url-pattern>
    <url-pattern>/accounts</url-pattern>
  </servlet-mapping>
</web-app>
