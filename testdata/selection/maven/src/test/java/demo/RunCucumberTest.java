package demo;

import io.cucumber.java.en.When;
import org.junit.platform.suite.api.ConfigurationParameter;
import org.junit.platform.suite.api.IncludeEngines;
import org.junit.platform.suite.api.SelectPackages;
import org.junit.platform.suite.api.Suite;

@Suite
@IncludeEngines("cucumber")
@SelectPackages("features")
@ConfigurationParameter(key = "cucumber.glue", value = "demo")
@ConfigurationParameter(key = "cucumber.plugin", value = "message:target/cucumber.ndjson")
@ConfigurationParameter(key = "cucumber.publish.enabled", value = "false")
public class RunCucumberTest {
  @When("I note {string}")
  public void note(String test) {
    Ran.note(test);
  }
}
