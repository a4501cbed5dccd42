import sys

sys.path.insert(0, ".")

from schema import schema

for operation in ["Query", "Mutation", "Subscription"]:
    query = "{ __schema { root: %sType { fields { name } } } }" % operation.lower()
    for field in schema.execute_sync(query).data["__schema"]["root"]["fields"]:
        print(f"GRAPHQL {operation}.{field['name']}")
