Feature: Drinks

  Scenario: Greets the café's guest
    When I ask for "greet"

  Rule: On the menu

    Scenario Outline: Serves <drink>
      When I ask for "<drink>"

      Examples:
        | drink  |
        | tea    |
        | coffee |
