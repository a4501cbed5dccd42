// A folder with an index file loads nothing else.
export default async (users) => users.get("/unloaded", async () => "ok");
