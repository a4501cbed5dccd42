[Route("old")]
public class OldController : ControllerBase
{
    [HttpGet] public string Get() => "";
}
