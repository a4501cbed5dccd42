using static Shared.Paths;

namespace Depot.Areas.Office.Controllers;

[Area("Office")]
public class InvoicesController : Controller
{
    public IActionResult Index() => Ok();
    [HttpGet($"{Root}/[area]/[controller]/open")] public IActionResult Open() => Ok();
}
