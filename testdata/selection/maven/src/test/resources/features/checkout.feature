Feature: Checkout

  Scenario: Pays $5 (net)
    When I note "net"

  Scenario: Pays $5 (net) twice
    When I note "net twice"

  Scenario: refunds
    When I note "refunds"

  Scenario Outline: Reads <page>
    When I note "page <page>"

    Examples:
      | page |
      | a/b  |
      | café |
