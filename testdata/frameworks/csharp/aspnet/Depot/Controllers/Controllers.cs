using Shared;

namespace Depot.Controllers;

public partial class VansController : RecordsController<string>
{
    public override string One(int id) => "";
    [NonAction] public override void Remove(int id) { }
    [HttpPut(Shared.Paths.Vans.One), HttpPatch("~/fleet/{plate}")] public void Change(string plate) { }
}

public partial class VansController
{
    [HttpPost("[action]")] public Task WashAsync() => Task.CompletedTask;
    [HttpPost, ActionName("Fuel"), Route("[action]/{litres:int=40}")] public void Refill(int litres) { }
}

[Route("drivers"), Route("staff/[controller]")]
public class DriversController : RecordsController<int>
{
    [HttpGet("by-id/{id}")] public override string One(int id) => "";
    [AcceptVerbs("PUT", "POST", Route = "shift")] public void Shift() { }
    [Route("any")] public void Any() { }
    [HttpGet("licence"), HttpPost] public void Licence() { }
    public static void Helper() { }
    internal void Hidden() { }
}

public class ApiRouteAttribute(string name) : RouteAttribute("internal/" + name);

[ApiRoute("fuel")]
public class Pumps : ControllerBase
{
    [HttpGet] public string Level() => "";
}

public class HomeController : Controller
{
    public IActionResult Index() => Ok();
    [HttpPost] public IActionResult Contact(string text) => Redirect("/");
    [HttpGet("/about")] public IActionResult About() => Ok();
    public override void OnActionExecuting(Microsoft.AspNetCore.Mvc.Filters.ActionExecutingContext context) { }
}

public class PlainController
{
    [HttpGet] public string Greet() => "";
}

[NonController]
public class HelperController
{
    public string Help() => "";
}

internal class SecretController : ControllerBase
{
    [HttpGet("secret")] public string Get() => "";
}
