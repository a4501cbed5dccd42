import sys

sys.path.insert(0, ".")

from shelf import create_app

app = create_app()
for rule in app.url_map.iter_rules():
    view = app.view_functions[rule.endpoint]
    # Static files and the API's documentation are the libraries' own.
    if getattr(view, "view_class", view).__module__.startswith("shelf"):
        for method in rule.methods - {"HEAD", "OPTIONS"}:
            print(method, rule.rule)

client = app.test_client()
print("rule ignore_case", str(client.get("/BOOKS/new").status_code == 200).lower())
print("rule get_refuses_head", str(client.head("/books/new").status_code == 405).lower())
print("rule trailing_slash", "redirected" if client.get("/books").status_code == 308 else "other")
print("rule precedence", "literal-first" if client.get("/books/new").text == "new" else "other")
