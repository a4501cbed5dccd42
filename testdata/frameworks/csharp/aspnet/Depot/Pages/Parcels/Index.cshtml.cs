namespace Depot.Pages;

public class ParcelsModel : Microsoft.AspNetCore.Mvc.RazorPages.PageModel
{
    public void OnGet() { }
    public Task OnPostDropAsync() => Task.CompletedTask;
}
