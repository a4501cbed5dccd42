export default async function (users) {
  users.get("/", async () => []).post("/", { schema: {} }, async () => ({}));
}
